// Changes a document's text to have a new value, touching only the places whose value differs.
import { equal, InputError, orElse, type Value } from "../data/mod.ts";
import { withMovedComments } from "./comments.ts";
import type { Entry, Node } from "./node.ts";
import { planFor, unchanged } from "./plan.ts";
import { readDocument, readTree } from "./read.ts";
import {
  applySplices,
  fillGap,
  type NewEntry,
  type Page,
  replaceValue,
  type Splice,
} from "./splice.ts";
import type { IsHostKey } from "./tree.ts";
import { writeYaml } from "./write.ts";

export interface Edited {
  readonly text: string;
  /** Whether something came or went before an entry that stayed, which has therefore moved. */
  readonly hasShifted: boolean;
}

/**
 * Edits the text of a document so that it holds `value`. Unless all that it took was to append lines, the
 * result is read back and compared, so that a flaw in the editing is an error, not a changed value.
 */
export function editYaml(source: string, value: Value, isHostKey?: IsHostKey): Edited {
  const text = source.endsWith("\n") ? source : `${source}\n`;
  const { root } = readTree(text, isHostKey);
  const { onlyAppends, ...edited } = planEdit(text, root, value);
  if (!onlyAppends && !readsAs(edited.text, value, isHostKey)) {
    throw new InputError(
      "cannot edit this YAML without changing its meaning; write it in a plainer style",
    );
  }
  if (onlyAppends || !text.includes("#")) return edited;
  try {
    const moved = withMovedComments(text, edited.text, (item, value) => editYaml(item, value).text);
    if (moved === edited.text || !readsAs(moved, value, isHostKey)) return edited;
    return { text: moved, hasShifted: true };
  } catch (error) {
    // An item with an alias in it cannot be read on its own.
    if (error instanceof InputError) return edited;
    throw error;
  }
}

/** Whether `text` is a document with this value. */
export function readsAs(text: string, value: Value, isHostKey?: IsHostKey): boolean {
  return orElse(() => equal(readDocument(text, isHostKey).value, value), () => false);
}

function planEdit(text: string, root: Node, rootValue: Value): Edited & { onlyAppends: boolean } {
  const page: Page = {
    text,
    isJson: root.style === "flow" && text[root.entries[0]?.start ?? 0] === '"',
  };
  const splices: Splice[] = [];
  // An alias of a node that changes or goes is written out, so that it keeps the value it had.
  const disturbed = new Set<Node>();
  const hasAliases = text.includes("&") && text.includes("*");
  let hasShifted = false;

  function disturbAll(node: Node | undefined): void {
    if (!node || !hasAliases) return;
    disturbed.add(node);
    for (const entry of node.entries) [entry.keyNode, entry.node].forEach(disturbAll);
  }

  /** Sets `node` to the new value by editing inside it, if that can be done. */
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
