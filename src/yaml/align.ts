import { equal, isFields, type Value } from "../data/value.ts";
import { writeJson } from "./write.ts";

/**
 * Decides which items of a list live on after an edit, and so keep their text. Gives, for each item
 * of `after`, its index in `before` or undefined. The indexes only ever rise.
 */
export function alignItems(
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
