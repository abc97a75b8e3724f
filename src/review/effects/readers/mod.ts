// What a change of a ConfigMap or a Secret does to each workload that reads it.
import { equal } from "../../../data/mod.ts";
import type { Item } from "../../../engine/mod.ts";
import { compareUtf8 } from "../../../go/mod.ts";
import { isApplied } from "../../../sources/mod.ts";
import {
  type Access,
  ConfigIndex,
  findConfigReads,
  isConfigMaker,
  type Kind,
  objectId,
  reloaderRule,
  workloadKind,
} from "../../../kube/mod.ts";
import { pairUp, shownName } from "../../objects/pairs.ts";
import { isDeclaredWorkload, rolloutsByWorkload } from "../rolling.ts";
import { changeFinder, configName, type Indexes, OTHER_KEYS, type ReadChange } from "./changes.ts";
import { CURE_FOR_BROKEN, cureForStale } from "./cures.ts";
import { judgeRenewal, type Renewal, type Versions } from "./renewal.ts";

/** The worst comes first. */
const EFFECTS = ["broken", "stale", "refreshed", "next-run", "restarted", "rolls"] as const;

export type Effect = typeof EFFECTS[number];

interface Identity extends Kind {
  readonly namespace: string | undefined;
  readonly name: string;
}

/** A workload, with those changed keys of one object that have one effect on it. It holds no value. */
export interface Reader extends Identity {
  /** The ConfigMap or the Secret, also where the manifests hold only what that is made from. */
  readonly source: Identity;
  /** Empty if the manifests do not name them. */
  readonly keys: readonly string[];
  readonly effect: Effect;
  /** For `stale` and `broken`: what to do, in one line that holds no text of the user's. */
  readonly cure: string | undefined;
}

/** Returns whether the change does not reach the workload, or stops it from starting. */
export function isFailing({ effect }: Reader): boolean {
  return effect === "stale" || effect === "broken";
}

/** Each side is all that a render gave. Returns the worst effects first. */
export function findReaders(
  before: readonly Item[],
  after: readonly Item[],
  defaultNamespace?: string,
): Reader[] {
  const [old, current] = [before.filter(isApplied), after.filter(isApplied)];
  const [oldMakers, makers] = [old.filter(isConfigMaker), current.filter(isConfigMaker)];
  const isUnchanged = pairUp(oldMakers, makers)
    .every((pair) => equal(pair.before?.object, pair.after?.object));
  if (isUnchanged) return [];

  const indexes = {
    before: new ConfigIndex(oldMakers, defaultNamespace),
    after: new ConfigIndex(makers, defaultNamespace),
  };
  const rollouts = rolloutsByWorkload(current);
  const isWorkload = (item: Item) =>
    workloadKind(item) || isDeclaredWorkload(item) || rollouts.has(objectId(item));
  return pairUp(old.filter(isWorkload), current.filter(isWorkload))
    .flatMap(({ before, after }) =>
      after
        ? describeReaders({ before, after, rollout: rollouts.get(objectId(after)) }, indexes)
        : []
    )
    .sort((a, b) => EFFECTS.indexOf(a.effect) - EFFECTS.indexOf(b.effect));
}

function describeReaders(versions: Versions, indexes: Indexes): Reader[] {
  const { before, after: workload } = versions;
  const findChanges = changeFinder(indexes, workload, before);
  const reads = findConfigReads(
    workload,
    (kind) =>
      [indexes.before, indexes.after].flatMap((each) => each.names(kind, workload.namespace)),
  );
  const changes = reads.flatMap(findChanges).filter(({ read, config }) =>
    read.access !== "api" || !["ignored", "excluded"].includes(reloaderRule(workload, config) ?? "")
  );
  if (changes.length === 0) return [];
  const renewal = judgeRenewal(versions, reads, findChanges);

  return [...Map.groupBy(changes, ({ config }) => config)].flatMap(([config, ofConfig]) => {
    const keys = new Set(ofConfig.flatMap(({ changed, lost }) => [...changed, ...lost]));
    const byEffect = Map.groupBy(keys, (key) => judgeKey(key, ofConfig, renewal));
    return [...byEffect].flatMap(([effect, keys]): Reader | [] => {
      if (!effect) return [];
      const cures = { broken: CURE_FOR_BROKEN, stale: cureForStale(versions, config) };
      return {
        ...identify(workload, shownName(workload)),
        source: identify(config, configName(config)),
        keys: keys.filter((key) => key !== OTHER_KEYS).sort(compareUtf8),
        effect,
        cure: effect === "broken" || effect === "stale" ? cures[effect] : undefined,
      };
    });
  });
}

function identify({ apiVersion, kind, namespace }: Identity, name: string): Identity {
  return { apiVersion, kind, namespace, name };
}

/** The ways of reading that take a value only once. A team lists one for Reloader for that reason. */
const READ_ONCE: readonly Access[] = ["variable", "subPath", "driver", "api"];

/** `changes` are those of one object. Returns undefined if no pod is concerned. */
function judgeKey(
  key: string,
  changes: readonly ReadChange[],
  renewal: Renewal,
): Effect | undefined {
  if (changes.some(({ lost }) => lost.includes(key))) return "broken";
  if (renewal !== "kept") return renewal === "none" ? undefined : renewal;
  if (changes.some(({ supplied }) => supplied.includes(key))) return undefined;
  const accesses = changes.filter(({ changed }) => changed.includes(key))
    .map(({ read }) => read.access);
  if (accesses.some((access) => READ_ONCE.includes(access))) return "stale";
  if (accesses.includes("file")) {
    return changes.some(({ isDetached }) => isDetached) ? "stale" : "refreshed";
  }
  return accesses.includes("init") ? "stale" : undefined;
}
