// The lines in which two objects differ.
import { diffArrays } from "diff";
import {
  changedPaths,
  type Fields,
  formatPath,
  getIn,
  isFields,
  isList,
  type Path,
  presentEntries,
  type Value,
} from "../../data/mod.ts";
import { compareUtf8 } from "../../go/mod.ts";
import { isBlock, writeFlow, writeScalar } from "../../yaml/mod.ts";

export interface Hunk {
  /** The field of its first changed line. Empty for a whole object. */
  readonly field: string;
  /** Each starts with `-`, `+` or a space. */
  readonly lines: readonly string[];
  /** Whether the field was too costly to compare. There are then no lines. */
  readonly gaveUp: boolean;
}

const CONTEXT = 3;

/** The search for the shortest diff is quadratic in its length, so past this it is given up. */
const MOST_EDITS = 3000;

export function diffLines(before: Fields | undefined, after: Fields | undefined): Hunk[] {
  if (!before || !after) {
    const lines = toLines(before ?? after).map(({ text }) => (before ? "-" : "+") + text);
    return [{ field: "", lines, gaveUp: false }];
  }
  // One text that cannot be compared must not hide the changes in other fields.
  return findHunks(toLines(before), toLines(after)) ??
    changedPaths(before, after).flatMap((path) => diffField(before, after, path));
}

/** Compares one field, with none of the lines around it. */
export function diffField(
  before: Fields | undefined,
  after: Fields | undefined,
  path: Path,
): Hunk[] {
  const key = path.at(-1) ?? "";
  const [olds = [], news = []] = [before, after].map((object) => {
    const value = getIn(object, path);
    const holder = typeof key === "number" ? [value ?? null] : { [key]: value };
    return toLines(holder).map(({ text }) => ({ text, path }));
  });
  return findHunks(olds, news) ?? [{ field: formatPath(path), lines: [], gaveUp: true }];
}

interface Line {
  readonly text: string;
  readonly path: Path;
}

interface SignedLine extends Line {
  readonly sign: "-" | "+" | " ";
}

function findHunks(olds: readonly Line[], news: readonly Line[]): Hunk[] | undefined {
  const lines = align(olds, news);
  if (!lines) return undefined;
  const spans: { first: Line; start: number; end: number }[] = [];
  for (const [i, line] of lines.entries()) {
    if (line.sign === " ") continue;
    const [start, end] = [Math.max(0, i - CONTEXT), i + 1 + CONTEXT];
    const last = spans.at(-1);
    if (last && start <= last.end) last.end = end;
    else spans.push({ first: line, start, end });
  }
  return spans.map(({ first, start, end }) => ({
    field: formatPath(first.path),
    lines: lines.slice(start, end).map(({ sign, text }) => sign + text),
    gaveUp: false,
  }));
}

/** Both versions as one list. Undefined if that takes too long to find. */
function align(olds: readonly Line[], news: readonly Line[]): SignedLine[] | undefined {
  // A line that only one side has is plainly an edit. Leaving those out makes most searches trivial.
  const [oldShared, newShared] = [alsoIn(olds, news), alsoIn(news, olds)];
  const texts = (lines: readonly Line[]) => lines.map(({ text }) => text);
  const parts = diffArrays(texts(oldShared), texts(newShared), { maxEditLength: MOST_EDITS });
  if (!parts) return undefined;

  const kept = new Set<Line | undefined>();
  let [i, j] = [0, 0];
  for (const { added, removed, count } of parts) {
    for (let k = 0; k < count && !added && !removed; k++) {
      kept.add(oldShared[i + k]).add(newShared[j + k]);
    }
    if (!added) i += count;
    if (!removed) j += count;
  }

  const lines: SignedLine[] = [];
  for ([i, j] = [0, 0];;) {
    const [old, current] = [olds[i], news[j]];
    const sign = old && !kept.has(old) ? "-" : current && !kept.has(current) ? "+" : " ";
    const line = sign === "+" ? current : old;
    if (!line) return lines;
    lines.push({ ...line, sign });
    if (sign !== "+") i++;
    if (sign !== "-") j++;
  }
}

function alsoIn(lines: readonly Line[], others: readonly Line[]): Line[] {
  const texts = new Set(others.map(({ text }) => text));
  return lines.filter(({ text }) => texts.has(text));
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
