// What applying one render in place of another would change.
import { asText, formatPath, getIn, memoized } from "../data/mod.ts";
import type { Item } from "../engine/mod.ts";
import {
  CONFIG_MAP,
  displayName,
  isKind,
  objectId,
  ObjectIndex,
  type Resource,
} from "../kube/mod.ts";
import { isApplied } from "../sources/mod.ts";
import { type Difference, findDifferences } from "./causes.ts";
import { changedPaths, comparedContent } from "./content.ts";
import { diffLines, type Hunk } from "./hunks.ts";
import { ACCEPTED, judgeUpdate, type Refusal, type Verdict } from "./immutable.ts";
import { allChecksums } from "./moves.ts";
import { isRenamed, latest, pairUp, shownName, stableName } from "./pairs.ts";
import { judgeRollout, rolloutsByWorkload } from "./rolling.ts";
import { masked, SecretValues, withoutCiphertext } from "./secrets.ts";

export const ACTIONS = ["added", "changed", "renamed", "removed"] as const;

/** One object that differs. Nothing in it is secret. */
export interface Change {
  readonly action: typeof ACTIONS[number];
  readonly apiVersion: string;
  readonly kind: string;
  readonly namespace: string | undefined;
  readonly name: string;
  readonly previousName: string | undefined;
  /** As people know it: a renamed object goes by its name without the hash. */
  readonly title: string;
  /** False for a source that only precast reads. */
  readonly isApplied: boolean;
  /** Whether it only follows from other changes. It then has no hunks. */
  readonly isFolded: boolean;
  readonly fields: readonly string[];
  /** Its own edits, without moved names and checksums. */
  readonly hunks: readonly Hunk[];
  readonly rolls: Verdict;
  readonly refusal: Refusal;
}

/** A change that stands for itself, with those that follow from it. */
export interface Entry {
  readonly change: Change;
  readonly consequences: readonly Change[];
}

export interface Comparison {
  /** Those with consequences come first. */
  readonly entries: readonly Entry[];
  /** Of all that is applied, folded or not. */
  readonly changes: readonly Change[];
}

/** Each side is all that a render gave. */
export function diffRenders(before: readonly Item[], after: readonly Item[]): Comparison {
  const indexes = { before: new ObjectIndex(before), after: new ObjectIndex(after) };
  const isSource = (item: Item) => !isApplied(item);
  const pairs = [isApplied, isSource].flatMap((test) =>
    pairUp(before.filter(test), after.filter(test))
  );
  const differences = findDifferences(pairs, indexes);
  const applied = differences.filter(({ pair }) => isApplied(latest(pair)));
  if (applied.length === 0) return { entries: [], changes: [] };

  const secrets = new SecretValues([...before, ...after]);
  for (const { pair } of differences) {
    for (const side of ["before", "after"] as const) {
      for (const sum of secretChecksums(pair[side], indexes[side])) secrets.add(sum);
    }
  }
  const rollouts = rolloutsByWorkload(after);
  const describe = memoized((difference: Difference) =>
    describeChange(difference, secrets, rollouts)
  );

  const links = applied.flatMap((effect) => [...effect.causes].map((cause) => ({ cause, effect })));
  const byCause = Map.groupBy(links, ({ cause }) => cause);
  const shown = [
    ...differences.filter((difference) => byCause.has(difference)),
    ...applied.filter((difference) => !difference.isFolded && !byCause.has(difference)),
  ];
  return {
    entries: shown.map((cause) => ({
      change: describe(cause),
      consequences: (byCause.get(cause) ?? []).map(({ effect }) => describe(effect)),
    })),
    changes: applied.map((difference) => describe(difference)),
  };
}

/** Guesses at a password can be tried against a checksum, so that is a secret too. */
function secretChecksums(resource: Resource | undefined, index: ObjectIndex): string[] {
  return (resource ? allChecksums(resource, index) : [])
    .filter(({ inputs }) =>
      inputs.length === 0 || inputs.some((input) => !isKind(input, CONFIG_MAP))
    )
    .flatMap(({ path }) => asText(getIn(resource?.object, path)) ?? []);
}

function describeChange(
  { pair, adjusted, isFolded }: Difference,
  secrets: SecretValues,
  rollouts: ReadonlyMap<string, Resource>,
): Change {
  const { before, after } = pair;
  const resource = latest(pair);
  const current = after && comparedContent(after);
  const action = !before ? "added" : !after ? "removed" : isRenamed(pair) ? "renamed" : "changed";
  const isUpdate = action === "changed" && before && after;
  const refusal = isUpdate ? judgeUpdate(before, after) : ACCEPTED;
  const name = shownName(resource);
  return {
    action,
    apiVersion: withoutCiphertext(resource.apiVersion),
    kind: withoutCiphertext(resource.kind),
    namespace: resource.namespace && withoutCiphertext(resource.namespace),
    name: withoutCiphertext(name),
    previousName: action === "renamed" ? before?.name : undefined,
    title: withoutCiphertext(
      displayName({ ...resource, name: action === "renamed" ? stableName(resource) : name }),
    ),
    isApplied: isApplied(resource),
    isFolded,
    fields: before && after ? changedPaths(comparedContent(before), current).map(formatPath) : [],
    hunks: isFolded ? [] : diffLines(
      adjusted && masked(adjusted, current, "old", secrets),
      current && masked(current, adjusted, "new", secrets),
    ),
    rolls: isUpdate && refusal.verdict !== "yes"
      ? judgeRollout(before, after, rollouts.get(objectId(after)))
      : "no",
    refusal,
  };
}
