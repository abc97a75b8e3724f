// A diff for a terminal.
import { styleText } from "node:util";
import { printable } from "../data/mod.ts";
import type { EnvironmentDiff } from "./compare.ts";
import {
  consequenceLines,
  hasChanges,
  headline,
  hunkLines,
  joinParagraphs,
  listEffects,
  tally,
} from "./wording.ts";

const SIGNS = { added: "+", changed: "~", renamed: "~", removed: "-" };

type Style = "bold" | "green" | "red" | "cyan";

/** By the first character of a line. */
const COLOURS: Readonly<Record<string, Style>> = { "+": "green", "-": "red", "@": "cyan" };

/** Empty if there are no changes. */
export function writeText(diffs: readonly EnvironmentDiff[], isColoured: boolean): string {
  if (!diffs.some(hasChanges)) return "";
  const paint = (style: Style | undefined, line: string) =>
    isColoured && style ? styleText(style, line, { validateStream: false }) : line;
  const paragraphs = diffs.filter(hasChanges).flatMap(({ path, entries, changes }) => [
    ...diffs.length > 1 ? [[paint("bold", `=== ${printable(path)} ===`)]] : [],
    ...entries.map((entry) => [
      paint("bold", `${SIGNS[entry.change.action]} ${headline(entry.change, printable)}`),
      ...hunkLines(entry.change.hunks).map((line) => `    ${paint(COLOURS[line.charAt(0)], line)}`),
      ...consequenceLines(entry, printable).map((line) => `  ${line}`),
    ]),
    ...listEffects(changes, printable).map(({ heading, lines }) => [
      paint("bold", `${heading}:`),
      ...lines.map((line) => `  ${line}`),
    ]),
  ]);
  return joinParagraphs([...paragraphs, [tally(diffs)]]);
}
