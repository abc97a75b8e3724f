// Where in the text an entry comes or goes, or a value is replaced, and with which characters.
import { equal, isList, type Value } from "../data/mod.ts";
import type { Entry, Node } from "./node.ts";
import { isBlock, writeBlock, writeFlow, writeFlowPair, writeJson, writeScalar } from "./write.ts";

/** Replaces a span of the text. */
export interface Splice {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** The text being edited. In JSON, all that is added must be JSON too. */
export interface Page {
  readonly text: string;
  readonly isJson: boolean;
}

/** An entry to add: a pair, or with no key an item. */
export interface NewEntry {
  readonly key?: string;
  readonly value: Value;
}

/** Splices at one place take effect in the order given. */
export function applySplices(text: string, splices: readonly Splice[]): string {
  const sorted = splices.toSorted((a, b) => a.start - b.start);
  // Unlike `join`, this copies no characters, so items share the text that was added to them all.
  let result = text.slice(0, sorted[0]?.start);
  let done = 0;
  for (const [i, splice] of sorted.entries()) {
    done = Math.max(done, splice.end);
    const kept = text.slice(done, sorted[i + 1]?.start);
    result += splice.text + afterSplice(text, splice, kept);
  }
  return result;
}

/** Go lets a `#` or a tab follow a quote or a bracket, but not always a plain word or a dash. */
function afterSplice(text: string, splice: Splice, kept: string): string {
  const last = splice.text.at(-1) ?? text.charAt(splice.start - 1);
  if (kept[0] === "#") return /\S/.test(last) ? ` ${kept}` : kept;
  const [blanks = ""] = /^[ \t\n]*/.exec(kept) ?? [];
  // A document in brackets, such as JSON, may have tabs anywhere.
  const hasBadTab = blanks.includes("\t") && (last === "-" || blanks.includes("\n")) &&
    !/^\s*\{/.test(text);
  return hasBadTab ? blanks.replaceAll("\t", " ") + kept.slice(blanks.length) : kept;
}

/** Sets the entry of `parent` to another value. */
export function replaceValue(page: Page, parent: Node, entry: Entry, value: Value): Splice[] {
  const { text } = page;
  const { node, afterIndicator } = entry;
  const { start, end } = node;
  const words = replaceWords(text, node, value);
  if (words) return words;
  if (parent.style !== "block") {
    const colon = parent.kind === "map" && afterIndicator === undefined
      ? ": "
      : start === end
      ? " "
      : "";
    return [{
      start,
      end,
      text: colon + (keepQuotes(text, node, value, writeFlow) ?? inBrackets(page, value)),
    }];
  }

  const indent = " ".repeat(columnAt(text, entry.start));
  if (afterIndicator === undefined) {
    return [{ start: end, end, text: `\n${indent}: ${writeFlow(value)}` }];
  }
  if (!isBlock(value)) {
    const line = keepQuotes(text, node, value, writeScalar) ??
      (typeof value === "object" ? writeFlow(value) : writeScalar(value));
    const staysPut = node.style !== "block" && start < end;
    return [
      staysPut ? { start, end, text: line } : { start: afterIndicator, end, text: ` ${line}` },
    ];
  }
  // kpt would move the comment of a `{}` that becomes a block to the next key.
  if (commentAfterBrackets(text, node)) return [{ start, end, text: writeFlow(value) }];
  // The new lines go below the old value's line, so that a comment on that line stays where it is.
  const below = lineEnd(text, end);
  const inner = parent.kind === "map" && isList(value) ? indent : `${indent}  `;
  return [
    { start: afterIndicator, end, text: "" },
    { start: below, end: below, text: writeBlock(value, inner, "quoted") },
  ];
}

/** The comment that ends the line of a list or a map in brackets, with its line break. */
function commentAfterBrackets(text: string, { kind, style, end }: Node): string | undefined {
  if (kind === "scalar" || style !== "flow") return undefined;
  return /^[ \t]+(#[^\n]*\n)/.exec(text.slice(end, lineEnd(text, end)))?.[1];
}

const WORD = /\w[\w.-]*/g;

/** A block or a quoted text in which only some words change, such as a name in a patch, keeps its layout. */
function replaceWords(text: string, old: Node, value: Value): Splice[] | undefined {
  if (typeof value !== "string" || typeof old.value !== "string") return undefined;
  const layout = old.value.replace(WORD, "w");
  if (layout === "w" || layout !== value.replace(WORD, "w")) return undefined;
  const written = text.slice(old.start, old.end);
  const opening = /^([|>].*|["'])/.exec(written)?.[0];
  if (opening === undefined) return undefined;
  const body = written.slice(opening.length);
  const places = [...(opening === '"' ? body.replace(/\\[^]/g, "  ") : body).matchAll(WORD)];
  if (!equal(places.map(([word]) => word), old.value.match(WORD) ?? [])) return undefined;
  const words = value.match(WORD) ?? [];
  return places.map(({ 0: word, index }, i) => {
    const start = old.start + opening.length + index;
    return { start, end: start + word.length, text: words[i] ?? word };
  });
}

/**
 * A string that replaces a quoted one is quoted in the same way. Quotes that `write` gives the old
 * value anyway are no sign of a style: an earlier edit may have put them there.
 */
function keepQuotes(
  text: string,
  old: Node,
  value: Value,
  write: (value: string) => string,
): string | undefined {
  if (typeof value !== "string" || typeof old.value !== "string") return undefined;
  const quote = text[old.start];
  if (quote === "'" && /^[ -~]*$/.test(value)) return `'${value.replaceAll("'", "''")}'`;
  return quote === '"' && !write(old.value).startsWith('"') ? writeJson(value) : undefined;
}

function inBrackets({ isJson }: Page, value: Value): string {
  return isJson ? writeJson(value) : writeFlow(value);
}

/** The entries between two that stay: old ones that go, and new ones that come. */
export interface Gap {
  readonly previous: Entry | undefined;
  readonly removed: readonly Entry[];
  readonly added: readonly NewEntry[];
  readonly next: Entry | undefined;
}

/** Fills a gap of a list or map that has, and will have, at least one entry. */
export function fillGap(page: Page, parent: Node, gap: Gap): Splice[] {
  return parent.style === "block" ? fillBlockGap(page.text, gap) : [fillFlowGap(page, gap)];
}

function fillFlowGap(page: Page, { previous, removed, added, next }: Gap): Splice {
  const texts = added.map(({ key, value }) => {
    if (key === undefined) return inBrackets(page, value);
    return page.isJson ? `${writeJson(key)}: ${writeJson(value)}` : writeFlowPair(key, value);
  });
  const removedEnd = removed.at(-1)?.node.end;
  if (previous) {
    // Without the blank after its colon, `{a: }` would have the key "a:".
    const { end } = previous.node;
    const start = /^:\s/.test(page.text.slice(end - 1, end + 1)) ? end + 1 : end;
    return { start, end: removedEnd ?? start, text: texts.map((text) => `, ${text}`).join("") };
  }
  const start = (removed[0] ?? next)?.start ?? 0;
  if (next) return { start, end: next.start, text: texts.map((text) => `${text}, `).join("") };
  return { start, end: removedEnd ?? start, text: texts.join(", ") };
}

function fillBlockGap(text: string, { previous, removed, added, next }: Gap): Splice[] {
  const first = previous ?? removed[0] ?? next;
  if (!first) return [];
  const indent = " ".repeat(columnAt(text, first.start));
  const lines = added.reduce((lines, entry) => lines + writeEntry(entry, indent), "");
  const removals = removed.map((entry) => {
    // It may have been the user's `{}`, which goes with the last thing that was put in it.
    const comment = entry.key !== undefined && commentAfterBrackets(text, entry.node);
    const span = { start: entry.start - indent.length, end: entryEnd(text, entry) };
    return { ...span, text: comment ? indent + comment : "" };
  });
  if (previous) {
    const at = entryEnd(text, previous);
    const insertion = { start: at, end: at, text: lines };
    if (!endsInBlockScalar(previous.node)) return [insertion, ...removals];
    // Blank lines left behind would become part of a `|+` text above them.
    const blanks = (end: number) => /^(?: *\n)*/.exec(text.slice(end))?.[0].length ?? 0;
    return [insertion, ...removals.map((span) => ({ ...span, end: span.end + blanks(span.end) }))];
  }

  // The first entry may share its line with its parent's dash, so that line's indent has to stay.
  const start = first.start - indent.length;
  const end = removals.at(-1)?.end ?? start;
  const between = removals.map((removal, i) =>
    text.slice(removals[i - 1]?.end ?? start, removal.start) + removal.text
  );
  const beforeNext = next ? text.slice(end, next.start - indent.length) + indent : "";
  const rest = lines + between.join("") + beforeNext;
  const stop = next?.start ?? end;
  if (text.slice(start, first.start) === indent) return [{ start, end: stop, text: rest }];
  const afterDash = rest.startsWith(indent) ? rest.slice(indent.length) : `\n${rest}`;
  return [{ start: first.start, end: stop, text: afterDash }];
}

/** Thousands of workloads get one and the same sidecar. Values never change, so nor do their lines. */
const lastWritten = new WeakMap<object, { key?: string; indent: string; lines: string }>();

function writeEntry({ key, value }: NewEntry, indent: string): string {
  const write = () => writeBlock(key === undefined ? [value] : { [key]: value }, indent, "quoted");
  if (!isBlock(value)) return write();
  const last = lastWritten.get(value);
  if (last && last.key === key && last.indent === indent) return last.lines;
  const lines = write();
  lastWritten.set(value, { key, indent, lines });
  return lines;
}

function endsInBlockScalar({ kind, style, entries }: Node): boolean {
  const last = entries.at(-1);
  return last ? endsInBlockScalar(last.node) : kind === "scalar" && style === "block";
}

const COMMENT_LINE = /(?: *\n)*( *)#[^\n]*\n/y;

/** Just past the last line of a block entry, counting the comments that are indented under it. */
export function entryEnd(text: string, entry: Entry): number {
  const column = columnAt(text, entry.start);
  let end = COMMENT_LINE.lastIndex = lineEnd(text, entry.node.end);
  while ((COMMENT_LINE.exec(text)?.[1]?.length ?? 0) > column) end = COMMENT_LINE.lastIndex;
  return end;
}

function lineEnd(text: string, at: number): number {
  return text.indexOf("\n", at) + 1;
}

export function columnAt(text: string, at: number): number {
  return at === 0 ? 0 : at - text.lastIndexOf("\n", at - 1) - 1;
}
