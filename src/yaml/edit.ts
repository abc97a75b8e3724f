// Changes a document's text to have a new value, touching only the places whose value differs.
import { InputError } from "../data/error.ts";
import {
  asFields,
  entriesOf,
  equal,
  type Fields,
  filterFields,
  isFields,
  isList,
  own,
  type Value,
} from "../data/value.ts";
import { alignItems } from "./align.ts";
import { readDocument } from "./read.ts";
import {
  applySplices,
  fillGap,
  type NewEntry,
  type Page,
  replaceValue,
  type Splice,
} from "./splice.ts";
import { type Entry, type IsHostKey, mergedFields, type Node, parseTree } from "./tree.ts";
import { isBlock, writeYaml } from "./write.ts";

export interface Edited {
  readonly text: string;
  /** Whether something came or went before an entry that stayed, which has therefore moved. */
  readonly hasShifted: boolean;
}

/** What becomes of one old entry. */
interface Fate {
  readonly entry: Entry;
  /** Its new value, or undefined if it goes. */
  readonly value: Value | undefined;
  /** New entries that come before it. */
  readonly preceded: readonly NewEntry[];
}

interface Plan {
  readonly fates: readonly Fate[];
  readonly appended: readonly NewEntry[];
}

/**
 * Gives the text of a document the value `value`. Unless all that it took was to append lines, the
 * result is read back and compared, so that a flaw in the editing is an error, not a changed value.
 */
export function editYaml(source: string, value: Value, isHostKey?: IsHostKey): Edited {
  const text = source.endsWith("\n") ? source : `${source}\n`;
  const { root } = parseTree(text, isHostKey);
  const { onlyAppends, ...edited } = planEdit(text, root, value);
  if (!onlyAppends && !readsAs(edited.text, value, isHostKey)) {
    throw new InputError(
      "cannot edit this YAML without changing its meaning; write it in a plainer style",
    );
  }
  return edited;
}

/** Whether `text` is a document with this value. */
export function readsAs(text: string, value: Value, isHostKey?: IsHostKey): boolean {
  try {
    return equal(readDocument(text, isHostKey).value, value);
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

function planEdit(text: string, root: Node, rootValue: Value): Edited & { onlyAppends: boolean } {
  const page: Page = {
    text,
    isJson: root.style === "flow" && text[root.entries[0]?.start ?? 0] === '"',
  };
  const splices: Splice[] = [];
  // An alias of a node that changes or goes is written out, so that it keeps the value it had.
  const disturbed = new Set<Node>();
  const hasAliases = text.includes("*");
  let hasShifted = false;

  function disturbAll(node: Node | undefined): void {
    if (!node || !hasAliases) return;
    disturbed.add(node);
    for (const entry of node.entries) [entry.keyNode, entry.node].forEach(disturbAll);
  }

  /** Gives `node` the new value by editing inside it, if that can be done. */
  function update(node: Node, value: Value): boolean {
    const isSame = equal(node.value, value);
    if (isSame && disturbed.size === 0) return true;
    if (node.entries.length === 0) return isSame && !(node.target && disturbed.has(node.target));
    const plan = isSame ? unchanged(node) : planFor(node, value);
    if (!plan) return false;
    if (!isSame && hasAliases) disturbed.add(node);

    let previous: Entry | undefined;
    let removed: Entry[] = [];
    const fill = (added: readonly NewEntry[], next?: Entry) => {
      if (added.length + removed.length === 0) return;
      splices.push(...fillGap(page, node, { previous, removed, added, next }));
      hasShifted ||= next !== undefined && (added.length > 0 || node.kind === "list");
    };
    for (const { entry, value, preceded } of plan.fates) {
      if (value === undefined) {
        [entry.keyNode, entry.node].forEach(disturbAll);
        removed.push(entry);
        continue;
      }
      fill(preceded, entry);
      if (!update(entry.node, value)) {
        disturbAll(entry.node);
        splices.push(...replaceValue(page, node, entry, value));
      }
      [previous, removed] = [entry, []];
    }
    fill(plan.appended);
    return true;
  }

  const isUpdated = update(root, rootValue);
  if (!isUpdated) return { text: writeYaml(rootValue), hasShifted, onlyAppends: false };
  const onlyAppends = !hasAliases && !hasShifted && !text.includes("<<") &&
    splices.every(({ start, end }) => start === end && text[start - 1] === "\n");
  return { text: applySplices(text, splices), hasShifted, onlyAppends };
}

function unchanged({ entries }: Node): Plan {
  return {
    fates: entries.map((entry) => ({ entry, value: entry.node.value, preceded: [] })),
    appended: [],
  };
}

function planFor(node: Node, value: Value): Plan | undefined {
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
  let pending: NewEntry[] = [];
  after.forEach((value, i) => {
    const origin = origins[i];
    if (origin === undefined) return pending.push({ value });
    survivors.set(origin, { value, preceded: pending });
    return pending = [];
  });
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
  for (const [key, value] of entriesOf(after)) {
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
    const keepsText = value !== undefined && !(isLast && isChanged(key));
    return {
      entry,
      value: keepsText ? entry.node.value : value,
      preceded: isLast ? precedents.get(key) ?? [] : [],
    };
  });
  return { fates: fates.reverse(), appended: pending };
}
