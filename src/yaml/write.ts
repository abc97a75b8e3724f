// Values to text that both of Go's YAML libraries, and YAML 1.1 readers, take the same way.
import { type Fields, isFields, isList, presentEntries, type Value } from "../data/mod.ts";
import { unicodeEscape } from "../go/mod.ts";
import type { Scalar } from "./scalar.ts";

/** Most keys and values. It is too long for a boolean or a null, and is told by one quick test. */
const LONG_WORD = /^[A-Za-z][\w./-]{5,}$/;
const PLAIN = /^(?:[A-Za-z/]|--?[A-Za-z])[\w ./:=@,+#-]*$|^\d+(?:[mkMG]|[KMGT]i)$/;
const NOT_PLAIN = /^(?:y|n|yes|no|on|off|true|false|null)$|: | #|[: ]$/i;
const NOT_LITERAL = /^\s|[ \t](?:\n|$)|\n\n$|[^\t\n\x20-\x7e\xa0-\u2027\u202a-\ud7ff\ue000-\ufefe]/;

/** Go's scanner looks no further than 1024 characters for the colon after a key. */
const LONGEST_SIMPLE_KEY = 1000;

/** Escapes the characters that JSON allows in a string, but Go's YAML refuses or reads as breaks. */
export function escapeForGo(json: string): string {
  return json.replace(/[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g, unicodeEscape);
}

function quote(text: string): string {
  return escapeForGo(JSON.stringify(text.toWellFormed()));
}

/** A scalar on one line, for use outside brackets. */
export function writeScalar(value: Scalar): string {
  if (typeof value === "string") {
    if (LONG_WORD.test(value) || (PLAIN.test(value) && !NOT_PLAIN.test(value))) return value;
    // JSON in an annotation reads better without a backslash before each quote.
    return value.includes('"') && /^[ -&(-~]*$/.test(value) ? `'${value}'` : quote(value);
  }
  if (typeof value !== "number") return String(value);
  if (Object.is(value, -0)) return "-0.0";
  // Written out in full, a large double would be read back as an exact integer.
  const text = Math.abs(value) > Number.MAX_SAFE_INTEGER ? value.toExponential() : String(value);
  return text.replace(/^(-?\d)e/, "$1.0e");
}

/** A value on one line, as it may stand inside brackets. */
export function writeFlow(value: Value): string {
  if (isList(value)) return `[${value.map(writeFlow).join(", ")}]`;
  if (isFields(value)) {
    return `{${presentEntries(value).map(([key, child]) => writeFlowPair(key, child)).join(", ")}}`;
  }
  return typeof value === "string" && /[,:]/.test(value) ? quote(value) : writeScalar(value);
}

export function writeFlowPair(key: string, value: Value): string {
  const name = writeFlow(key);
  return `${name.length > LONGEST_SIMPLE_KEY ? "? " : ""}${name}: ${writeFlow(value)}`;
}

/** JSON with exact integers: on one line, or else indented by two spaces from `indent`. */
export function writeJson(value: Value, indent?: string): string {
  if (typeof value === "string") return quote(value);
  if (typeof value !== "object" || value === null) return writeScalar(value);
  const inner = indent === undefined ? undefined : `${indent}  `;
  const [open, close] = isList(value) ? "[]" : "{}";
  const members = isList(value)
    ? value.map((item) => writeJson(item, inner))
    : presentEntries(value).map(([key, child]) => `${quote(key)}: ${writeJson(child, inner)}`);
  if (inner === undefined || members.length === 0) return `${open}${members.join(", ")}${close}`;
  return `${open}\n${inner}${members.join(`,\n${inner}`)}\n${indent}${close}`;
}

/** How to write text of several lines. `|` can swallow a comment that follows it. */
export type Multiline = "literal" | "quoted";

/** Whether the block style gives this value lines of its own. */
export function isBlock(value: Value): value is Fields | readonly Value[] {
  if (isList(value)) return value.length > 0;
  if (!isFields(value)) return false;
  for (const key in value) if (value[key] !== undefined) return true;
  return false;
}

/** A whole document. */
export function writeYaml(value: Value): string {
  return isBlock(value) ? writeBlock(value, "", "literal") : `${writeFlow(value)}\n`;
}

/** The lines of a list or map, each after `indent`, except that the first comes after `lead`. */
export function writeBlock(
  value: Fields | readonly Value[],
  indent: string,
  multiline: Multiline,
  lead = indent,
): string {
  let text = "";
  const inner = `${indent}  `;
  if (isList(value)) {
    for (const item of value) {
      text += isBlock(item)
        ? writeBlock(item, inner, multiline, `${lead}- `)
        : `${lead}- ${writeLeaf(item, inner, multiline)}\n`;
      lead = indent;
    }
    return text;
  }
  for (const key in value) {
    const child = value[key];
    if (child === undefined) continue;
    const name = writeScalar(key);
    const head = name.length > LONGEST_SIMPLE_KEY
      ? `${lead}? ${name}\n${indent}:`
      : `${lead}${name}:`;
    text += isBlock(child)
      ? `${head}\n${writeBlock(child, isList(child) ? indent : inner, multiline)}`
      : `${head} ${writeLeaf(child, inner, multiline)}\n`;
    lead = indent;
  }
  return text;
}

function writeLeaf(value: Value, indent: string, multiline: Multiline): string {
  if (typeof value === "object") return writeFlow(value);
  const isLiteral = multiline === "literal" && typeof value === "string" && value.includes("\n") &&
    !NOT_LITERAL.test(value);
  if (!isLiteral) return writeScalar(value);
  const [header, body] = value.endsWith("\n") ? ["|", value.slice(0, -1)] : ["|-", value];
  return `${header}\n${body.replace(/^(?!$)/gm, indent)}`;
}
