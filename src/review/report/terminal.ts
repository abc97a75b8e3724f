// A report for a terminal.
import { styleText } from "node:util";
import { printable } from "../../data/mod.ts";
import { hasDifferences, type Review } from "../review.ts";
import { joinParagraphs, outline } from "./outline.ts";

const SIGNS = { added: "+", changed: "~", renamed: "~", removed: "-" };

type Style = "bold" | "green" | "red" | "cyan";

/** By the first character of a line. */
const COLOURS: Readonly<Record<string, Style>> = { "+": "green", "-": "red", "@": "cyan" };

/** Empty if nothing differs. */
export function writeText(review: Review, isColoured: boolean): string {
  if (!hasDifferences(review)) return "";
  const paint = (style: Style | undefined, line: string) =>
    isColoured && style ? styleText(style, line, { validateStream: false }) : line;
  const { summary, sections, blocks, notes } = outline(review, printable);
  return joinParagraphs([
    [paint("bold", summary)],
    ...sections.map(({ heading, lines }) => [
      paint("bold", `${heading}:`),
      ...lines.map((line) => `  ${line}`),
    ]),
    ...blocks.map(({ action, headline, lines, consequences }) => [
      paint("bold", `${SIGNS[action]} ${headline}`),
      ...lines.map((line) => `    ${paint(COLOURS[line.charAt(0)], line)}`),
      ...consequences.map((line) => `  ${line}`),
    ]),
    ...notes.map((note) => [note]),
  ]);
}
