// A diff for a pull request. All of the user's text is in code spans and blocks, where nothing is
// markup or a mention.
import { counted, printable } from "../data/mod.ts";
import type { EnvironmentDiff } from "./compare.ts";
import type { Entry } from "./diff.ts";
import {
  consequenceLines,
  hasChanges,
  headline,
  hunkLines,
  joinParagraphs,
  listEffects,
  tally,
} from "./wording.ts";

/** The count of objects and the note on what was cut always fit in this. */
export const LEAST_MARKDOWN_BYTES = 300;

/** How much of a diff is shown. */
interface Room {
  /** For the lines of one object. */
  readonly blockBytes: number;
  /** For each list: of environments, of one's objects, and of those that roll or are refused. */
  readonly items: number;
}

/** Below this a block says too little, and it is better to show fewer of them. */
const USEFUL_BLOCK_BYTES = 600;

/** To fit in `maxBytes`, it cuts the longest blocks first, and then the ends of the longest lists. */
export function writeMarkdown(diffs: readonly EnvironmentDiff[], maxBytes = Infinity): string {
  if (!diffs.some(hasChanges)) return "**No changes.**\n";
  const write = (room: Room) => writeWithin(diffs, room, maxBytes);
  const whole = write({ blockBytes: Infinity, items: Infinity });
  if (byteLength(whole) <= maxBytes) return whole;

  const largestFitting = (least: number, roomFor: (amount: number) => Room) => {
    let fitting: string | undefined;
    for (let [low, high] = [least, maxBytes]; low <= high;) {
      const middle = Math.floor((low + high) / 2);
      const text = write(roomFor(middle));
      if (byteLength(text) > maxBytes) high = middle - 1;
      else [fitting, low] = [text, middle + 1];
    }
    return fitting;
  };
  return largestFitting(USEFUL_BLOCK_BYTES, (blockBytes) => ({ blockBytes, items: Infinity })) ??
    largestFitting(1, (items) => ({ blockBytes: USEFUL_BLOCK_BYTES, items })) ??
    largestFitting(0, (blockBytes) => ({ blockBytes, items: 1 })) ??
    write({ blockBytes: 0, items: 0 });
}

function writeWithin(diffs: readonly EnvironmentDiff[], room: Room, maxBytes: number): string {
  const changed = diffs.filter(hasChanges);
  let [objectsShown, linesCut, effectsCut] = [0, 0, 0];
  const sections = changed.slice(0, room.items).flatMap(({ path, entries, changes }) => [
    ...diffs.length > 1 ? [[`### ${codeSpan(path)}`]] : [],
    ...entries.slice(0, room.items).map((entry) => {
      const lines = hunkLines(entry.change.hunks);
      const kept = firstLines(lines, room.blockBytes);
      objectsShown++;
      linesCut += lines.length - kept.length;
      return writeEntry(entry, kept, lines.length);
    }),
    ...listEffects(changes, codeSpan).flatMap(({ heading, lines }) => {
      const rest = Math.max(0, lines.length - room.items);
      effectsCut += rest;
      const kept = [...lines.slice(0, room.items), ...rest > 0 ? [`and ${rest} more`] : []];
      return [[`#### ${heading}`], kept.map((line) => `- ${line}`)];
    }),
  ]);

  const objects = changed.reduce((sum, { entries }) => sum + entries.length, 0);
  const counts = [
    [changed.length - room.items, "environment"],
    [objects - objectsShown, "object"],
    [linesCut + effectsCut, "line"],
  ] as const;
  const cut = counts.flatMap(([count, noun]) => count > 0 ? counted(count, noun) : []);
  const note = `_Cut to fit ${maxBytes} bytes, and left out: ${cut.join(", ")}. ` +
    "Run `precast diff` without `--max-size` to see all._";
  return joinParagraphs([[`**${tally(diffs)}**`], ...sections, ...cut.length > 0 ? [[note]] : []]);
}

/** `lines` are the first of `total`. A whole object is long and seldom read, so it starts closed. */
function writeEntry(entry: Entry, lines: readonly string[], total: number): string[] {
  const { action } = entry.change;
  const fence = fenceFor(lines.join("\n"), 3);
  const rest = total > lines.length ? [`… ${counted(total - lines.length, "line")} cut`] : [];
  const block = total > 0 ? [`${fence}diff`, ...lines, ...rest, fence] : [];
  const summary = `<details><summary>${counted(total, "line")}</summary>`;
  return [
    `${action.charAt(0).toUpperCase()}${action.slice(1)} ${headline(entry.change, codeSpan)}`,
    ...action === "added" || action === "removed"
      ? [summary, "", ...block, "</details>", ...entry.consequences.length > 0 ? [""] : []]
      : block,
    ...consequenceLines(entry, codeSpan).map((line) => `- ${line}`),
  ];
}

function firstLines(lines: readonly string[], bytes: number): readonly string[] {
  let used = 0;
  const end = lines.findIndex((line) => (used += byteLength(line) + 1) > bytes);
  return end < 0 ? lines : lines.slice(0, end);
}

const encoder = new TextEncoder();

function byteLength(text: string): number {
  return encoder.encode(text).length;
}

function codeSpan(text: string): string {
  const fence = fenceFor(text, 1);
  const padding = /^`|`$|^$/.test(text) ? " " : "";
  return `${fence}${padding}${printable(text)}${padding}${fence}`;
}

/** More backticks than `text` has in a row. */
function fenceFor(text: string, least: number): string {
  const runs = text.match(/`+/g) ?? [];
  return "`".repeat(runs.reduce((most, { length }) => Math.max(most, length + 1), least));
}
