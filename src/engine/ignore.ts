// Warnings, and errors with a code, that the user has acknowledged: in the settings or on one object.
import { nearest } from "../data/mod.ts";
import { annotationText, getAnnotations, type Resource } from "../kube/mod.ts";
import { type Code, COMMON_CODES } from "./codes.ts";
import type { KrmFunction } from "./function.ts";
import { type Item, itemSubject } from "./item.ts";
import { errorResult, type Result } from "./results.ts";

/** On any object: the codes, with commas between, of the warnings about it to leave out. */
const IGNORE = "precast.dev/ignore";

/** Returns every code that a run of `functions` can report. */
export function listCodes(functions: readonly KrmFunction[]): Code[] {
  return [...COMMON_CODES, ...functions.flatMap(({ codes = [] }) => codes)];
}

export function validateCode(code: string, known: readonly string[]): string | undefined {
  if (known.includes(code)) return undefined;
  const match = nearest(code, known);
  const hint = match ? `did you mean "${match}"?` : "each warning ends with its code";
  return `${JSON.stringify(code)} is not the code of a warning; ${hint}`;
}

function hasIgnore({ object }: Resource): boolean {
  return (getAnnotations(object)[IGNORE] ?? null) !== null;
}

function ignoredOn(item: Resource): string[] {
  return annotationText(item, IGNORE)?.match(/[^\s,]+/g) ?? [];
}

/** A misspelt code must not look as if it worked. */
export function checkIgnored(items: readonly Item[], functions: readonly KrmFunction[]): Result[] {
  // A function of the user's own runs without precast's, and so cannot tell their codes.
  if (functions.some(({ isCustom }) => isCustom)) return [];
  return items.filter(hasIgnore).flatMap((item) => {
    const faults = annotationText(item, IGNORE) === undefined
      ? ["must be a string of codes, with commas between"]
      : ignoredOn(item).flatMap((code) => validateCode(code, listCodes(functions)) ?? []);
    return faults.map((fault) =>
      errorResult(fault, itemSubject(item, ["metadata", "annotations", IGNORE]))
    );
  });
}

/** Leaves out the warnings with one of `codes`, and those that one of `items`, or its source, ignores. */
export function withoutIgnored(
  results: readonly Result[],
  items: readonly (Resource & Partial<Pick<Item, "file" | "source">>)[],
  codes: readonly string[],
): readonly Result[] {
  if (!results.some(({ tags }) => tags)) return results;
  const key = (
    { kind, namespace, name }: NonNullable<Result["resourceRef"]>,
    code: string,
    file?: string,
  ) => JSON.stringify([kind, namespace, name, code, file]);
  const onObjects = new Set(
    items.filter((item) => hasIgnore(item) || hasIgnore(item.source ?? item)).flatMap((item) =>
      [item, item.source ?? item].flatMap(ignoredOn).map((code) => key(item, code, item.file))
    ),
  );
  return results.filter(({ tags, resourceRef, file }) =>
    !tags ||
    !(codes.includes(tags.code) ||
      resourceRef && onObjects.has(key(resourceRef, tags.code, file?.path)))
  );
}
