// Reads as much of a text as is YAML.
import { InputError, type Value } from "../data/mod.ts";
import { normalize, readDocument, splitDocuments } from "../yaml/mod.ts";

/** Returns the documents that are maps or lists, and the text of those that values do not tell all of. */
export function readDocuments(file: string): { values: Value[]; broken: string[] } {
  const values: Value[] = [];
  const broken: string[] = [];
  for (const { text } of attempt(() => splitDocuments(normalize(file))) ?? [{ text: file }]) {
    const { value, warnings = [] } = attempt(() => readDocument(text)) ?? {};
    if (typeof value === "object") values.push(value);
    // A repeated key loses a value, and a bare `!password` or `&password` is no value at all.
    if (typeof value !== "object" || warnings.length > 0 || /: +[!&]/.test(text)) broken.push(text);
  }
  return { values, broken };
}

function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
