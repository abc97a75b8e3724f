// What applying one render in place of another would change.
import {
  asText,
  changedPaths,
  equal,
  type Fields,
  formatPath,
  getIn,
  memoized,
} from "../data/mod.ts";
import type { Item } from "../engine/mod.ts";
import { CONFIG_MAP, isKind, objectId, ObjectIndex, type Resource } from "../kube/mod.ts";
import { isApplied } from "../sources/mod.ts";
import type { Verdict } from "./effects/immutable.ts";
import { findReaders, type Reader } from "./effects/readers/mod.ts";
import { ACCEPTED, judgeUpdate, type Refusal } from "./effects/refusal.ts";
import { judgeRollout, rolloutsByWorkload } from "./effects/rolling.ts";
import { type Difference, findDifferences } from "./objects/causes.ts";
import { comparedContent } from "./objects/content.ts";
import { allChecksums } from "./objects/moves.ts";
import { isRenamed, latest, pairUp, shownName, stableName } from "./objects/pairs.ts";
import { masked, SecretValues } from "./objects/secrets.ts";

export const ACTIONS = ["added", "changed", "renamed", "removed"] as const;

export type Identity = Reader["source"];

/** One object that differs. Nothing in it is secret. */
export interface Change extends Identity {
  readonly action: typeof ACTIONS[number];
  readonly previousName: string | undefined;
  /** As people know it: a renamed object goes by its name without the hash. */
  readonly stableName: string;
  /** The file that it is written in, or the directory that it was built from. None if it is generated. */
  readonly file: string | undefined;
  /** False for a source that only precast reads. */
  readonly isApplied: boolean;
  /** Whether it only follows from other changes. It then has no content. */
  readonly isFolded: boolean;
  readonly fields: readonly string[];
  /** Its content in each version. The old has the moved names and checksums put in. */
  readonly before: Fields | undefined;
  readonly after: Fields | undefined;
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
  /** The workloads that read a changed key of a ConfigMap or a Secret. */
  readonly readers: readonly Reader[];
}

/** Each side is all that a render gave. `secrets` are hidden, and their checksums are added to them. */
export function diffRenders(
  before: readonly Item[],
  after: readonly Item[],
  secrets = new SecretValues([...before, ...after]),
  defaultNamespace?: string,
): Comparison {
  const indexes = { before: new ObjectIndex(before), after: new ObjectIndex(after) };
  const isSource = (item: Item) => !isApplied(item);
  const pairs = [isApplied, isSource].flatMap((test) =>
    pairUp(before.filter(test), after.filter(test))
  );
  const differences = findDifferences(pairs, indexes);
  const applied = differences.filter(({ pair }) => isApplied(latest(pair)));
  if (applied.length === 0) return { entries: [], changes: [], readers: [] };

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
    readers: findReaders(before, after, defaultNamespace).map((reader) => ({
      ...reader,
      ...identify(reader, secrets),
      source: identify(reader.source, secrets),
      keys: reader.keys.map((key) => secrets.hide(key)),
    })),
  };
}

/** SOPS encrypts names too unless it is told not to, and a name may repeat a secret. */
function identify(
  { apiVersion, kind, namespace, name }: Identity,
  secrets: SecretValues,
): Identity {
  return {
    apiVersion: secrets.hide(apiVersion),
    kind: secrets.hide(kind),
    namespace: namespace && secrets.hide(namespace),
    name: secrets.hide(name),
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
  const mask = (old: Fields | undefined) => [
    old && masked(old, current, "old", secrets),
    current && masked(current, old, "new", secrets),
  ];
  const written = before && comparedContent(before);
  const [old, now] = mask(written);
  const [shownBefore, shownAfter] = isFolded
    ? []
    : equal(adjusted, written)
    ? [old, now]
    : mask(adjusted);
  return {
    action,
    ...identify({ ...resource, name }, secrets),
    previousName: action === "renamed" ? secrets.hide(before?.name ?? "") : undefined,
    stableName: secrets.hide(action === "renamed" ? stableName(resource) : name),
    file: resource.original && resource.file,
    isApplied: isApplied(resource),
    isFolded,
    fields: old && now ? changedPaths(old, now).map(formatPath) : [],
    before: shownBefore,
    after: shownAfter,
    rolls: isUpdate && refusal.verdict !== "yes"
      ? judgeRollout(before, after, rollouts.get(objectId(after)))
      : "no",
    refusal: { ...refusal, fields: refusal.fields.map((field) => secrets.hide(field)) },
  };
}
