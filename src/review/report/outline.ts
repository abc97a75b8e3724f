// The parts and sentences of a report, which are the same in a terminal and in a pull request.
import { counted, listed, printable } from "../../data/mod.ts";
import { displayName } from "../../kube/mod.ts";
import { ACTIONS, type Change } from "../diff.ts";
import { type Environment, hasChanges, type Review } from "../review.ts";
import { type EditGroup, groupEdits, type Target } from "./edits.ts";
import { listEffects, type Section } from "./effects.ts";
import type { Hunk } from "./hunks.ts";
import { describeObjects, type Placed, type Quote } from "./places.ts";

/** Edits, with the objects that they were made to. */
export interface Block {
  readonly action: Change["action"];
  readonly headline: string;
  /** The lines of a diff. They are printable, and not quoted. */
  readonly lines: readonly string[];
  readonly consequences: readonly string[];
}

/** In the order in which it is printed. */
export interface Outline {
  readonly summary: string;
  readonly sections: readonly Section[];
  readonly blocks: readonly Block[];
  readonly notes: readonly string[];
}

export function outline(review: Review, quote: Quote): Outline {
  const { environments, failures } = review;
  const isAlone = environments.length + failures.length === 1;
  const placeOf = ({ path }: Environment, file?: string) =>
    isAlone && (file ?? path) === path ? undefined : file ?? path;
  const place = ({ change, environment }: Target): Placed => (
    { ...change, name: change.stableName, place: placeOf(environment, change.file) }
  );
  const unexpanded = [...new Set(environments.flatMap(({ unexpanded }) => unexpanded))];
  return {
    summary: summarize(review),
    sections: listEffects(review, placeOf, quote),
    blocks: groupEdits(environments).map((group) => toBlock(group, place, quote)),
    notes: unexpanded.length > 0
      ? [`Compared as written, and not expanded: ${unexpanded.join(", ")}.`]
      : [],
  };
}

/** How many objects there are with each action. */
export function countActions({ environments }: Review): [Change["action"], number][] {
  const changes = environments.flatMap(({ changes }) => changes);
  const byAction = Map.groupBy(changes, ({ action }) => action);
  return ACTIONS.map((action) => [action, byAction.get(action)?.length ?? 0]);
}

function summarize(review: Review): string {
  const { environments, failures, unread } = review;
  const counts = countActions(review).filter(([, count]) => count > 0);
  const total = counts.reduce((sum, [, count]) => sum + count, 0);
  const all = environments.length + failures.length;
  const where = all > 1
    ? ` in ${environments.filter(hasChanges).length} of ${all} environments`
    : "";
  const actions = counts.map(([action, count]) =>
    action === "renamed" ? counted(count, "new version") : `${count} ${action}`
  );
  return [
    ...total > 0 ? [`${counted(total, "object")}${where}: ${actions.join(", ")}`] : [],
    ...failures.length > 0 ? [`${counted(failures.length, "source")} not compared`] : [],
    ...unread.length > 0 ? [`${counted(unread.length, "changed file")} not read`] : [],
  ].join("; ");
}

function toBlock(
  { targets, hunks, consequences, model }: EditGroup,
  place: (target: Target) => Placed,
  quote: Quote,
): Block {
  const changes = targets.map(({ change }) => change);
  const [first] = changes;
  const only = changes.length === 1 ? first : undefined;
  const isDefinition = first?.kind === "CustomResourceDefinition" && hunks[0]?.field === "";
  const remarks = [
    only?.previousName &&
    `new version ${quote(only.name)}, in place of ${quote(only.previousName)}`,
    changes.every(({ isApplied }) => !isApplied) && "not applied itself",
    model && `like ${describeObjects([place(model)], quote)}, but for these lines`,
  ].filter(Boolean);
  return {
    action: first && first.action !== "renamed" ? first.action : "changed",
    headline: describeObjects(targets.map(place), quote) +
      (remarks.length > 0 ? ` (${remarks.join("; ")})` : ""),
    lines: isDefinition ? withoutSchema(hunkLines(hunks)) : hunkLines(hunks),
    consequences: consequenceLines(consequences, quote),
  };
}

/** A whole definition may have thousands of lines of schema, which a program has written. */
function withoutSchema(lines: readonly string[]): string[] {
  let isInside = false;
  return lines.flatMap((line) => {
    if (isInside && /^. {6}/.test(line)) return [];
    isInside = /^. {4}schema:$/.test(line);
    return isInside ? `${line} (left out here; JSON has it)` : line;
  });
}

function hunkLines(hunks: readonly Hunk[]): string[] {
  return hunks.flatMap(({ field, lines, gaveUp }) => {
    if (gaveUp) return [`@@ ${field} @@ differs in too many places, so the comparison gave up`];
    return field ? [`@@ ${field} @@`, ...lines] : lines;
  }).map(printable);
}

const CONSEQUENCES = {
  added: "Adds",
  renamed: "Makes a new version of",
  changed: "Updates a reference or checksum in",
  removed: "Removes",
} as const;

/** A line for each sort of consequence that there is. */
function consequenceLines(consequences: readonly Change[], quote: Quote): string[] {
  return Object.entries(CONSEQUENCES).flatMap(([action, verb]) => {
    const titles = consequences.filter((change) => change.action === action).map((change) => {
      const title = quote(displayName({ ...change, name: change.stableName }));
      return change.previousName === undefined ? title : `${title} (${quote(change.name)})`;
    });
    return titles.length > 0 ? `${verb} ${listed([...new Set(titles)])}` : [];
  });
}

/** With an empty line between. */
export function joinParagraphs(paragraphs: readonly (readonly string[])[]): string {
  return `${paragraphs.map((lines) => lines.join("\n")).join("\n\n")}\n`;
}
