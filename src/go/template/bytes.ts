/**
 * Go measures, slices and orders strings by their UTF-8 bytes. So while a template runs, a string
 * holds one byte in each of its characters.
 */
import { InputError } from "../../data/error.ts";

const NOT_ASCII = /[^\0-\x7f]/;

/** One well-formed UTF-8 character, or else one byte. */
export const RUNE =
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
export function codeOf(rune: string): number | undefined {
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
