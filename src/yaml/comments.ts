// Comments across an edit: those of an item that has moved go with it, and the lost ones are found.
import { asFields, asText, equal, type Value } from "../data/mod.ts";
import type { Entry, Node } from "./node.ts";
import { readTree } from "./read.ts";
import { applySplices, columnAt, entryEnd, type Splice } from "./splice.ts";

/** With the `#` before the lookbehind, V8 skips ahead to it, and does not try every position. */
const COMMENT = /#(?<!\S#).*/g;

/** The comments of the document `before` that `after` no longer has. */
export function lostComments(before: string, after: string): string[] {
  // Most edits keep every `#`, and then there is no need to tell comments from text in scalars.
  if (!before.includes("#") || missing(before, after).length === 0) return [];
  return missing(withoutScalars(before), withoutScalars(after));
}

function missing(before: string, after: string): string[] {
  const left = Map.groupBy(after.match(COMMENT) ?? [], (comment) => comment);
  return (before.match(COMMENT) ?? []).filter((comment) => !left.get(comment)?.pop());
}

function withoutScalars(text: string): string {
  const blank = ({ kind, start, end, entries }: Node): Splice[] =>
    kind === "scalar" ? [{ start, end, text: "" }] : entries.flatMap(({ node }) => blank(node));
  return applySplices(text, blank(readTree(text).root));
}

/**
 * An edit writes a list item anew if it has moved, as a container may from `containers` to
 * `initContainers`. This gives each such item its old text back, if that had comments. `edit` brings
 * that text, as a document of its own, up to date.
 */
export function withMovedComments(
  before: string,
  after: string,
  edit: (text: string, value: Value) => string,
): string {
  const pairs = pairItems(readTree(before).root, readTree(after).root);
  const splices = pairs.flatMap(({ old, now, hasChangedList }): Splice[] => {
    const [from, to] = [itemSpan(before, old), itemSpan(after, now)];
    const needsOldText = hasChangedList
      ? (from.above + from.text).includes("#")
      : missing(from.text, to.text).length > 0;
    if (!needsOldText) return [];

    // A space in place of its dash makes the item a document.
    const body = edit(from.text.replace("-", " "), now.node.value);
    const item = `${body.slice(0, from.column)}-${body.slice(from.column + 1)}`;
    // The comments above it were left behind, and can be found only if they are like no others.
    const isUnique = before.indexOf(from.above) === before.lastIndexOf(from.above);
    const above = hasChangedList && isUnique ? from.above : "";
    const left = above ? after.indexOf(above) : -1;
    return [
      ...left < 0 ? [] : [{ start: left, end: left + above.length, text: "" }],
      { start: to.start, end: to.end, text: reindented(above + item, to.column - from.column) },
    ];
  });
  return applySplices(after, splices);
}

interface ItemPair {
  readonly old: Entry;
  readonly now: Entry;
  readonly hasChangedList: boolean;
}

/** The outermost named items that are in both trees, in the same list or in one beside it. */
function pairItems(old: Node, now: Node): ItemPair[] {
  if (equal(old.value, now.value)) return [];
  const targets = Map.groupBy(namedItems(now), ({ name }) => name);
  const sources = namedItems(old);
  const present = new Set(sources.map(({ list, name }) => `${list} ${name}`));
  const pairs = sources.toReversed().flatMap(({ list, name, entry }) => {
    const candidates = targets.get(name) ?? [];
    const target = candidates.findLast((other) => other.list === list) ??
      candidates.find((other) => !present.has(`${other.list} ${name}`));
    if (!target) return [];
    candidates.splice(candidates.indexOf(target), 1);
    return { old: entry, now: target.entry, hasChangedList: target.list !== list };
  });

  const children = new Map(now.entries.map(({ key, node }, i) => [key ?? i, node]));
  const inner = old.entries.flatMap(({ key, node }, i) => {
    const child = children.get(key ?? i);
    return child && node.kind === "map" ? pairItems(node, child) : [];
  });
  return [...pairs, ...inner];
}

/** The items that have a `name`, in the block lists that are the values of a map. */
function namedItems({ entries }: Node): { list: string; name: string; entry: Entry }[] {
  return entries.flatMap(({ key: list, node }) =>
    list === undefined || node.kind !== "list" || node.style !== "block"
      ? []
      : node.entries.flatMap((entry) => {
        const name = asText(asFields(entry.node.value).name);
        return name === undefined ? [] : { list, name, entry };
      })
  );
}

/** The whole lines of an item, and the lines of comment just above it. */
function itemSpan(text: string, entry: Entry): Splice & { column: number; above: string } {
  const column = columnAt(text, entry.start);
  const [start, end] = [entry.start - column, entryEnd(text, entry)];
  let top = start;
  while (top > 0 && text.startsWith(`${" ".repeat(column)}#`, top - 1 - columnAt(text, top - 1))) {
    top -= 1 + columnAt(text, top - 1);
  }
  return { start, end, text: text.slice(start, end), column, above: text.slice(top, start) };
}

function reindented(text: string, shift: number): string {
  return text.replace(/^ *(?=.)/gm, (indent) => " ".repeat(Math.max(0, indent.length + shift)));
}
