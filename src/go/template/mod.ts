import { InputError, LimitError, type StringMap } from "../../data/mod.ts";
import { compareUtf8 } from "../json.ts";
import { fromBytes, toBytes } from "./bytes.ts";
import { evaluate } from "./evaluate.ts";
import { lex } from "./lex.ts";
import { checkSize, Meter } from "./meter.ts";
import { parse } from "./parse.ts";
import type { GoMap, Struct, Value } from "./value.ts";

/**
 * Go's text/template, with `join LIST SEP` added. A template gives what Go 1.26 gives, or an error.
 *
 * Refused though Go accepts them: `define`, `template`, `block`, `call`, `html` and `js`; complex
 * and hexadecimal floating-point numbers; `%b`, `%x` and the `#` flag on a float; `%p` and `%#v` on
 * a list or map; printing the type of the data; slicing a list past its length; and output that is
 * not UTF-8. One result differs: `%q` and `%#U` show a character that is newer than Go's Unicode
 * tables as it is, where Go escapes it or leaves it out.
 */

/**
 * The struct that `.` starts as, with its fields in the order written. It must not change once it
 * has been used.
 *
 * ```ts
 * const data: TemplateData = {
 *   Namespace: namespace ?? { error: "there is no namespace" },
 *   Labels: { strings: { team: "payments" } },
 *   Artifacts: ["gs://jars/app.jar"],
 *   ArtifactsByScheme: { lists: { gs: ["gs://jars/app.jar"] } },
 * };
 * ```
 */
export type TemplateData = Readonly<Record<string, TemplateField>>;

export type TemplateField =
  | string
  | readonly string[]
  /** A `map[string]string`: `index` gives "" for a missing key. */
  | { readonly strings: StringMap }
  /** A `map[string][]string`: `index` gives an empty list for a missing key. */
  | { readonly lists: Readonly<Record<string, readonly string[]>> }
  /** A field with no value. To read it, or to print the whole struct, fails with this message. */
  | { readonly error: string };

/** Renders `text`, or throws an InputError that gives the line, the column and the cause. */
export function renderTemplate(text: string, data: TemplateData): string {
  if (!text.includes("{{")) return text;
  const meter = new Meter();
  try {
    checkSize(text.length);
    return fromBytes(evaluate(parse(lex(text, meter), meter), toStruct(data), meter));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const lines = text.slice(0, meter.at).split("\n");
    const column = Array.from(lines.at(-1) ?? "").length + 1;
    const message = `template line ${lines.length}, column ${column}: ${error.message}`;
    throw error instanceof LimitError ? new LimitError(message) : new InputError(message);
  }
}

/** Many templates share one struct, so it is converted once. */
const structs = new WeakMap<TemplateData, Struct>();

function toStruct(data: TemplateData): Struct {
  return structs.getOrInsertComputed(data, () => ({
    type: "struct",
    fields: new Map(Object.entries(data).map(([name, field]) => [name, toField(field)])),
  }));
}

function toField(field: TemplateField): Value | InputError {
  if (typeof field === "string") return toBytes(field);
  if ("error" in field) return new InputError(field.error);
  if ("strings" in field) return toMap("map[string]string", field.strings, toBytes);
  return "lists" in field ? toMap("map[string][]string", field.lists, toList) : toList(field);
}

function toList(items: readonly string[]): string[] {
  return items.map(toBytes);
}

function toMap<T>(
  type: GoMap["type"],
  map: Readonly<Record<string, T>>,
  convert: (value: T) => Value,
): GoMap {
  const sorted = Object.entries(map).sort(([a], [b]) => compareUtf8(a, b));
  return { type, entries: new Map(sorted.map(([key, value]) => [toBytes(key), convert(value)])) };
}
