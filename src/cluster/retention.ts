// Which snapshots and copies prune keeps, and why. State and time go in, and decisions come out.
import { SOURCE } from "../engine/mod.ts";
import {
  isTarget,
  isTemplate,
  LOCAL_SOURCE,
  recordedUsers,
  usageFinder,
} from "../functions/snapshot/core/mod.ts";
import { formatDuration } from "../go/mod.ts";
import type { Scope } from "../io/kubernetes/mod.ts";
import { annotationText, displayName, groupKind, WORKFLOW_TEMPLATE } from "../kube/mod.ts";
import type { Inventory } from "./inventory.ts";
import { isSharedCopy, type Referrer, type TargetLookUp } from "./referrers.ts";

export interface Policy {
  readonly scope: Scope;
  /** How many of each source's newest stay, used or not. */
  readonly keep: number;
  readonly minAgeMs: number;
  /** In milliseconds since 1970. */
  readonly now: number;
  /** After a first look, the UIDs of what it found unused. Nothing else goes. */
  readonly planned?: ReadonlySet<string>;
}

export interface Decision {
  readonly object: Referrer;
  /** Why it stays. With no reason, it goes. */
  readonly reason: string | undefined;
}

/** A decision on each snapshot and copy in scope. Those to go come last, in the order to delete them. */
export function decide(inventory: Inventory, policy: Policy): Decision[] {
  const { objects } = inventory;
  const candidates = new Set(
    objects.filter(({ sourceName, namespace }) =>
      sourceName !== undefined && (policy.scope === undefined || namespace === policy.scope)
    ),
  );
  const meantBy = usageFinder(objects.filter(isTarget));
  const reasons = reasonsToKeep(inventory, candidates, meantBy, policy);

  const kept = [...candidates].filter((object) => reasons.has(object));
  const unused = [...candidates].filter((object) => !reasons.has(object));
  const snapshots = callersFirst(
    unused.filter(isTemplate),
    ({ targets }) => targets.flatMap(meantBy),
  );
  const copies = unused.filter((object) => !isTemplate(object));
  return [...kept, ...snapshots, ...copies].map((object) => ({
    object,
    reason: reasons.get(object),
  }));
}

function reasonsToKeep(
  inventory: Inventory,
  candidates: ReadonlySet<Referrer>,
  meantBy: TargetLookUp,
  policy: Policy,
): Map<Referrer, string> {
  const { objects } = inventory;
  const byUid = new Map(objects.map((object) => [object.uid, object]));
  const dependents = new Map<string, Referrer[]>();
  for (const object of candidates) {
    for (const { uid } of object.owners) dependents.getOrInsert(uid, []).push(object);
  }

  const reasons = new Map<Referrer, string>();
  const keepWhatIsNamed = (user: Referrer) => {
    for (const target of user.targets) {
      const holder = target.annotation
        ? `${target.annotation} on ${displayName(user)}`
        : displayName(user);
      for (const named of meantBy(target)) reasons.getOrInsert(named, `named by ${holder}`);
    }
  };
  for (const object of objects) if (!candidates.has(object)) keepWhatIsNamed(object);
  const doubts = reasonsToDoubt([...candidates].filter(isSharedCopy), meantBy, inventory);
  for (const [object, reason] of [...doubts, ...ownReasons(candidates, byUid, policy)]) {
    reasons.getOrInsert(object, reason);
  }
  const keepWhatIsNeeded = () => {
    // This loop also visits what it adds.
    for (const kept of reasons.keys()) {
      keepWhatIsNamed(kept);
      for (const owned of dependents.get(kept.uid) ?? []) {
        reasons.getOrInsert(owned, `owned by ${displayName(kept)}`);
      }
      // Kubernetes would delete it along with its owner.
      for (const owner of kept.owners.flatMap(({ uid }) => byUid.get(uid) ?? [])) {
        reasons.getOrInsert(owner, `owns ${displayName(kept)}, which is kept`);
      }
    }
  };
  keepWhatIsNeeded();
  // Last, so that an object with a better reason shows that one.
  for (const object of candidates) {
    if (policy.planned?.has(object.uid) === false) {
      reasons.getOrInsert(object, "unused only since the first look");
    }
  }
  keepWhatIsNeeded();
  return reasons;
}

/** The copies whose users may be of a kind that could not be listed. */
function* reasonsToDoubt(
  copies: readonly Referrer[],
  meantBy: TargetLookUp,
  { objects, forbidden, hasBlindSpots }: Inventory,
): Generator<[Referrer, string]> {
  const unseen = new Set(forbidden.map(({ kind }) => groupKind(kind)));
  // A Pod that names one copy does not tell which copy its unseen owner names by now.
  const workloads = objects.filter((object) => object.owners.length === 0 && !isTarget(object));
  const inUse = new Set(workloads.flatMap(({ targets }) => targets.flatMap(meantBy)));
  const bySource = Map.groupBy(copies, ({ namespace, sourceName }) => `${namespace}/${sourceName}`);
  for (const versions of bySource.values()) {
    const isInUse = versions.some((copy) => inUse.has(copy));
    for (const copy of versions) {
      const users = recordedUsers(copy);
      const kind = users.find((kind) => unseen.has(kind));
      if (kind) yield [copy, `may be used by a ${kind}, which you may not list`];
      // A local-config source is not in the cluster, so it cannot say which copy is current.
      const isUntraced = users.length === 0 && annotationText(copy, LOCAL_SOURCE) === "true";
      if (isUntraced && !isInUse && hasBlindSpots) {
        yield [copy, "may be used by a kind that could not be listed"];
      }
    }
  }
}

/** The reasons that need no one to name the object. */
function* ownReasons(
  candidates: ReadonlySet<Referrer>,
  byUid: ReadonlyMap<string, Referrer>,
  { keep, minAgeMs, now }: Policy,
): Generator<[Referrer, string]> {
  // Each template's copies of a ConfigMap are a series of their own, and so are the workloads'.
  const series = Map.groupBy(
    candidates,
    (object) =>
      [
        object.kind,
        object.namespace,
        object.sourceName,
        isTemplate(object) || annotationText(object, SOURCE),
      ].join(),
  );
  const newest = keep === 1 ? "the newest" : `among the ${keep} newest`;
  for (const versions of series.values()) {
    for (const object of versions.sort(newestFirst).slice(0, keep)) {
      yield [object, `${newest} of ${object.sourceName}`];
    }
  }
  const minAge = formatDuration(BigInt(Math.round(minAgeMs * 1e6)));
  for (const object of candidates) {
    if (minAgeMs > 0 && !(now - object.createdAt >= minAgeMs)) {
      yield [object, `younger than ${minAge}`];
    }
    // All templates have been listed, so only an owner of another kind can exist unlisted.
    const owner = object.owners.find(({ uid, kind }) => {
      const seen = byUid.get(uid);
      return seen ? !candidates.has(seen) : kind !== WORKFLOW_TEMPLATE.kind;
    });
    if (owner) yield [object, `owned by ${owner.kind} ${owner.name}`];
  }
}

/** Creation times are whole seconds. Within one, the order of the last writes decides. */
export function newestFirst(a: Referrer, b: Referrer): number {
  return b.createdAt - a.createdAt || Number(b.resourceVersion) - Number(a.resourceVersion) || 0;
}

/** So a prune that is cut short leaves no snapshot without its libraries. Cycles go last. */
function callersFirst(
  snapshots: readonly Referrer[],
  calledBy: (snapshot: Referrer) => Referrer[],
): Referrer[] {
  const callers = new Map(snapshots.map((snapshot) => [snapshot, new Set<Referrer>()]));
  for (const caller of snapshots) {
    for (const called of calledBy(caller)) if (called !== caller) callers.get(called)?.add(caller);
  }
  const ordered = new Set(snapshots.filter((snapshot) => callers.get(snapshot)?.size === 0));
  for (const caller of ordered) {
    for (const called of calledBy(caller)) {
      const others = callers.get(called);
      if (others?.delete(caller) && others.size === 0) ordered.add(called);
    }
  }
  return [...ordered.union(new Set(snapshots))];
}
