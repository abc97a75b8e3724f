// Cuts a template into tokens, and reads its literals.
import { InputError } from "../../data/mod.ts";
import { codePoint, encodeRune, ESCAPED, ESCAPES, isRune, runes, toBytes } from "./bytes.ts";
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

const INTEGER = /^(?:0x(?:_?[\da-f])+|0b(?:_?[01])+|0o(?:_?[0-7])+|0(?:_?[0-7])*|[1-9](?:_?\d)*)$/i;
const FLOAT = /^(?=.*[.e])(?:\d+\.?|\d*\.\d+)(?:e[+-]?\d+)?$/i;
const ESCAPE = /\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[0-3][0-7]{2}|[^])/g;
/** Room for every digit of any float64, which keeps the patterns above quick. */
const LONGEST_NUMBER = 1100;

/** An `int` or a `float64`, as Go writes them. */
export function parseNumber(text: string): bigint | number {
  if (text.length > LONGEST_NUMBER) throw new InputError("the number is too long");
  const unsigned = text.replace(/^[+-]/, "");
  const isNegative = text.startsWith("-");
  if (INTEGER.test(unsigned)) {
    const size = BigInt(unsigned.replaceAll("_", "").replace(/^0(?=\d)/, "0o"));
    const value = isNegative ? -size : size;
    // Go takes the "e" of a signed hexadecimal number for an exponent, and makes it a float.
    if (BigInt.asIntN(64, value) === value) return /^[+-].*e/i.test(text) ? Number(value) : value;
  } else {
    const digits = unsigned.replace(/(?<=\d)_(?=\d)/g, "");
    if (!FLOAT.test(digits)) throw new InputError(`${text} is not an integer or a decimal number`);
    const size = Number(digits);
    if (Number.isFinite(size)) return isNegative ? -size : size;
  }
  throw new InputError(`the number ${text} is too large`);
}

/** A string in double quotes or backquotes, or the number of a character in single quotes. */
export function parseQuoted(text: string): string | bigint {
  const mark = text.charAt(0);
  const body = toBytes(text.slice(1, -1));
  if (mark === "`") return body.replaceAll("\r", "");
  const bytes = body.replace(ESCAPE, (escape) => parseEscape(escape, mark));
  if (mark === '"') return bytes;
  const isOne = runes(body.replace(ESCAPE, "_")).length === 1;
  if (!isOne) {
    throw new InputError("single quotes hold one character; a string takes double quotes");
  }
  return BigInt(codePoint(bytes) ?? bytes.charCodeAt(0));
}

function parseEscape(escape: string, mark: string): string {
  const letter = escape.charAt(1);
  if (escape.length === 2) {
    if (letter === mark || letter === "\\") return letter;
    if (ESCAPES.includes(letter)) return ESCAPED.charAt(ESCAPES.indexOf(letter));
  } else {
    const code = letter <= "3" ? parseInt(escape.slice(1), 8) : parseInt(escape.slice(2), 16);
    if (escape.length === 4) return String.fromCharCode(code);
    if (isRune(code)) return encodeRune(code);
  }
  throw new InputError("the quotes hold an invalid escape; a backslash is written \\\\");
}
