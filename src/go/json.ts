import { isFields, isList, type Value } from "../data/mod.ts";

/** Orders strings as Go does, by their UTF-8 bytes. JavaScript's order differs past U+FFFF. */
export function compareUtf8(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  for (let i = 0; i < shared; i++) {
    if (a.charCodeAt(i) !== b.charCodeAt(i)) {
      return (a.codePointAt(i) ?? 0) - (b.codePointAt(i) ?? 0);
    }
  }
  return a.length - b.length;
}

/** One UTF-16 unit as a JSON escape, in lower case. */
export function unicodeEscape(char: string): string {
  return `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** Matches all but the printable ASCII that Go leaves as it is. */
const MAY_NEED_ESCAPE = /[^ !#-%'-;=?-[\]-~]/;

/** A string as `json.Marshal` writes it since Go 1.22. */
export function marshalString(text: string): string {
  if (!MAY_NEED_ESCAPE.test(text)) return `"${text}"`;
  return JSON.stringify(text.toWellFormed()).replace(/[<>&\u2028\u2029]/g, unicodeEscape);
}

/** A value as `json.Marshal` writes it from maps: no white space, and keys in byte order. */
export function marshal(value: Value): string {
  if (typeof value === "string") return marshalString(value);
  if (isList(value)) return `[${value.map(marshal).join(",")}]`;
  if (!isFields(value)) return Object.is(value, -0) ? "-0" : String(value);
  let members = "";
  for (const key of Object.keys(value).sort(compareUtf8)) {
    const child = value[key];
    if (child !== undefined) members += `${members && ","}${marshalString(key)}:${marshal(child)}`;
  }
  return `{${members}}`;
}
