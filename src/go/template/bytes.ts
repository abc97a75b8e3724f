// Go measures, slices and orders strings by their UTF-8 bytes. So while a template runs, a string
// holds one byte in each of its characters. This splits such strings into runes, and quotes them.
import { InputError } from "../../data/mod.ts";

const NOT_ASCII = /[^\0-\x7f]/;

/** One well-formed UTF-8 character, or else one byte. */
const RUNE =
  /[\xc2-\xdf][\x80-\xbf]|(?:\xe0[\xa0-\xbf]|\xed[\x80-\x9f]|[\xe1-\xec\xee\xef][\x80-\xbf])[\x80-\xbf]|(?:\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf]{2}|[^]/g;

export function toBytes(text: string): string {
  if (!NOT_ASCII.test(text)) return text;
  // The legacy `unescape` is the one built-in that reads each %XX as a character of its own.
  return unescape(encodeURIComponent(text.toWellFormed()));
}

export function fromBytes(bytes: string): string {
  if (!NOT_ASCII.test(bytes)) return bytes;
  try {
    return decodeURIComponent(escape(bytes));
  } catch {
    throw new InputError("the output is not valid UTF-8; slice counts bytes, not characters");
  }
}

/** The characters of a string. A byte that is part of none counts as one. */
export function runes(bytes: string): string[] {
  return bytes.match(RUNE) ?? [];
}

/** The code point of one match of `RUNE`; undefined for a stray byte. */
export function codePoint(rune: string): number | undefined {
  let code = rune.charCodeAt(0);
  if (rune.length === 1) return code < 0x80 ? code : undefined;
  code &= 0x7f >> rune.length;
  for (let i = 1; i < rune.length; i++) code = code << 6 | rune.charCodeAt(i) & 0x3f;
  return code;
}

export function isRune(code: number): boolean {
  return code >= 0 && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
}

/** The bytes of a code point, or of U+FFFD if there is no such character. */
export function encodeRune(code: number): string {
  return toBytes(String.fromCodePoint(isRune(code) ? code : 0xfffd));
}

export function hex(code: number, digits = 2): string {
  return code.toString(16).padStart(digits, "0");
}

/** The letters that follow a backslash, and what each stands for. */
export const ESCAPES = "abfnrtv";
export const ESCAPED = "\x07\b\f\n\r\t\v";

/** Go's `strconv.IsPrint`. */
export function isPrintable(code: number): boolean {
  if (code < 0x80) return code >= 0x20 && code < 0x7f;
  return /[^\p{C}\p{Z}]/u.test(String.fromCodePoint(code));
}

/** Go's `strconv.Quote` and its kin. */
export function quote(bytes: string, mark: '"' | "'", asciiOnly: boolean): string {
  const body = bytes.replace(RUNE, (rune) => {
    const code = codePoint(rune);
    if (code === undefined) return `\\x${hex(rune.charCodeAt(0))}`;
    if (rune === mark || rune === "\\") return `\\${rune}`;
    if (isPrintable(code) && (code < 0x80 || !asciiOnly)) return rune;
    if (ESCAPED.includes(rune)) return `\\${ESCAPES.charAt(ESCAPED.indexOf(rune))}`;
    if (code < 0x80) return `\\x${hex(code)}`;
    return code > 0xffff ? `\\U${hex(code, 8)}` : `\\u${hex(code, 4)}`;
  });
  return mark + body + mark;
}

export function canBackquote(bytes: string): boolean {
  return runes(bytes).every((rune) => {
    const code = codePoint(rune) ?? 0;
    return rune === "\t" || code >= 0x20 && rune !== "`" && code !== 0x7f && code !== 0xfeff;
  });
}
