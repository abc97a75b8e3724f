// A report for a pull request. All of the user's text is in code spans and blocks, where nothing is
// markup or a mention.
import { counted, printable } from "../../data/mod.ts";
import { hasDifferences, type Review } from "../review.ts";
import { type Block, joinParagraphs, type Outline, outline } from "./outline.ts";

/** The summary and the note on what was cut always fit in this. */
export const LEAST_MARKDOWN_BYTES = 300;

/** How much of a diff is shown. */
interface Room {
  /** For the lines of one block. */
  readonly blockBytes: number;
  /** For the list of blocks, and for each section. */
  readonly items: number;
}

/** Below this a block says too little, and it is better to show fewer of them. */
const USEFUL_BLOCK_BYTES = 600;

/** To fit in `maxBytes`, it cuts the longest blocks first, and then the ends of the longest lists. */
export function writeMarkdown(review: Review, maxBytes = Infinity): string {
  if (!hasDifferences(review)) return "**No changes.**\n";
  const parts = outline(review, codeSpan);
  const write = (room: Room) => writeWithin(parts, room, maxBytes);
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

function writeWithin(
  { summary, sections, blocks, notes }: Outline,
  { items, blockBytes }: Room,
  maxBytes: number,
): string {
  let linesCut = 0;
  const lists = sections.flatMap(({ heading, lines }) => {
    const rest = Math.max(0, lines.length - items);
    linesCut += rest;
    const kept = [...lines.slice(0, items), ...rest > 0 ? [`and ${rest} more`] : []];
    return items > 0 ? [[`#### ${heading}`], kept.map((line) => `- ${line}`)] : [];
  });
  const diffs = blocks.slice(0, items).map((block) => {
    const kept = firstLines(block.lines, blockBytes);
    linesCut += block.lines.length - kept.length;
    return writeBlock(block, kept);
  });

  const counts = [[blocks.length - items, "change"], [linesCut, "line"]] as const;
  const cut = counts.flatMap(([count, noun]) => count > 0 ? counted(count, noun) : []);
  const cutNote = `Cut to fit ${maxBytes} bytes, and left out: ${cut.join(", ")}. ` +
    "Run `precast diff` without `--max-size` to see all.";
  return joinParagraphs([
    [`**${summary}**`],
    ...lists,
    ...lists.length > 0 && diffs.length > 0 ? [["#### Changes"]] : [],
    ...diffs,
    ...[...items > 0 ? notes : [], ...cut.length > 0 ? [cutNote] : []].map((note) => [`_${note}_`]),
  ]);
}

/** `kept` are the first of its lines. A whole object is long and seldom read, so it starts closed. */
function writeBlock(
  { action, headline, lines, consequences }: Block,
  kept: readonly string[],
): string[] {
  const fence = fenceFor(kept.join("\n"), 3);
  const cut = lines.length - kept.length;
  const rest = cut > 0 ? [`… ${counted(cut, "line")} cut`] : [];
  const block = lines.length > 0 ? [`${fence}diff`, ...kept, ...rest, fence] : [];
  const summary = `<details><summary>${counted(lines.length, "line")}</summary>`;
  return [
    `${action.charAt(0).toUpperCase()}${action.slice(1)} ${headline}`,
    ...action === "added" || action === "removed"
      ? [summary, "", ...block, "</details>", ...consequences.length > 0 ? [""] : []]
      : block,
    ...consequences.map((line) => `- ${line}`),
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
