import { codeOf, hex, RUNE, runes } from "./bytes.ts";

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
    const code = codeOf(rune);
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
    const code = codeOf(rune) ?? 0;
    return rune === "\t" || code >= 0x20 && rune !== "`" && code !== 0x7f && code !== 0xfeff;
  });
}
