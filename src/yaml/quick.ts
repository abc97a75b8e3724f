// A shortcut for the plain YAML that nearly all manifests are: block lists and maps, one-line
// scalars and flow collections, and `|` text. It builds no tree and reports no errors. At anything
// else it gives up, and the full parser decides. A property test holds the two to one result.
import { InputError } from "../data/error.ts";
import { LIMITS } from "../data/limits.ts";
import { define, type Fields, type Value } from "../data/value.ts";
import { resolvePlain } from "./scalar.ts";

const UNUSUAL_CHARACTER = /[^\t\n\x20-\x7e\xa0-\u2027\u202a-\ufefe\uff00-\ufffd]/;
const KEY = /[\w/][\w./-]*(?=:[ \n])/y;
const PLAIN_START = /[^\s\-?:,[\]{}#&*!|>'"%@`]|-[\w-]/y;
const PLAIN_END = /[\t\n]| #|:[ \t\n]/g;
const FLOW_PLAIN = /(?:[\w/]|--?\w)[\w./=@+-]*(?::[\w/][\w./=@+-]*)*/y;
const SINGLE_QUOTED = /'[^'\n]*(?:''[^'\n]*)*'/y;
const DOUBLE_QUOTED = /"[^"\\\n\t]*(?:\\["\\nt][^"\\\n\t]*)*"/y;
const LITERAL_HEADER = /\|-?\n/y;

const SPACE = 0x20;
const NEWLINE = 0x0a;
const HASH = 0x23;
const DASH = 0x2d;
const GIVE_UP = new InputError("not plain YAML");

/** The value of one document, or undefined if it needs the full parser. */
export function readQuickly(text: string): Value | undefined {
  if (!text.endsWith("\n") || text.length > LIMITS.documentBytes) return undefined;
  if (UNUSUAL_CHARACTER.test(text)) return undefined;
  try {
    return new QuickReader(text).document();
  } catch (error) {
    // A RangeError is a regular expression running out of stack on a very long line.
    if (error instanceof InputError || error instanceof RangeError) return undefined;
    throw error;
  }
}

class QuickReader {
  private at = 0;
  /** Where the current line's next entry starts, or -1 at the end of the text. */
  private column = 0;

  constructor(private readonly text: string) {}

  document(): Value {
    this.skipEmptyLines();
    const value = this.block(0);
    if (this.column >= 0) throw GIVE_UP;
    return value;
  }

  private block(depth: number): Value {
    if (depth > LIMITS.depth / 2) throw GIVE_UP;
    return this.isAtDash() ? this.list(depth) : this.map(depth);
  }

  private list(depth: number): Value[] {
    const { column } = this;
    const items: Value[] = [];
    while (this.column === column && this.isAtDash()) {
      const dash = this.at++;
      this.skipSpaces();
      if (this.isAtLineEnd()) {
        this.finishLine();
        items.push(this.column > column ? this.block(depth + 1) : null);
      } else if (this.isAtDash() || this.endOf(KEY) >= 0) {
        this.column += this.at - dash;
        items.push(this.block(depth + 1));
      } else items.push(this.restOfLine(column, depth));
    }
    if (this.column > column) throw GIVE_UP;
    return items;
  }

  private map(depth: number): Fields {
    const { column } = this;
    const fields: Record<string, Value> = {};
    do {
      const key = this.key(fields);
      this.skipSpaces();
      if (this.isAtLineEnd()) {
        this.finishLine();
        const isNested = this.column > column || (this.column === column && this.isAtDash());
        define(fields, key, isNested ? this.block(depth + 1) : null);
      } else define(fields, key, this.restOfLine(column, depth));
    } while (this.column === column);
    if (this.column > column) throw GIVE_UP;
    return fields;
  }

  /** Reads a key that is new to `fields`, and its colon. */
  private key(fields: Fields): string {
    const key = this.quoted() ?? resolvePlain(this.take(KEY));
    if (typeof key !== "string" || Object.hasOwn(fields, key)) throw GIVE_UP;
    if (this.text[this.at++] !== ":" || !this.isAtSeparator(this.at)) throw GIVE_UP;
    return key;
  }

  private restOfLine(column: number, depth: number): Value {
    const first = this.text[this.at];
    if (first === "|") return this.literal(column);
    const value = first === "[" || first === "{" ? this.flow(depth) : this.quoted() ?? this.plain();
    this.skipSpaces();
    if (!this.isAtLineEnd()) throw GIVE_UP;
    this.finishLine();
    return value;
  }

  private plain(): Value {
    if (this.endOf(PLAIN_START) < 0) throw GIVE_UP;
    const { text, at: start } = this;
    let end = this.endOf(PLAIN_END) - 1;
    if (text[end] === "#" || text[end - 1] === ":") end--;
    while (text.charCodeAt(end - 1) === SPACE) end--;
    this.at = end;
    return resolvePlain(text.slice(start, end));
  }

  private quoted(): string | undefined {
    const quote = this.text[this.at];
    if (quote !== "'" && quote !== '"') return undefined;
    const source = this.take(quote === "'" ? SINGLE_QUOTED : DOUBLE_QUOTED);
    const inner = source.slice(1, -1);
    if (quote === "'") return inner.includes("'") ? inner.replaceAll("''", "'") : inner;
    return inner.includes("\\") ? String(JSON.parse(source)) : inner;
  }

  private flow(depth: number): Value {
    const open = this.text[this.at];
    if (open !== "[" && open !== "{") return this.quoted() ?? resolvePlain(this.take(FLOW_PLAIN));
    if (depth > LIMITS.depth / 2) throw GIVE_UP;
    const items: Value[] = [];
    const fields: Record<string, Value> = {};
    this.at++;
    for (this.skipSpaces(); this.text[this.at] !== (open === "[" ? "]" : "}"); this.skipSpaces()) {
      if (open === "[") items.push(this.flow(depth + 1));
      else {
        const key = this.key(fields);
        this.skipSpaces();
        define(fields, key, this.flow(depth + 1));
      }
      this.skipSpaces();
      if (this.text[this.at] === ",") this.at++;
      else if (this.text[this.at] !== (open === "[" ? "]" : "}")) throw GIVE_UP;
    }
    this.at++;
    return open === "[" ? items : fields;
  }

  private literal(parentColumn: number): string {
    const ending = this.take(LITERAL_HEADER) === "|\n" ? "\n" : "";
    const { text } = this;
    const lines: string[] = [];
    let indent: number | undefined;
    for (let start = this.at; start < text.length; start = this.at) {
      const spaces = this.skipSpaces();
      const isEmpty = text.charCodeAt(this.at) === NEWLINE;
      if (indent === undefined && (isEmpty || spaces <= parentColumn || text[this.at] === "\t")) {
        throw GIVE_UP;
      }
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
    this.skipEmptyLines();
    return lines.join("\n") + ending;
  }

  private finishLine(): void {
    this.at = this.text.indexOf("\n", this.at) + 1;
    this.skipEmptyLines();
  }

  private skipEmptyLines(): void {
    while (this.at < this.text.length) {
      this.column = this.skipSpaces();
      const char = this.text.charCodeAt(this.at);
      if (char !== NEWLINE && char !== HASH) return;
      this.at = this.text.indexOf("\n", this.at) + 1;
    }
    this.column = -1;
  }

  private skipSpaces(): number {
    const start = this.at;
    while (this.text.charCodeAt(this.at) === SPACE) this.at++;
    return this.at - start;
  }

  private isAtDash(): boolean {
    return this.text.charCodeAt(this.at) === DASH && this.isAtSeparator(this.at + 1);
  }

  private isAtSeparator(at: number): boolean {
    const char = this.text.charCodeAt(at);
    return char === SPACE || char === NEWLINE;
  }

  private isAtLineEnd(): boolean {
    const char = this.text.charCodeAt(this.at);
    return char === NEWLINE || (char === HASH && this.text.charCodeAt(this.at - 1) === SPACE);
  }

  /** Where a match of `pattern` from here would end, or -1. */
  private endOf(pattern: RegExp): number {
    pattern.lastIndex = this.at;
    return pattern.test(this.text) ? pattern.lastIndex : -1;
  }

  private take(pattern: RegExp): string {
    const start = this.at;
    this.at = this.endOf(pattern);
    if (this.at < 0) throw GIVE_UP;
    return this.text.slice(start, this.at);
  }
}
