// A diff in words, for a terminal or for a pull request.
import { styleText } from "node:util";
import { counted, listed, printable } from "../data/mod.ts";
import { ACTIONS, type Change } from "./diff.ts";
import type { Hunk } from "./hunks.ts";
import type { Reason } from "./renames.ts";

/** Makes the user's text safe to stand in a sentence. */
type Quote = (text: string) => string;

const SIGNS = { added: "+", changed: "~", renamed: "~", removed: "-" };

type Style = "bold" | "green" | "red" | "cyan";

/** By the first character of a line. */
const COLOURS: Readonly<Record<string, Style>> = { "+": "green", "-": "red", "@": "cyan" };

/** Empty if there are no changes. */
export function writeText(changes: readonly Change[], isColoured: boolean): string {
  if (changes.length === 0) return "";
  const paint = (style: Style | undefined, line: string) =>
    isColoured && style ? styleText(style, line, { validateStream: false }) : line;
  const paragraphs = [
    ...changes.map((change) => [
      paint("bold", `${SIGNS[change.action]} ${headline(change, printable)}`),
      ...toLines(change.hunks).map((line) => `    ${paint(COLOURS[line.charAt(0)], line)}`),
    ]),
    ...listEffects(changes, printable).map(([heading, entries]) => [
      paint("bold", `${heading}:`),
      ...entries.map((entry) => `  ${entry}`),
    ]),
    [tally(changes)],
  ];
  return joined(paragraphs);
}

/** All of the user's text is in code spans and blocks, where nothing is markup or a mention. */
export function writeMarkdown(changes: readonly Change[]): string {
  if (changes.length === 0) return "**No changes.**\n";
  const paragraphs = [
    [`**${tally(changes)}**`],
    ...listEffects(changes, codeSpan).flatMap(([heading, entries]) => [
      [`#### ${heading}`],
      entries.map((entry) => `- ${entry}`),
    ]),
    ...ACTIONS.flatMap((action) => {
      const heading = `#### ${action.charAt(0).toUpperCase()}${action.slice(1)}`;
      const entries = changes.filter((change) => change.action === action).flatMap(markdownEntry);
      return entries.length > 0 ? [[heading], ...entries] : [];
    }),
  ];
  return joined(paragraphs);
}

function markdownEntry(change: Change): string[][] {
  const lines = toLines(change.hunks);
  const fence = fenceFor(lines.join("\n"), 3);
  const block = lines.length > 0 ? [[`${fence}diff`, ...lines, fence]] : [];
  const isWhole = change.action === "added" || change.action === "removed";
  const summary = `<details><summary>${counted(lines.length, "line")}</summary>`;
  return [[headline(change, codeSpan)], ...isWhole ? [[summary], ...block, ["</details>"]] : block];
}

function joined(paragraphs: readonly (readonly string[])[]): string {
  return `${paragraphs.map((lines) => lines.join("\n")).join("\n\n")}\n`;
}

function headline({ title, rename }: Change, quote: Quote): string {
  if (!rename) return quote(title);
  const because = rename.reasons.map((reason) => wordsFor(reason, quote)).join(" and ");
  const move = `${quote(title)}: ${quote(rename.from)} → ${quote(rename.to)}`;
  return because ? `${move}, because ${because}` : move;
}

function wordsFor({ subject, fields, through }: Reason, quote: Quote): string {
  const who = subject === undefined ? "it" : quote(subject);
  if (fields.length === 0) return `${who} has a new name`;
  return `${who} changed (${listed(fields.map(quote))})${through ? ` via ${quote(through)}` : ""}`;
}

function listEffects(changes: readonly Change[], quote: Quote): [string, string[]][] {
  const effects: [string, string[]][] = [
    [
      "Cannot be updated in place",
      changes.flatMap(({ title, immutable = [] }) =>
        immutable.length > 0 ? `${quote(title)}: ${listed(immutable.map(quote))}` : []
      ),
    ],
    ["Will roll", changes.filter(({ willRoll }) => willRoll).map(({ title }) => quote(title))],
  ];
  return effects.filter(([, entries]) => entries.length > 0);
}

function tally(changes: readonly Change[]): string {
  const counts = ACTIONS.flatMap((action) => {
    const { length } = changes.filter((change) => change.action === action);
    return length > 0 ? `${length} ${action}` : [];
  });
  return `${counted(changes.length, "object")}: ${counts.join(", ")}`;
}

function toLines(hunks: readonly Hunk[]): string[] {
  return hunks.flatMap(({ field, lines }) => field ? [`@@ ${field} @@`, ...lines] : lines)
    .map(printable);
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
