// The fields in which two versions of an object differ.
import { formatPath, type Path } from "../data/path.ts";
import { equal, isFields, isList, keysOf, own, type Value } from "../data/value.ts";
import { compareUtf8 } from "../go/json.ts";

/** The deepest paths that differ, each after `base`. A list whose length has changed counts as one. */
export function changedPaths(
  before: Value | undefined,
  after: Value | undefined,
  base: Path = [],
): Path[] {
  if (isList(before) && isList(after) && before.length === after.length) {
    return before.flatMap((item, i) => changedPaths(item, after[i], [...base, i]));
  }
  if (!isFields(before) || !isFields(after)) return equal(before, after) ? [] : [base];
  return [...new Set([...keysOf(before), ...keysOf(after)])].sort(compareUtf8).flatMap((key) =>
    changedPaths(own(before, key), own(after, key), [...base, key])
  );
}

const DATA_FIELDS: Path = ["data", "binaryData", "stringData"];

/** A field as people speak of it: an entry of a ConfigMap goes by its key alone. */
export function fieldName(path: Path): string {
  const [head = "", key] = path;
  return path.length === 2 && DATA_FIELDS.includes(head) ? String(key) : formatPath(path);
}

const MOST_LISTED = 3;

/** `a, b, c and 2 more`. */
export function listed(words: readonly string[]): string {
  const rest = words.length - MOST_LISTED;
  return words.slice(0, MOST_LISTED).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}

/** `1 object`, `2 objects`. */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
