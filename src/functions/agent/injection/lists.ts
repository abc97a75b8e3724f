// The lists that injection adds to, and how their entries are told apart.
import { asFields, asList, asText, type Fields, type Value } from "../../../data/mod.ts";

export const CONTAINER_LISTS = ["ports", "env", "envFrom", "volumeMounts"] as const;
export const POD_LISTS = ["imagePullSecrets", "initContainers", "volumes"] as const;

export type ListName = typeof CONTAINER_LISTS[number] | typeof POD_LISTS[number];

export function entryName(entry: Value | undefined): string | undefined {
  return asText(asFields(entry).name);
}

/** Returns the key by which the record lists an entry. */
function entryKey(list: ListName, entry: Value): string {
  const { name, mountPath, configMapRef, secretRef } = asFields(entry);
  if (list === "envFrom") {
    return configMapRef ? `configMap/${entryName(configMapRef)}` : `secret/${entryName(secretRef)}`;
  }
  return asText(list === "volumeMounts" ? mountPath : name) ?? "";
}

/** Returns those of `offered` that clash with nothing in `present`. They may clash with each other. */
export function lacking(
  list: ListName,
  present: readonly Value[],
  offered: readonly Fields[],
): readonly Fields[] {
  if (present.length === 0) return offered;
  const isSame = (a: Value, b: Value) =>
    entryKey(list, a) === entryKey(list, b) ||
    (list === "volumeMounts" && entryName(a) === entryName(b));
  return offered.filter((entry) => !present.some((other) => isSame(entry, other)));
}

/** Appends to each list of `target` what it lacks of `offers`. Also returns the keys of those. */
export function withEntries<List extends ListName>(
  target: Fields,
  lists: readonly List[],
  offers: Readonly<Record<List, readonly Fields[]>>,
): { result: Fields; added: Partial<Record<List, string[]>> } {
  const result = { ...target };
  const added: Partial<Record<List, string[]>> = {};
  for (const list of lists) {
    const present = asList(target[list]);
    const entries = lacking(list, present, offers[list]);
    if (entries.length === 0) continue;
    result[list] = present.length === 0 ? entries : [...present, ...entries];
    added[list] = entries.map((entry) => entryKey(list, entry));
  }
  return { result, added };
}

/** The reverse of `withEntries`. A list that this empties goes too. */
export function withoutEntries<List extends ListName>(
  target: Fields,
  lists: readonly List[],
  added: Partial<Record<List, readonly string[]>>,
): Fields {
  const result = { ...target };
  for (const list of lists) {
    const entries = asList(target[list]);
    const ours = findIndexes(added[list] ?? [], entries.map((entry) => entryKey(list, entry)));
    if (ours.size === 0) continue;
    if (ours.size === entries.length) delete result[list];
    else result[list] = entries.filter((_, i) => !ours.has(i));
  }
  return result;
}

/** The entries of a list that `withEntries` added, by their keys. */
export function addedEntries(target: Fields, list: ListName, added: readonly string[]): Fields {
  const entries = asList(target[list]).map((entry) => [entryKey(list, entry), entry] as const);
  const ours = findIndexes(added, entries.map(([key]) => key));
  return Object.fromEntries(entries.filter((_, i) => ours.has(i)));
}

/**
 * Returns where the added entries are. To override a variable, the user may have written a second
 * entry with the same key. So each key matches only one entry, and if the added keys still stand
 * together in order, those are the ones.
 */
function findIndexes(added: readonly string[], keys: readonly string[]): Set<number> {
  const start = keys.findLastIndex((_, at) => added.every((key, i) => keys[at + i] === key));
  if (start >= 0) return new Set(added.map((_, i) => start + i));
  const places = Map.groupBy(keys.keys(), (i) => keys[i]);
  return new Set(added.flatMap((key) => places.get(key)?.pop() ?? []));
}
