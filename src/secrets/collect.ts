// Gathers the secrets of objects and texts, and the parts of them that may stand alone elsewhere.
import { asText, isFields, isList, type Value } from "../data/mod.ts";
import { readDocuments } from "./documents.ts";
import { decodeBase64 } from "./encodings.ts";
import { findManifestData } from "./manifests.ts";
import { looksRandom, namesCredential, URL_PASSWORD } from "./signs.ts";
import { isSecretKey, type Zone, zoneInside, zoneOfField } from "./zones.ts";

/** Takes a secret, and the key that it was found under, or "". */
export type Collector = (value: string, key: string) => void;

/** Hands `collect` each secret in `value`, which stands under `key`. */
export function collectFromValue(
  value: Value | undefined,
  collect: Collector,
  zone: Zone = "open",
  key = "",
): void {
  if (isList(value)) {
    for (const item of value) collectFromValue(item, collect, zone, key);
  } else if (isFields(value)) {
    const inside = zoneInside(value, zone);
    for (const field in value) {
      if (inside !== "open" && isSecretKey(value, inside, field)) collectLiteral(field, collect);
      collectFromValue(value[field], collect, zoneOfField(value, inside, field), field);
    }
  } else if (zone === "data" || zone === "value") {
    collect(String(value ?? ""), key);
  } else if (zone === "literals") {
    collectLiteral(String(value ?? ""), collect);
  } else {
    collectFromText(asText(value) ?? "", collect, zone === "patch");
  }
}

/** The same for the manifests in a text. */
export function collectFromText(text: string, collect: Collector, isPatchToSecret = false): void {
  const spans = findManifestData(text, isPatchToSecret);
  if (spans.length === 0) return;
  // Only a parser gets quotes and escapes right, but only the lines serve where it fails.
  for (const value of readDocuments(text).values) {
    collectFromValue(value, collect, isPatchToSecret ? "patch" : "open");
  }
  for (const { start, end } of spans) {
    const part = text.slice(start, end);
    if (/^[{[]/.test(part) && !part.startsWith("{{")) {
      // What follows the closing bracket on its line is no data.
      const [inside = ""] = part.slice(1).split(/[}\]](?=[,}\]]|$)/, 1);
      for (const entry of inside.split(/,\s*/)) collectLiteral(entry, collect);
    } else {
      collectLiteral(part.replace(/^[-#] +/, ""), collect);
      // In a flow map, other fields may follow.
      if (part.endsWith("}")) collectLiteral(part.replace(/(, .*)?\}[\]}]*$/, ""), collect);
    }
  }
}

/** For `KEY=value`, `key: value`, or a value alone. */
function collectLiteral(literal: string, collect: Collector): void {
  const { key, value } = readSetting(literal) ?? readSetting(unquoted(literal)) ??
    { key: "", value: unquoted(literal) };
  collect(value, key);
  // Only YAML takes this for a comment.
  if (literal.includes(" #")) collect(literal.replace(/^[\w.-]+=/, ""), key);
  // A bare password can have the form of a setting.
  if (key !== "" && !/^\S+: /.test(literal) && !namesCredential(key)) {
    collect(unquoted(literal), key);
  }
}

const SETTING =
  /^(?:- +|export +)?(\\*["']|)([\w./-][\w./[\]-]*)\1 *(?::(?!\/\/)|=(?!=*$))\s*(.*)$/s;

/** The two sides of `KEY=value` or `key: value`. */
export function readSetting(line: string): { key: string; value: string } | undefined {
  const [, , key, value = ""] = SETTING.exec(line.trim()) ?? [];
  return key === undefined ? undefined : { key, value: unquoted(value) };
}

function unquoted(text: string): string {
  return /^(\\*["'])(.*)\1[,;]?(?: +#.*)?$/s.exec(text)?.[2] ?? text.replace(/ #.*/, "");
}

const INLINE_SETTING = /(?<![\w.-])([\w.-]+)["']? *[:=] *(?:"([^"\n]*)"|([^\s"',;&]+))/g;

/** Hands `collect` the credentials in a URL, a connection string or a file of settings. */
export function collectCredentials(text: string, collect: Collector): void {
  for (const [, password = ""] of text.matchAll(URL_PASSWORD)) {
    collect(password, "password");
    collect(new URLSearchParams(`=${password.replaceAll("+", "%2B")}`).get("") ?? "", "password");
  }
  for (const [, key = "", quoted, bare = ""] of text.matchAll(INLINE_SETTING)) {
    if (!namesCredential(key) && !looksRandom(quoted ?? bare)) continue;
    collect(quoted ?? bare, key);
    // A Docker configuration has `user:password` in base64.
    if (key === "auth") collect(decodeBase64(quoted ?? bare).replace(/^[^:]*:?/, ""), "password");
  }
}
