// The sentences of a diff, which are the same in a terminal and in a pull request.
import { counted, listed, printable } from "../data/mod.ts";
import type { EnvironmentDiff } from "./compare.ts";
import { ACTIONS, type Change, type Entry } from "./diff.ts";
import type { Hunk } from "./hunks.ts";
import type { Verdict } from "./immutable.ts";

/** Makes the user's text safe to stand in a sentence. */
export type Quote = (text: string) => string;

export function headline({ title, name, previousName, isApplied }: Change, quote: Quote): string {
  const move = previousName === undefined ? "" : `: ${quote(previousName)} → ${quote(name)}`;
  return `${quote(title)}${move}${isApplied ? "" : " (not applied itself)"}`;
}

export function hunkLines(hunks: readonly Hunk[]): string[] {
  return hunks.flatMap(({ field, lines, gaveUp }) => {
    if (gaveUp) return [`@@ ${field} @@ differs in too many places, so the comparison gave up`];
    return field ? [`@@ ${field} @@`, ...lines] : lines;
  }).map(printable);
}

const CONSEQUENCES = {
  added: "Adds",
  renamed: "Renames",
  changed: "Moves a name or checksum in",
  removed: "Removes",
} as const;

/** A line for each sort of consequence that there is. */
export function consequenceLines({ consequences }: Entry, quote: Quote): string[] {
  return Object.entries(CONSEQUENCES).flatMap(([action, verb]) => {
    const titles = consequences.filter((change) => change.action === action).map((
      { title, name, previousName },
    ) => previousName === undefined ? quote(title) : `${quote(title)} to ${quote(name)}`);
    return titles.length > 0 ? `${verb} ${listed(titles)}` : [];
  });
}

/** What applying the changes does, beyond storing them. No heading is without lines. */
export function listEffects(
  changes: readonly Change[],
  quote: Quote,
): { heading: string; lines: string[] }[] {
  const refused = (verdict: Verdict) =>
    changes.filter(({ refusal }) => refusal.verdict === verdict)
      .map(({ title, refusal }) => `${quote(title)}: ${listed(refusal.fields.map(quote))}`);
  const rolling = (verdict: Verdict) =>
    changes.filter(({ rolls }) => rolls === verdict).map(({ title }) => quote(title));
  return [
    { heading: "Cannot be updated in place", lines: refused("yes") },
    { heading: "May be refused", lines: refused("may") },
    { heading: "Will roll", lines: rolling("yes") },
    { heading: "May roll", lines: rolling("may") },
  ].filter(({ lines }) => lines.length > 0);
}

/** How many objects there are with each action. */
export function countActions(diffs: readonly EnvironmentDiff[]): [Change["action"], number][] {
  const byAction = Map.groupBy(diffs.flatMap(({ changes }) => changes), ({ action }) => action);
  return ACTIONS.map((action) => [action, byAction.get(action)?.length ?? 0]);
}

export function tally(diffs: readonly EnvironmentDiff[]): string {
  const counts = countActions(diffs).filter(([, count]) => count > 0);
  const total = counted(counts.reduce((sum, [, count]) => sum + count, 0), "object");
  const where = diffs.length > 1
    ? ` in ${diffs.filter(hasChanges).length} of ${diffs.length} environments`
    : "";
  return `${total}${where}: ${counts.map(([action, count]) => `${count} ${action}`).join(", ")}`;
}

export function hasChanges({ changes }: EnvironmentDiff): boolean {
  return changes.length > 0;
}

/** With an empty line between. */
export function joinParagraphs(paragraphs: readonly (readonly string[])[]): string {
  return `${paragraphs.map((lines) => lines.join("\n")).join("\n\n")}\n`;
}
