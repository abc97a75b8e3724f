// js-yaml follows YAML 1.2. Kubernetes follows libyaml, which ends some tokens at other places: to
// it, `[-f, -]` and `[remote:]` hold plain words, and `"a"#b` has a comment. So this finds the tokens
// as libyaml does, and spells them in a way that YAML 1.2 cannot take differently. js-yaml is given
// that spelling to find the structure. The values are then taken from the user's own text.
import { InputError, LIMITS } from "../data/mod.ts";
import { INVISIBLE_BREAK, NOT_CLOSED, syntaxError } from "./error.ts";

export interface Respelling {
  /** Each token is where it was, and as long as it was, apart from `insertions`. */
  readonly text: string;
  /** The offsets in `text` of spaces that were put in, in rising order. */
  readonly insertions: readonly number[];
  /** In the user's text, the first line that looks as if a bracket or quote had been left open. */
  readonly runOn: number | undefined;
  /** How many list items and fields there are. */
  readonly values: number;
}

/** libyaml takes these for line breaks too. */
export const UNICODE_BREAKS = /[\x85\u2028\u2029]/g;

const TOO_MANY_VALUES = "the document has too many list items and fields; the limit is " +
  `${LIMITS.documentValues}, or ${LIMITS.fullParserValues} with anchors, tags or other rare syntax`;

const BLANK = /[ \t\n\x85\u2028\u2029]+|#[^\n\x85\u2028\u2029]*/y;
const INDICATOR = /[-?:](?![^ \t\n])/y;
const ANCHOR = /[&*](?:[\w-]+(?=[?:%@`])|[^ \t\n,[\]{}]*)/y;
const TAG = /[^ \t\n]+/y;
const BLOCK_HEADER = /[|>][-+]?(\d?)[-+]?/y;
const SPACES = / */y;
const SPACES_AND_TABS = /[ \t]*/y;
const PLAIN_END = /:(?![^ \t\n])|[ \t]#|\n/g;
const FLOW_PLAIN_END = /:(?![^ \t\n])|[ \t\n]#|[,[\]{}]/g;
const SINGLE_QUOTED_END = /''?/g;
const DOUBLE_QUOTED_END = /\\.|"/gs;

const blankOut = (text: string): string => " ".repeat(text.length);

/** Where the next token starts. */
export function skipBlanks(text: string, from: number): number {
  let at = BLANK.lastIndex = from;
  while (BLANK.test(text)) at = BLANK.lastIndex;
  return at;
}

/** Leaves most faults for js-yaml to report. Throws an InputError if there are too many values. */
export function respell(source: string, maxValues: number): Respelling {
  const text = source.replace(UNICODE_BREAKS, "\n");
  const pieces: string[] = [];
  const insertions: number[] = [];
  /** The columns of the block lists and maps that are open, and the brackets that are. */
  const indents: number[] = [];
  const brackets: string[] = [];
  let at = 0;
  let copied = 0;
  let lineStart = 0;
  let values = 0;
  let runOn: number | undefined;
  /** Where the node starts that a colon would make a key. */
  let keyStart: number | undefined;

  const indent = () => indents.at(-1) ?? -1;
  const matchEnd = (pattern: RegExp, from = at) => {
    pattern.lastIndex = from;
    return pattern.test(text) ? pattern.lastIndex : from;
  };
  const search = (pattern: RegExp, from: number) => {
    pattern.lastIndex = from;
    return pattern.exec(text)?.index ?? text.length;
  };
  const lineEnd = (from: number) => search(/\n/g, from);

  /** Moves on to `end`, giving what is passed another spelling. */
  function advance(end: number, spell?: (token: string) => string): void {
    const token = spell && text.slice(at, end);
    const spelling = token && spell(token);
    if (spelling && spelling !== token) {
      pieces.push(text.slice(copied, at), spelling);
      copied = end;
    }
    at = end;
  }

  function separateFromNext(): void {
    if (!/[^ \t\n]/.test(text.charAt(at))) return;
    pieces.push(text.slice(copied, at), " ");
    insertions.push(at + insertions.length);
    copied = at;
  }

  function countValue(): void {
    if (++values > maxValues) throw new InputError(TOO_MANY_VALUES);
  }

  /** libyaml takes any indent inside brackets and quotes, so there a line break becomes a space. */
  function joinLines(token: string): string {
    for (let i = token.indexOf("\n"); i >= 0 && !runOn; i = token.indexOf("\n", i + 1)) {
      const start = at + i + 1;
      const first = matchEnd(SPACES, start);
      if (first - start <= indent() && /[^\n#\]}]/.test(text.charAt(first))) runOn = start;
    }
    return token.replaceAll("\n", " ");
  }

  function blanks(): void {
    const end = skipBlanks(text, at);
    if (end === at) return;
    const lastBreak = text.slice(at, end).lastIndexOf("\n");
    if (lastBreak >= 0) {
      lineStart = at + lastBreak + 1;
      if (source[lineStart - 1] !== "\n" && end < text.length) {
        throw syntaxError(source, lineStart - 1, INVISIBLE_BREAK);
      }
    }
    if (brackets.length > 0) return advance(end, (gap) => blankOut(joinLines(gap)));
    if (at > 0) afterToken();
    at = end;
    if (lastBreak < 0) return;
    keyStart = undefined;
    while (indent() > at - lineStart) indents.pop();
  }

  /** YAML 1.2 wants a space before a comment, and does not take a tab for one everywhere. */
  function afterToken(): void {
    advance(text[at] === "#" ? lineEnd(at) : matchEnd(SPACES_AND_TABS), blankOut);
  }

  function blockToken(char: string): void {
    if (matchEnd(INDICATOR) === at) {
      return char === "|" || char === ">" ? blockScalar() : node(char);
    }
    const column = (char === ":" ? keyStart ?? at : at) - lineStart;
    if (column > indent()) indents.push(column);
    countValue();
    keyStart = undefined;
    at++;
  }

  function flowToken(char: string): void {
    if (char === ",") startEntry();
    else if (char === "]" || char === "}") {
      brackets.pop();
      keyStart = at++;
    } else if (
      char === "?" || (char === ":" && (keyStart !== undefined || matchEnd(INDICATOR) > at))
    ) {
      // `[a: 1]` is a map as well as an item.
      if (brackets.at(-1) === "[") countValue();
      keyStart = undefined;
      at++;
      separateFromNext();
    } else node(char);
  }

  /** Moves past an opening bracket or a comma. */
  function startEntry(): void {
    keyStart = undefined;
    if (!/[\]}]/.test(text.charAt(skipBlanks(text, ++at)))) countValue();
  }

  function node(char: string): void {
    keyStart ??= at;
    if (char === "[" || char === "{") {
      brackets.push(char);
      startEntry();
    } else if (char === "&" || char === "*") {
      at = matchEnd(ANCHOR);
      if (!/[,[\]{}]/.test(text.charAt(at))) separateFromNext();
    } else if (char === "!") advance(matchEnd(TAG), (tag) => tag.replace(/[,[\]]/g, "x"));
    else if (char === '"' || char === "'") quoted(char);
    else if (brackets.length > 0) flowPlain();
    else blockPlain();
  }

  function quoted(quote: string): void {
    const pattern = quote === "'" ? SINGLE_QUOTED_END : DOUBLE_QUOTED_END;
    pattern.lastIndex = at + 1;
    let found = pattern.exec(text);
    while (found && found[0] !== quote) found = pattern.exec(text);
    // Only libyaml has the escape \'.
    advance(
      found ? found.index + 1 : text.length,
      (token) => joinLines(quote === '"' ? token.replaceAll("'", "n") : token),
    );
  }

  function flowPlain(): void {
    // A dash that a blank follows is a fault in both.
    if (text[at] === "-" && matchEnd(INDICATOR) > at) return advance(at + 1);
    let end = search(FLOW_PLAIN_END, at + 1);
    while (/[ \t\n]/.test(text.charAt(end - 1))) end--;
    // libyaml refuses `{a:[b]}`, so that can keep the meaning that YAML 1.2 gives it.
    const symbols = /[[{]/.test(text.charAt(end)) ? /^-/ : /^-|:$/g;
    advance(end, (token) => joinLines(token).replace(symbols, "x"));
    // With the comment between them gone, two words would look like one.
    const next = skipBlanks(text, end);
    if (/[^,:[\]{}]/.test(text.charAt(next))) {
      throw syntaxError(source, runOn ?? next, `a comma is missing, or ${NOT_CLOSED}`);
    }
  }

  function blockPlain(): void {
    for (at = search(PLAIN_END, at + 1); text[at] === "\n"; at = search(PLAIN_END, at)) {
      const next = search(/[^ \t\n]/g, at);
      const column = next - text.lastIndexOf("\n", next - 1) - 1;
      if (column <= indent() || text[next] === "#") return;
      at = next;
    }
  }

  function blockScalar(): void {
    BLOCK_HEADER.lastIndex = at;
    const stated = Number(BLOCK_HEADER.exec(text)?.[1]);
    // The two count the indent of a text that is the whole document from different columns.
    if (indent() < 0 && (stated || /\n[^ \n]/.test(text.slice(at)))) {
      throw syntaxError(source, at, 'the document is only a "|" or ">" text; put it in quotes');
    }
    // libyaml lets the header stand directly under its key.
    if (at - lineStart === indent()) separateFromNext();
    at = BLOCK_HEADER.lastIndex;
    afterToken();
    let margin = stated ? indent() + stated : undefined;
    for (at = lineEnd(at); at < text.length; at = lineEnd(at + 1)) {
      const first = matchEnd(SPACES, at + 1);
      if (text[first] === "\n") continue;
      margin ??= Math.max(first - at - 1, indent() + 1);
      if (first - at - 1 < margin) return;
    }
  }

  for (blanks(); at < text.length; blanks()) {
    (brackets.length > 0 ? flowToken : blockToken)(text.charAt(at));
  }
  return { text: pieces.join("") + text.slice(copied), insertions, runOn, values };
}
