import { InputError } from "../../data/error.ts";
import { codeOf, encodeRune, isRune, runes, toBytes } from "./bytes.ts";
import { ESCAPED, ESCAPES } from "./quote.ts";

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
  return BigInt(codeOf(bytes) ?? bytes.charCodeAt(0));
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
