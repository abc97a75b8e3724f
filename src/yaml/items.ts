// Reads a document that has an `items` list, so that each item keeps the text it was written in.
import {
  asFields,
  asList,
  InputError,
  isList,
  LIMITS,
  TOO_MUCH_INPUT,
  type Value,
} from "../data/mod.ts";
import { readsAs } from "./edit.ts";
import { type Diagnostic, YamlError } from "./error.ts";
import type { Entry, Reading } from "./node.ts";
import { countLines, readDocument, readSpan, readTree } from "./read.ts";
import { columnAt } from "./splice.ts";
import type { IsHostKey } from "./tree.ts";

/** A value with the text that it was read from. */
export interface Fragment {
  readonly value: Value;
  /** Undefined if the value has no text that stands alone, as with an alias into another item. */
  readonly text: string | undefined;
  /** Whether `text` is a list of this one item, dash and all, rather than the value itself. */
  readonly hasDash: boolean;
}

export interface Listing extends Omit<Reading, "value"> {
  /** The whole document. */
  readonly value: Value;
  readonly items: readonly Fragment[];
  /** The text before the first item and after the last, if the items are slices. */
  readonly frame?: readonly [head: string, tail: string];
}

/** The document, its list, and an item. */
const ITEM_DEPTH = 3;
const STAND_IN = "items: here\n";

/** Cuts a block list apart by its dashes. The items' texts are slices of `text`, all of one indent. */
export function sliceItems(text: string, isHostKey?: IsHostKey): Listing | undefined {
  const opening = /(?<=^|\n)items: *\n(?=(?: *(?:#[^\n]*)?\n)*( *)-[ \n])/.exec(text);
  if (!opening || !text.endsWith("\n")) return undefined;
  const first = opening.index + opening[0].length;
  const boundary = new RegExp(`\\n(?:${opening[1]}-[ \\n]|(?=[^\\s#]|$)(?!-[ \\n]))`, "g");

  const items: Fragment[] = [];
  const warnings: Diagnostic[] = [];
  let growth = 0;
  // A cut inside a scalar or bracket leaves a piece that does not parse, so wrong cuts are found out.
  const read = (start: number, end: number): Value => {
    const reading = readSpan(text, start, end, isHostKey);
    growth += reading.growth;
    if (reading.warnings.length > 0) {
      const linesBefore = countLines(text.slice(0, start));
      warnings.push(
        ...reading.warnings.map((diagnostic) => ({
          ...diagnostic,
          line: diagnostic.line + linesBefore,
        })),
      );
    }
    return reading.value;
  };

  try {
    let start = first;
    boundary.lastIndex = first - 1;
    boundary.test(text);
    for (let isLast = false; !isLast;) {
      boundary.lastIndex--;
      const { 0: found = "", index = text.length } = boundary.exec(text) ?? {};
      const entry = read(start, index + 1);
      if (!isList(entry) || entry.length !== 1) return undefined;
      items.push({ value: entry[0] ?? null, text: text.slice(start, index + 1), hasDash: true });
      checkItemCount(items);
      if (text.length + growth > LIMITS.inputBytes) throw new InputError(TOO_MUCH_INPUT);
      start = index + 1;
      isLast = found.length <= 1;
    }
    // Each side is read with a stand-in for the list, which shows that the list is a key of the root.
    const around = [text.slice(0, opening.index) + STAND_IN, STAND_IN + text.slice(start)]
      .map((part) => readDocument(part, isHostKey));
    const [before, after] = around.map(({ value }) => asFields(value));
    if (around.some(({ warnings }) => warnings.length > 0) || after?.items !== "here") {
      return undefined;
    }
    growth += around.reduce((sum, part) => sum + part.growth, 0);
    const value = { ...before, ...after, items: items.map((item) => item.value) };
    return { value, items, warnings, growth, frame: [text.slice(0, first), text.slice(start)] };
  } catch (error) {
    if (error instanceof YamlError) return undefined;
    throw error;
  }
}

/** Parses the document whole. Each item's text is a document of its own, moved to the margin. */
export function parseItems(text: string, isHostKey?: IsHostKey): Listing {
  const { root, warnings, growth } = readTree(text, isHostKey, ITEM_DEPTH);
  const list = root.entries.findLast(({ key }) => key === "items")?.node;
  const values = asList(asFields(root.value).items);
  checkItemCount(values);
  const items = values.map((value, i): Fragment => {
    const [entry, next] = [list?.entries[i], list?.entries[i + 1]];
    const own = entry &&
      (list?.style === "block" ? blockItem(text, entry, next) : flowItem(text, entry));
    return { value, text: own && readsAs(own, value, isHostKey) ? own : undefined, hasDash: false };
  });
  return { value: root.value, items, warnings, growth };
}

export function checkItemCount(items: readonly unknown[]): void {
  if (items.length > LIMITS.items) {
    throw new InputError(`the list has over ${LIMITS.items} items, which is the limit`);
  }
}

function flowItem(text: string, { node }: Entry): string {
  return `${text.slice(node.start, node.end)}\n`;
}

function blockItem(text: string, { start, node }: Entry, next: Entry | undefined): string {
  const end = next
    ? next.start - columnAt(text, next.start)
    : text.indexOf("\n", node.end) + 1 || text.length;
  const margin = columnAt(text, node.entries[0]?.start ?? node.start);
  const lines = " ".repeat(columnAt(text, start) + 1) + text.slice(start + 1, end);
  return lines.replace(new RegExp(`(?<=^|\\n) {1,${Math.max(1, margin)}}`, "g"), "");
}

/** Makes a document's text an item of a block list whose dashes stand after `indent`. */
export function asListItem(text: string, indent: string): string {
  return `${indent}- ${text.replace(/\n(?!\n|$)/g, `\n${indent}  `)}`;
}
