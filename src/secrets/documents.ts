// Reads as much of a text as is YAML.
import { orElse, type Value } from "../data/mod.ts";
import { normalize, readDocument, splitDocuments } from "../yaml/mod.ts";

/** Returns the documents that are maps or lists, and the text of those that values do not tell all of. */
export function readDocuments(file: string): { values: Value[]; broken: string[] } {
  const values: Value[] = [];
  const broken: string[] = [];
  for (const { text } of orElse(() => splitDocuments(normalize(file)), () => [{ text: file }])) {
    const { value, warnings = [] } = orElse(() => readDocument(text), () => undefined) ?? {};
    if (typeof value === "object") values.push(value);
    // A repeated key loses a value, and a bare `!password` or `&password` is no value at all.
    if (typeof value !== "object" || warnings.length > 0 || /: +[!&]/.test(text)) broken.push(text);
  }
  return { values, broken };
}
