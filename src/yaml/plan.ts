// Decides what becomes of each entry of a list or map that is to have a new value.
import {
  asFields,
  equal,
  type Fields,
  filterFields,
  isFields,
  isList,
  own,
  type Value,
} from "../data/mod.ts";
import type { Entry, Node } from "./node.ts";
import type { NewEntry } from "./splice.ts";
import { mergedFields } from "./tree.ts";
import { isBlock, writeJson } from "./write.ts";

/** What becomes of one old entry. */
interface Fate {
  readonly entry: Entry;
  /** Its new value, or undefined if it goes. */
  readonly value: Value | undefined;
  /** New entries that come before it. */
  readonly preceded: readonly NewEntry[];
}

export interface Plan {
  readonly fates: readonly Fate[];
  readonly appended: readonly NewEntry[];
}

export function unchanged({ entries }: Node): Plan {
  return {
    fates: entries.map((entry) => ({ entry, value: entry.node.value, preceded: [] })),
    appended: [],
  };
}

/** Undefined if the node has to be written anew. */
export function planFor(node: Node, value: Value): Plan | undefined {
  if (!isBlock(value) || node.style === "pair") return undefined;
  if (isList(value)) {
    return isList(node.value) ? planList(node.entries, node.value, value) : undefined;
  }
  return isFields(node.value) ? planMap(node.entries, node.value, value) : undefined;
}

function planList(
  entries: readonly Entry[],
  before: readonly Value[],
  after: readonly Value[],
): Plan {
  const origins = alignItems(before, after);
  const survivors = new Map<number, Omit<Fate, "entry">>();
  const pending: NewEntry[] = [];
  for (const [i, value] of after.entries()) {
    const origin = origins[i];
    if (origin === undefined) pending.push({ value });
    else survivors.set(origin, { value, preceded: pending.splice(0) });
  }
  const fates = entries.map((entry, i) => ({
    entry,
    value: undefined,
    preceded: [],
    ...survivors.get(i),
  }));
  return { fates, appended: pending };
}

function planMap(entries: readonly Entry[], before: Fields, after: Fields): Plan {
  const written = new Set(entries.map(({ key }) => key));
  const isChanged = (key: string) => !equal(own(before, key), own(after, key));
  const hasMerge = written.has(undefined);

  // A new key goes before the old one that follows it in `after`. Beside a merge it goes last,
  // where it wins in every reader.
  const precedents = new Map<string | undefined, NewEntry[]>();
  let pending: NewEntry[] = [];
  for (const key in after) {
    const value = after[key];
    if (value === undefined) continue;
    if (!written.has(key)) {
      if (isChanged(key)) pending.push({ key, value });
    } else if (pending.length > 0 && !hasMerge) {
      precedents.set(key, pending);
      pending = [];
    }
  }

  const later = new Set<string>();
  const fates = entries.toReversed().map((entry): Fate => {
    const { key, node } = entry;
    if (key === undefined) {
      // A merge must stop supplying a key that is gone, or whose new value is written before it.
      const isInTheWay = (name: string) =>
        isChanged(name) &&
        (own(after, name) === undefined || (written.has(name) && !later.has(name)));
      const trim = (map: Value) => filterFields(asFields(map), (name) => !isInTheWay(name));
      const value = isList(node.value) ? node.value.map(trim) : trim(node.value);
      return {
        entry,
        value: equal(mergedFields(value), {}) && !equal(value, node.value) ? undefined : value,
        preceded: [],
      };
    }
    const isLast = !later.has(key);
    later.add(key);
    const value = own(after, key);
    // Of a repeated key, only the last counts. The others stay as they are, or go with it.
    const keepsText = value !== undefined && (!isLast || (hasMerge && !isChanged(key)));
    return {
      entry,
      value: keepsText ? entry.node.value : value,
      preceded: isLast ? precedents.get(key) ?? [] : [],
    };
  });
  return { fates: fates.reverse(), appended: pending };
}

/**
 * Decides which items of a list live on after an edit, and so keep their text. Gives, for each item
 * of `after`, its index in `before` or undefined. The indexes only ever rise.
 */
function alignItems(
  before: readonly Value[],
  after: readonly Value[],
): (number | undefined)[] {
  const origins: (number | undefined)[] = after.map(() => undefined);
  let from = 0;
  let beforeEnd = before.length;
  let afterEnd = after.length;
  for (; from < beforeEnd && from < afterEnd && equal(before[from], after[from]); from++) {
    origins[from] = from;
  }
  while (from < beforeEnd && from < afterEnd && equal(before[beforeEnd - 1], after[afterEnd - 1])) {
    origins[--afterEnd] = --beforeEnd;
  }
  if (from === beforeEnd || from === afterEnd) return origins;
  if (from + 1 === beforeEnd && from + 1 === afterEnd) return origins.with(from, from);

  const places = new Map<string, number[]>();
  for (let i = beforeEnd - 1; i >= from; i--) {
    const key = identity(before[i]);
    const indexes = places.get(key) ?? [];
    places.set(key, indexes);
    indexes.push(i);
  }

  let nextBefore = from;
  let nextAfter = from;
  // Between two matches, what is left on each side is taken to have changed in place.
  const pairUpTo = (beforeStop: number, afterStop: number) => {
    while (nextBefore < beforeStop && nextAfter < afterStop) origins[nextAfter++] = nextBefore++;
  };
  for (let i = from; i < afterEnd; i++) {
    const indexes = places.get(identity(after[i])) ?? [];
    let match = indexes.pop();
    while (match !== undefined && match < nextBefore) match = indexes.pop();
    if (match === undefined) continue;
    pairUpTo(match, i);
    origins[i] = match;
    [nextBefore, nextAfter] = [match + 1, i + 1];
  }
  pairUpTo(beforeEnd, afterEnd);
  return origins;
}

/** Kubernetes tells the items of most lists apart by name. */
function identity(item: Value = null): string {
  return isFields(item) && typeof item.name === "string" ? `name ${item.name}` : writeJson(item);
}
