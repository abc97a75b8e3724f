/** JSON data. An integer that a double cannot hold exactly is a bigint. */
export type Value = null | boolean | number | bigint | string | readonly Value[] | Fields;

/** A JSON object. A key that holds `undefined` is absent, so a builder can be one literal. */
export interface Fields {
  readonly [key: string]: Value | undefined;
}

/** A map of strings, such as labels. */
export type StringMap = Readonly<Record<string, string>>;

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isList(value: unknown): value is readonly Value[] {
  return Array.isArray(value);
}

const NO_FIELDS: Fields = Object.freeze({});

/** `value` if it is an object, else an empty one. */
export function asFields(value: Value | undefined): Fields {
  return isFields(value) ? value : NO_FIELDS;
}

/** `value` if it is a list, else an empty one. */
export function asList(value: Value | undefined): readonly Value[] {
  return isList(value) ? value : [];
}

/** `value` if it is a string. */
export function asText(value: Value | undefined): string | undefined {
  return typeof value === "string" ? value : undefined;
}

/** Looks up a key that came from the user: `constructor` must not find Object's. */
export function own<T>(map: Readonly<Record<string, T>>, key: string): T | undefined {
  return Object.hasOwn(map, key) ? map[key] : undefined;
}

/** Sets a key that came from the user: `__proto__` must not reach the prototype. */
export function define<T>(map: Record<string, T>, key: string, value: T): void {
  if (key !== "__proto__") {
    map[key] = value;
    return;
  }
  Object.defineProperty(map, key, { value, enumerable: true, writable: true, configurable: true });
}

/** The keys that are present. */
export function presentKeys(fields: Fields): string[] {
  return Object.keys(fields).filter((key) => fields[key] !== undefined);
}

/** The entries that are present. */
export function presentEntries(fields: Fields): [string, Value][] {
  return Object.entries(fields).filter((entry): entry is [string, Value] => entry[1] !== undefined);
}

/** A copy with only the entries that pass `test`. */
export function filterFields<T>(
  map: Readonly<Record<string, T>>,
  test: (key: string, value: T) => boolean,
): Record<string, T> {
  const kept: Record<string, T> = {};
  for (const key in map) {
    const value = map[key];
    if (value !== undefined && test(key, value)) define(kept, key, value);
  }
  return kept;
}

/** Undefined for a string, list or map with nothing in it: Go's `omitempty`. */
export function nonEmpty<T extends string | readonly unknown[] | Fields>(
  value: T | undefined,
): T | undefined {
  const isEmpty = isFields(value) ? presentKeys(value).length === 0 : !value?.length;
  return isEmpty ? undefined : value;
}

/** Deep equality, in which key order does not count. */
export function equal(a: Value | undefined, b: Value | undefined): boolean {
  if (a === b) return true;
  if (isList(a)) return isList(b) && a.length === b.length && a.every((x, i) => equal(x, b[i]));
  if (!isFields(a) || !isFields(b)) return false;
  let unmatched = 0;
  for (const key in b) if (b[key] !== undefined) unmatched++;
  for (const key in a) {
    const value = a[key];
    if (value === undefined) continue;
    if (!equal(value, own(b, key))) return false;
    unmatched--;
  }
  return unmatched === 0;
}

/**
 * Passes every entry of every object, at any depth, through `change`, which returns the entry's new
 * key and value, or undefined to drop it.
 */
export function mapEntriesDeep(
  value: Value,
  change: (key: string, value: Value) => readonly [string, Value] | undefined,
): Value {
  if (isList(value)) return value.map((item) => mapEntriesDeep(item, change));
  if (!isFields(value)) return value;
  const result: Record<string, Value> = {};
  for (const key in value) {
    const child = value[key];
    const entry = child === undefined ? undefined : change(key, child);
    if (entry) define(result, entry[0], mapEntriesDeep(entry[1], change));
  }
  return result;
}

/** Without the null fields of its objects, at any depth. To Kubernetes those are absent. */
export function withoutNulls(value: Value = null): Value {
  return mapEntriesDeep(value, (key, child) => child === null ? undefined : [key, child]);
}

/** What sort of value this is, for a message that must not quote it. */
export function typeName(value: unknown): string {
  if (value === null || value === undefined) return "null";
  if (isList(value)) return "a list";
  if (isFields(value)) return "a map";
  return typeof value === "bigint" ? "a number" : `a ${typeof value}`;
}

/** Calls `compute` once for each key. */
export function memoized<Argument, Output>(
  compute: (argument: Argument) => Output,
  keyOf: (argument: Argument) => unknown = (argument) => argument,
): (argument: Argument) => Output {
  const known = new Map<unknown, Output>();
  return (argument) => known.getOrInsertComputed(keyOf(argument), () => compute(argument));
}
