// Which snapshots and copies prune keeps, and why. State and time go in, and verdicts come out.
import { formatDuration } from "../go/duration.ts";
import { SOURCE } from "../krm/marks.ts";
import { titleOf } from "../krm/resource.ts";
import { noteOf } from "../snapshot/annotations.ts";
import { isTarget, isTemplate, TEMPLATE } from "../snapshot/kinds.ts";
import { usageFinder } from "../snapshot/usage.ts";
import type { Scope } from "./api.ts";
import type { Claim, Claimant } from "./claims.ts";

export interface Policy {
  readonly scope: Scope;
  /** How many of each source's newest stay, used or not. */
  readonly keep: number;
  readonly minAgeMs: number;
  /** In milliseconds since 1970. */
  readonly now: number;
}

export interface Verdict {
  readonly object: Claimant;
  /** Why it stays. With no reason, it goes. */
  readonly reason: string | undefined;
}

/** A verdict on each snapshot and copy in scope. Those to go come last, in the order to delete them. */
export function judge(objects: readonly Claimant[], policy: Policy): Verdict[] {
  const candidates = new Set(
    objects.filter(({ frozenFrom, namespace }) =>
      frozenFrom !== undefined && (policy.scope === undefined || namespace === policy.scope)
    ),
  );
  const meantBy = usageFinder(objects.filter(isTarget));
  const reasons = reasonsToKeep(objects, candidates, meantBy, policy);

  const kept = [...candidates].filter((object) => reasons.has(object));
  const unused = [...candidates].filter((object) => !reasons.has(object));
  const snapshots = callersFirst(
    unused.filter(isTemplate),
    ({ claims }) => claims.flatMap(meantBy),
  );
  const copies = unused.filter((object) => !isTemplate(object));
  return [...kept, ...snapshots, ...copies].map((object) => ({
    object,
    reason: reasons.get(object),
  }));
}

function reasonsToKeep(
  objects: readonly Claimant[],
  candidates: ReadonlySet<Claimant>,
  meantBy: (claim: Claim) => readonly Claimant[],
  policy: Policy,
): Map<Claimant, string> {
  const byUid = new Map(objects.map((object) => [object.uid, object]));
  const dependents = new Map<string, Claimant[]>();
  for (const object of candidates) {
    for (const { uid } of object.owners) dependents.getOrInsert(uid, []).push(object);
  }

  const reasons = new Map<Claimant, string>();
  const keepWhatIsNamed = (user: Claimant) => {
    for (const claim of user.claims) {
      const holder = claim.annotation ? `${claim.annotation} on ${titleOf(user)}` : titleOf(user);
      for (const named of meantBy(claim)) reasons.getOrInsert(named, `named by ${holder}`);
    }
  };
  for (const object of objects) if (!candidates.has(object)) keepWhatIsNamed(object);
  for (const [object, reason] of ownReasons(candidates, byUid, policy)) {
    reasons.getOrInsert(object, reason);
  }
  // This loop also visits what it adds.
  for (const kept of reasons.keys()) {
    keepWhatIsNamed(kept);
    for (const owned of dependents.get(kept.uid) ?? []) {
      reasons.getOrInsert(owned, `owned by ${titleOf(kept)}`);
    }
    // Kubernetes would delete it along with its owner.
    for (const owner of kept.owners.flatMap(({ uid }) => byUid.get(uid) ?? [])) {
      reasons.getOrInsert(owner, `owns ${titleOf(kept)}, which is kept`);
    }
  }
  return reasons;
}

/** The reasons that need no one to name the object. */
function* ownReasons(
  candidates: ReadonlySet<Claimant>,
  byUid: ReadonlyMap<string, Claimant>,
  { keep, minAgeMs, now }: Policy,
): Generator<[Claimant, string]> {
  // Each template's copies of a ConfigMap are a series of their own, and so are the workloads'.
  const series = Map.groupBy(
    candidates,
    (object) =>
      [
        object.kind,
        object.namespace,
        object.frozenFrom,
        isTemplate(object) || noteOf(object, SOURCE),
      ].join(),
  );
  const newest = keep === 1 ? "the newest" : `among the ${keep} newest`;
  for (const versions of series.values()) {
    for (const object of versions.sort(newestFirst).slice(0, keep)) {
      yield [object, `${newest} of ${object.frozenFrom}`];
    }
  }
  const minAge = formatDuration(BigInt(Math.round(minAgeMs * 1e6)));
  for (const object of candidates) {
    if (minAgeMs > 0 && !(now - object.createdAt >= minAgeMs)) {
      yield [object, `younger than ${minAge}`];
    }
    // Templates are all in sight, so only another kind of owner can exist unseen.
    const owner = object.owners.find(({ uid, kind }) => {
      const seen = byUid.get(uid);
      return seen ? !candidates.has(seen) : kind !== TEMPLATE.kind;
    });
    if (owner) yield [object, `owned by ${owner.kind} ${owner.name}`];
  }
}

/** Creation times are whole seconds. Within one, the order of the last writes decides. */
function newestFirst(a: Claimant, b: Claimant): number {
  return b.createdAt - a.createdAt || Number(b.resourceVersion) - Number(a.resourceVersion) || 0;
}

/** So a prune that is cut short leaves no snapshot without its libraries. Cycles go last. */
function callersFirst(
  snapshots: readonly Claimant[],
  calledBy: (snapshot: Claimant) => Claimant[],
): Claimant[] {
  const callers = new Map(snapshots.map((snapshot) => [snapshot, new Set<Claimant>()]));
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
