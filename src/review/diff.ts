// What applying one render in place of another would change.
import { equal, type Fields, formatPath } from "../data/mod.ts";
import type { Item } from "../engine/mod.ts";
import { getOriginal } from "../functions/mod.ts";
import { isApplied } from "../hosts/mod.ts";
import { displayName } from "../kube/mod.ts";
import { comparedContent, masked } from "./content.ts";
import { immutableChanges, willRoll } from "./effects.ts";
import { diffLines, type Hunk } from "./hunks.ts";
import { latest, type Pair, pairUp, shownName } from "./pairs.ts";
import { explainRenames, type Reason, type Rename } from "./renames.ts";

export const ACTIONS = ["added", "changed", "renamed", "removed"] as const;

/** One object that differs. Nothing in it is secret. */
export interface Change {
  readonly action: typeof ACTIONS[number];
  /** A renamed object goes by its source's name. */
  readonly title: string;
  readonly hunks: readonly Hunk[];
  readonly rename?: {
    readonly from: string;
    readonly to: string;
    readonly reasons: readonly Reason[];
  };
  readonly willRoll?: boolean;
  /** The changed fields that an update cannot change. */
  readonly immutable?: readonly string[];
}

/** Each side is all that a render gave. The changes come in the new side's order. */
export function diffRenders(before: readonly Item[], after: readonly Item[]): Change[] {
  const pairs = pairUp(before.filter(isApplied), after.filter(isApplied));
  const renames = explainRenames(
    pairs.flatMap(({ before, after }) =>
      before && after && before.name !== after.name ? { before, after } : []
    ),
    { before, after },
  );
  const changes = pairs.flatMap((pair) => describeChange(pair, renames.get(latest(pair))) ?? []);
  return withoutRepeatedHunks(changes);
}

function describeChange(pair: Pair, rename: Rename | undefined): Change | undefined {
  const { before, after } = pair;
  const [old, current] = [
    rename?.adjusted ?? (before && comparedContent(before)),
    after && comparedContent(after),
  ];
  if (!rename && equal(old, current)) return undefined;

  const hunks = maskedHunks(old, current);
  const title = displayName({ ...latest(pair), name: shownName(latest(pair)) });
  if (!before || !after) return { action: before ? "removed" : "added", title, hunks };
  if (rename) {
    return {
      action: "renamed",
      title: displayName({ ...after, name: getOriginal(after).name }),
      hunks,
      rename: { from: before.name, to: after.name, reasons: rename.reasons },
    };
  }
  return {
    action: "changed",
    title,
    hunks,
    willRoll: willRoll(before, after),
    // An object with no name is made anew each time.
    immutable: after.name ? immutableChanges(before, after).map(formatPath) : [],
  };
}

function maskedHunks(old: Fields | undefined, current: Fields | undefined): Hunk[] {
  return diffLines(old && masked(old, current, "old"), current && masked(current, old, "new"));
}

/** A snapshot repeats its source, so the lines that the source's change shows are not shown again. */
function withoutRepeatedHunks(changes: readonly Change[]): Change[] {
  const edits = ({ lines }: Hunk) => lines.filter((line) => !line.startsWith(" "));
  const shown = new Map(
    changes.filter(({ action }) => action === "changed")
      .map(({ title, hunks }) => [title, new Set(hunks.flatMap(edits))]),
  );
  return changes.map((change) => {
    const seen = change.rename && shown.get(change.title);
    if (!seen) return change;
    const hunks = change.hunks.filter((hunk) => !edits(hunk).every((line) => seen.has(line)));
    return { ...change, hunks };
  });
}
