// Searching, comparing and changing a value at any depth.
import type { Path } from "./path.ts";
import {
  asFields,
  define,
  equal,
  type Fields,
  isFields,
  isList,
  own,
  presentKeys,
  type Value,
} from "./value.ts";

/** An entry of a map somewhere inside a value. */
export interface FoundEntry {
  readonly key: string;
  readonly value: Value;
  /** The map that it is in. */
  readonly holder: Fields;
  readonly path: Path;
}

/** The entries inside `root` that have one of `keys`. Their paths start with `base`. */
export function findEntries(
  root: Value | undefined,
  keys: ReadonlySet<string>,
  base: Path,
): FoundEntry[] {
  const found: FoundEntry[] = [];
  const path = [...base];
  const enter = (step: string | number, child: Value | undefined) => {
    path.push(step);
    search(child);
    path.pop();
  };
  const search = (holder: Value | undefined) => {
    if (isList(holder)) holder.forEach((item, i) => enter(i, item));
    if (!isFields(holder)) return;
    for (const key in holder) {
      const value = holder[key];
      if (value !== undefined && keys.has(key)) {
        found.push({ key, value, holder, path: [...path, key] });
      }
      if (typeof value === "object") enter(key, value);
    }
  };
  search(root);
  return found;
}

/** Returns the deepest paths that differ, each after `base`. A list whose length has changed counts as one. */
export function changedPaths(
  before: Value | undefined,
  after: Value | undefined,
  base: Path = [],
): Path[] {
  if (isList(before) && isList(after) && before.length === after.length) {
    return before.flatMap((item, i) => changedPaths(item, after[i], [...base, i]));
  }
  if (!isFields(before) || !isFields(after)) return equal(before, after) ? [] : [base];
  return [...new Set([...presentKeys(before), ...presentKeys(after)])].sort()
    .flatMap((key) => changedPaths(own(before, key), own(after, key), [...base, key]));
}

/** A new value for the field at a path. */
export type Change = readonly [path: Path, value: Value];

/** A copy of `fields` with all the changes, made in one pass. A longer path applies on top of a shorter. */
export function withChanges(fields: Fields, changes: readonly Change[]): Fields {
  return changes.length === 0 ? fields : asFields(changed(fields, changes, 0));
}

function changed(old: Value | undefined, changes: readonly Change[], depth: number): Value {
  const byStep = Map.groupBy(changes, ([path]) => path.at(depth));
  const [, base = old ?? null] = byStep.get(undefined)?.at(-1) ?? [];
  byStep.delete(undefined);
  if (byStep.size === 0) return base;
  if (isList(base)) {
    return base.map((item, i) => {
      const inner = byStep.get(i);
      return inner ? changed(item, inner, depth + 1) : item;
    });
  }
  const copy = { ...asFields(base) };
  for (const [step, inner] of byStep) {
    define(copy, String(step), changed(own(copy, String(step)), inner, depth + 1));
  }
  return copy;
}

/** A copy of `value` with every number passed through `convert`. */
export function mapNumbers(value: Value, convert: (number: number | bigint) => Value): Value {
  if (typeof value === "number" || typeof value === "bigint") return convert(value);
  if (isList(value)) return value.map((item) => mapNumbers(item, convert));
  if (!isFields(value)) return value;
  const copy: Record<string, Value> = {};
  for (const key in value) {
    const child = value[key];
    if (child !== undefined) define(copy, key, mapNumbers(child, convert));
  }
  return copy;
}

/** Returns the strings at any depth, but for those under a key that matches `skipped`. */
export function listStrings(value: Value | undefined, skipped?: RegExp): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null
    ? Object.entries(value).flatMap(([key, child]) =>
      skipped?.test(key) ? [] : listStrings(child, skipped)
    )
    : [];
}
