// The tokens of plain YAML, for the quick reader. What it reads must end with a line break.
import { resolvePlain, type Scalar } from "./scalar.ts";

/** Thrown at whatever needs the full parser. An Error would cost a stack trace. */
export const GIVE_UP = Symbol("not plain YAML");

const KEY = /[\w/][\w./-]*(?=:[ \n])/y;
const PLAIN =
  /(?:[^\s\-?:,[\]{}#&*!|>'"%@`]|-[\w-])[^\t\n :]*(?:(?::(?![ \t\n])| +(?=[^\t\n #:]))[^\t\n :]*)*/y;
const FLOW_PLAIN = /(?:[\w/]|--?\w)[\w./=@+-]*(?::[\w/][\w./=@+-]*)*/y;
const SINGLE_QUOTED = /'[^'\n]*(?:''[^'\n]*)*'/y;
const DOUBLE_QUOTED =
  /"[^"\\\n\t]*(?:\\(?:["\\bfnrt]|u(?![dD][89a-fA-F])[\da-fA-F]{4})[^"\\\n\t]*)*"/y;
const LITERAL_HEADER = /\|-?\n/y;

const [NEWLINE, SPACE, DOUBLE_QUOTE, HASH, SINGLE_QUOTE, DASH, COLON] = [
  10,
  32,
  34,
  35,
  39,
  45,
  58,
];

/**
 * Manifests repeat their keys in order, so the key before, the column and the first letter nearly
 * always tell the next. A right guess needs no pattern, and V8 has the string as a key already.
 */
const LIKELY_KEYS = new Array<string>(4093).fill("");

export class Scanner {
  at: number;
  /** Where the current line's next entry starts, or -1 at the end. */
  column = 0;
  private lastKey = "";

  /** A span is read where it stands, since V8 is slower to index a slice. */
  constructor(readonly text: string, start: number, readonly end: number) {
    this.at = start;
  }

  /** Reads a key and its colon. */
  key(isInBrackets: boolean): string {
    const quoted = this.quoted();
    const key = quoted ?? this.plainKey();
    if (this.text.charCodeAt(this.at++) !== COLON) throw GIVE_UP;
    if (!this.isSeparator(this.at) && !(isInBrackets && quoted !== undefined)) throw GIVE_UP;
    return key;
  }

  private plainKey(): string {
    const { text, at, lastKey } = this;
    const slot = (lastKey.length * 127 + text.charCodeAt(at) + this.column * 8191) %
      LIKELY_KEYS.length;
    const likely = LIKELY_KEYS[slot];
    if (likely && text.charCodeAt(at + likely.length) === COLON && text.startsWith(likely, at)) {
      this.at += likely.length;
      return this.lastKey = likely;
    }
    const key = resolvePlain(this.take(KEY));
    if (typeof key !== "string") throw GIVE_UP;
    return this.lastKey = LIKELY_KEYS[slot] = key;
  }

  /** Reads a scalar that ends on this line. */
  scalar(isInBrackets: boolean): Scalar {
    return this.quoted() ?? resolvePlain(this.take(isInBrackets ? FLOW_PLAIN : PLAIN));
  }

  private quoted(): string | undefined {
    const quote = this.text.charCodeAt(this.at);
    if (quote !== SINGLE_QUOTE && quote !== DOUBLE_QUOTE) return undefined;
    const start = this.skip(quote === SINGLE_QUOTE ? SINGLE_QUOTED : DOUBLE_QUOTED);
    const inner = this.text.slice(start + 1, this.at - 1);
    if (quote === SINGLE_QUOTE) return inner.includes("'") ? inner.replaceAll("''", "'") : inner;
    return inner.includes("\\") ? String(JSON.parse(`"${inner}"`)) : inner;
  }

  /** Reads `|` or `|-` text, up to the start of the line after it. */
  literal(parentColumn: number): string {
    const ending = this.take(LITERAL_HEADER) === "|\n" ? "\n" : "";
    const { text } = this;
    const lines: string[] = [];
    let indent: number | undefined;
    for (let start = this.at; start < this.end; start = this.at) {
      const spaces = this.skipSpaces();
      const isEmpty = text.charCodeAt(this.at) === NEWLINE;
      const isOddStart = isEmpty || spaces <= parentColumn || text[this.at] === "\t";
      if (indent === undefined && isOddStart) throw GIVE_UP;
      indent ??= spaces;
      if (spaces < indent && !isEmpty) {
        this.at = start;
        break;
      }
      this.at = text.indexOf("\n", this.at) + 1;
      lines.push(text.slice(start + Math.min(spaces, indent), this.at - 1));
    }
    while (lines.at(-1) === "") lines.pop();
    if (lines.length === 0) throw GIVE_UP;
    return lines.join("\n") + ending;
  }

  /** If only a comment is left of this line, goes on to the next entry. Returns whether it did. */
  finishLine(): boolean {
    const spaces = this.skipSpaces();
    const char = this.text.charCodeAt(this.at);
    if (char === NEWLINE) this.at++;
    else if (char === HASH && spaces > 0) this.at = this.text.indexOf("\n", this.at) + 1;
    else return false;
    this.skipEmptyLines();
    return true;
  }

  /** Inside brackets, line breaks and comments are only space. */
  skipBlanks(): void {
    if (this.finishLine() && this.column < 0) throw GIVE_UP;
  }

  skipEmptyLines(): void {
    while (this.at < this.end) {
      this.column = this.skipSpaces();
      const char = this.text.charCodeAt(this.at);
      if (char !== NEWLINE && char !== HASH) return;
      this.at = this.text.indexOf("\n", this.at) + 1;
    }
    this.column = -1;
  }

  skipSpaces(): number {
    const { text, at: start } = this;
    let at = start;
    while (text.charCodeAt(at) === SPACE) at++;
    this.at = at;
    return at - start;
  }

  isAtDash(): boolean {
    return this.text.charCodeAt(this.at) === DASH && this.isSeparator(this.at + 1);
  }

  isAtKey(): boolean {
    KEY.lastIndex = this.at;
    return KEY.test(this.text);
  }

  private isSeparator(at: number): boolean {
    const char = this.text.charCodeAt(at);
    return char === SPACE || char === NEWLINE;
  }

  /** Moves past a match of `pattern`, and returns where it began. */
  private skip(pattern: RegExp): number {
    const start = pattern.lastIndex = this.at;
    if (!pattern.test(this.text)) throw GIVE_UP;
    this.at = pattern.lastIndex;
    return start;
  }

  private take(pattern: RegExp): string {
    return this.text.slice(this.skip(pattern), this.at);
  }
}
