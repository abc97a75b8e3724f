import { InputError } from "../../data/error.ts";
import type { Meter } from "./meter.ts";

export interface Token {
  readonly kind: "text" | "word" | "field" | "variable" | "number" | "quoted" | "symbol" | "eof";
  readonly text: string;
  readonly at: number;
  /** Whether white space comes before it: `.a .b` is two operands, and `.a.b` is one. */
  readonly spaced: boolean;
}

const SPACE = " \t\r\n";
const OPEN = /\{\{(?:-[ \t\r\n])?/y;
const CLOSE = /\}\}|[ \t\r\n]-\}\}[ \t\r\n]*/y;
const NAME = /(?:\w|[^\0-\x7f])*/y;

/** The first that matches is taken. A name then runs on; a number's syntax is checked later. */
const STARTS: readonly (readonly [Token["kind"], RegExp])[] = [
  ["symbol", /:=|[=|(),]/y],
  ["number", /(?:[\d+-]|\.\d)[\w.+-]*/y],
  ["quoted", /"(?:[^"\\\n]|\\[^\n])*"|'(?:[^'\\\n]|\\[^\n])*'|`[^`]*`/y],
  ["field", /\./y],
  ["variable", /\$/y],
  ["word", /\w|[^\0-\x7f]/y],
];

/** Splits a template into tokens, dropping comments and the white space that `-` trims. */
export function lex(source: string, meter: Meter): Token[] {
  const tokens: Token[] = [];
  let offset = 0;

  function take(pattern: RegExp): string {
    pattern.lastIndex = offset;
    const text = pattern.exec(source)?.[0] ?? "";
    offset += text.length;
    return text;
  }

  function emit(kind: Token["kind"], text: string, spaced = false): void {
    meter.step(text.length);
    tokens.push({ kind, text, at: meter.at, spaced });
  }

  function comment(): void {
    const end = source.indexOf("*/", offset + 2);
    offset = end + 2;
    if (end < 0 || !take(CLOSE)) throw new InputError('the comment is not closed with "*/}}"');
  }

  function action(): void {
    const start = meter.at;
    emit("symbol", "{{");
    for (let spaced = false; !take(CLOSE);) {
      meter.at = offset < source.length ? offset : start;
      if (offset === source.length) throw new InputError('the action is not closed with "}}"');
      const isSpace = SPACE.includes(source.charAt(offset));
      if (isSpace) offset++;
      else emit(...token(), spaced);
      spaced = isSpace;
    }
    emit("symbol", "}}");
  }

  function token(): [Token["kind"], string] {
    for (const [kind, pattern] of STARTS) {
      const text = take(pattern);
      if (!text) continue;
      const isName = kind === "field" || kind === "variable" || kind === "word";
      return [kind, isName ? name(text) : text];
    }
    const char = source.charAt(offset);
    if ("\"'`".includes(char)) throw new InputError("the quote is not closed");
    throw new InputError(`unexpected ${JSON.stringify(char)} in an action`);
  }

  function name(start: string): string {
    const text = start + take(NAME);
    const stray = /^[.$]?\w*$/.test(text) ? undefined : /[^.$_\p{L}\p{Nd}]/u.exec(text)?.[0];
    const next = stray ?? source.charAt(offset);
    if (`${SPACE}.,|:()`.includes(next) || !stray && source.startsWith("}}", offset)) return text;
    const cure = start === "." ? '; to read such a key, write index MAP "KEY"' : "";
    throw new InputError(`a name cannot hold ${JSON.stringify(next)}${cure}`);
  }

  while (offset < source.length) {
    const start = meter.at = offset;
    const found = source.indexOf("{{", start);
    const opening = offset = found < 0 ? source.length : found;
    const trims = take(OPEN).length > 2;
    let end = opening;
    while (trims && end > start && SPACE.includes(source.charAt(end - 1))) end--;
    if (end > start) emit("text", source.slice(start, end));
    meter.at = opening;
    if (source.startsWith("/*", offset)) comment();
    else if (found >= 0) action();
  }
  return tokens;
}
