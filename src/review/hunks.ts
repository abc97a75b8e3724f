// The lines in which two objects differ.
import { structuredPatch } from "diff";
import {
  formatPath,
  isFields,
  isList,
  type Path,
  presentEntries,
  type Value,
} from "../data/mod.ts";
import { compareUtf8 } from "../go/mod.ts";
import { isBlock, writeFlow, writeScalar } from "../yaml/mod.ts";

export interface Hunk {
  /** The field of its first changed line. Empty for a whole object. */
  readonly field: string;
  /** Each starts with `-`, `+` or a space. */
  readonly lines: readonly string[];
}

/** The search for the shortest diff is quadratic in its length, so past this it is given up. */
const MOST_EDITS = 2000;

export function diffLines(before: Value | undefined, after: Value | undefined): Hunk[] {
  const [olds, news] = [toLines(before), toLines(after)];
  const options = { context: 3, maxEditLength: MOST_EDITS };
  const patch = before === undefined || after === undefined
    ? undefined
    : structuredPatch("", "", joined(olds), joined(news), "", "", options);
  if (!patch) {
    const lines = [...olds.map(({ text }) => `-${text}`), ...news.map(({ text }) => `+${text}`)];
    return [{ field: "", lines }];
  }
  return patch.hunks.map(({ lines, oldStart, newStart }) => {
    const lead = lines.findIndex((line) => !line.startsWith(" "));
    const first = lines[lead]?.startsWith("-")
      ? olds[oldStart - 1 + lead]
      : news[newStart - 1 + lead];
    return { field: formatPath(first?.path ?? []), lines };
  });
}

interface Line {
  readonly text: string;
  readonly path: Path;
}

function joined(lines: readonly Line[]): string {
  return lines.map(({ text }) => `${text}\n`).join("");
}

/**
 * YAML for the eye alone. Keys are sorted, and text of several lines always keeps its lines, even
 * where real YAML would have to quote it all on one.
 */
function toLines(value: Value | undefined, path: Path = [], indent = ""): Line[] {
  const inner = `${indent}  `;
  const members = isList(value)
    ? [...value.entries()]
    : presentEntries(isFields(value) ? value : {}).sort(([a], [b]) => compareUtf8(a, b));

  return members.flatMap(([step, child]: readonly [string | number, Value]): Line[] => {
    const at = [...path, step];
    const head = typeof step === "number" ? `${indent}-` : `${indent}${writeScalar(step)}:`;
    if (!isBlock(child)) {
      return leafLines(child).map((text, i) => (
        { text: i === 0 ? `${head} ${text}` : inner + text, path: at }
      ));
    }
    if (typeof step === "string") {
      return [{ text: head, path: at }, ...toLines(child, at, isList(child) ? indent : inner)];
    }
    return toLines(child, at, inner).map((line, i) =>
      i === 0 ? { ...line, text: head + line.text.slice(head.length) } : line
    );
  });
}

function leafLines(value: Value): string[] {
  if (typeof value === "object") return [writeFlow(value)];
  if (typeof value !== "string" || !value.includes("\n")) return [writeScalar(value)];
  const lines = value.split("\n");
  return value.endsWith("\n") ? ["|", ...lines.slice(0, -1)] : ["|-", ...lines];
}
