// Which snapshots and copies prune keeps, and why. State and time go in, and decisions come out.
import { isTarget, type Settings, usageFinder } from "../../functions/snapshot/core/mod.ts";
import { formatDuration } from "../../go/mod.ts";
import type { NamespaceScope } from "../../io/kubernetes/mod.ts";
import { displayName, groupKind, WORKFLOW_TEMPLATE } from "../../kube/mod.ts";
import {
  type InventoryItem,
  isSharedCopy,
  isVersion,
  type TargetLookUp,
} from "../inventory-item.ts";
import { type Inventory, userKinds } from "../inventory.ts";
import { groupIntoSeries, hasLocalSource, type Series } from "../series.ts";
import { releaseTime } from "../tracking.ts";
import { type Claim, type ClaimEvidence, findClaims } from "./claims.ts";
import { inDeletionOrder } from "./deletion-order.ts";

export interface RetentionPolicy {
  readonly scope: NamespaceScope;
  readonly settings: Settings;
  /** How many of each source's newest stay, used or not. */
  readonly keep: number;
  readonly minAgeMs: number;
  /** In milliseconds since 1970. */
  readonly now: number;
  /** Returns why a version that looks unused must stay all the same, if it must. */
  readonly veto?: (version: InventoryItem) => string | undefined;
}

export interface Decision {
  readonly version: InventoryItem;
  /** Why it stays. With no reason, it goes. */
  readonly reason: string | undefined;
  readonly claim: Claim | undefined;
}

type Reason = [version: InventoryItem, reason: string];

/** Returns one for each version in scope. Those to go come last, in the order to delete them. */
export function decide(
  inventory: Inventory,
  argoCd: Pick<ClaimEvidence, "trackingOf" | "applications">,
  policy: RetentionPolicy,
): Decision[] {
  const { objects } = inventory;
  const { scope, settings, minAgeMs, now } = policy;
  const versions = objects.filter((item) =>
    isVersion(item) && (scope === undefined || item.namespace === scope)
  );
  const meantBy = usageFinder(objects.filter(isTarget));
  const allSeries = groupIntoSeries(versions, objects, meantBy, settings);
  const doubted = new Map(reasonsToDoubt(versions.filter(isSharedCopy), meantBy, inventory));
  const claims = findClaims(allSeries, { ...argoCd, objects, meantBy, doubted, minAgeMs, now });

  const reasons = reasonsToKeep(objects, new Set(versions), meantBy, policy, [
    ...doubted,
    ...allSeries.flatMap((series) => [...reasonsOfSeries(series, claims, policy)]),
  ]);
  const unused = versions.filter((version) => !reasons.has(version));
  return [
    ...versions.filter((version) => reasons.has(version)),
    ...inDeletionOrder(unused, meantBy),
  ]
    .map((version) => ({ version, reason: reasons.get(version), claim: claims.get(version) }));
}

/** Returns `ownReasons`, with all that other objects need and all that a kept version needs. */
function reasonsToKeep(
  objects: readonly InventoryItem[],
  versions: ReadonlySet<InventoryItem>,
  meantBy: TargetLookUp,
  { veto }: RetentionPolicy,
  ownReasons: readonly Reason[],
): Map<InventoryItem, string> {
  const byUid = new Map(objects.map((object) => [object.uid, object]));
  const reasons = new Map<InventoryItem, string>();
  const keepWhatIsNamed = (user: InventoryItem) => {
    for (const target of user.targets) {
      const holder = target.annotation
        ? `${target.annotation} on ${displayName(user)}`
        : displayName(user);
      for (const named of meantBy(target)) reasons.getOrInsert(named, `named by ${holder}`);
    }
  };
  for (const object of objects) if (!versions.has(object)) keepWhatIsNamed(object);
  for (const [version, reason] of ownReasons) reasons.getOrInsert(version, reason);

  const dependents = new Map<string, InventoryItem[]>();
  for (const version of versions) {
    for (const { uid, kind, name } of version.owners) {
      dependents.getOrInsert(uid, []).push(version);
      // All templates have been listed, so only an owner of another kind can exist unlisted.
      const owner = byUid.get(uid);
      const stays = owner ? !versions.has(owner) : kind !== WORKFLOW_TEMPLATE.kind;
      if (stays) reasons.getOrInsert(version, `owned by ${kind} ${name}`);
    }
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
  // Last, so that a version with a better reason shows that one.
  for (const version of versions) {
    const reason = veto?.(version);
    if (reason) reasons.getOrInsert(version, reason);
  }
  keepWhatIsNeeded();
  return reasons;
}

/** The copies whose users may be of a kind that could not be listed. */
function* reasonsToDoubt(
  copies: readonly InventoryItem[],
  meantBy: TargetLookUp,
  { objects, forbidden, hasBlindSpots }: Inventory,
): Generator<Reason> {
  const unseen = new Set(forbidden.map(({ kind }) => groupKind(kind)));
  // A Pod that names one copy does not tell which copy its unseen owner names by now.
  const workloads = objects.filter((object) => object.owners.length === 0 && !isTarget(object));
  const inUse = new Set(workloads.flatMap(({ targets }) => targets.flatMap(meantBy)));
  const bySource = Map.groupBy(copies, ({ namespace, sourceName }) => `${namespace}/${sourceName}`);
  for (const versions of bySource.values()) {
    const isInUse = versions.some((copy) => inUse.has(copy));
    for (const copy of versions) {
      const users = userKinds(copy);
      const kind = users.find((kind) => unseen.has(kind));
      if (kind) yield [copy, `may be used by a ${kind}, which you may not list`];
      // A local-config source is not in the cluster, so it cannot say which copy is current.
      const isUntraced = users.length === 0 && hasLocalSource(copy);
      if (isUntraced && !isInUse && hasBlindSpots) {
        yield [copy, "may be used by a kind that could not be listed"];
      }
    }
  }
}

/** The reasons that need no one to name the version. */
function* reasonsOfSeries(
  { versions, hasEnded }: Series,
  claims: ReadonlyMap<InventoryItem, Claim>,
  { keep, minAgeMs, now }: RetentionPolicy,
): Generator<Reason> {
  const minAge = formatDuration(BigInt(Math.round(minAgeMs * 1e6)));
  const isRecent = (time: number) => minAgeMs > 0 && !(now - time >= minAgeMs);
  const isWanted = versions.some((version) => claims.get(version)?.state.match(/wanted|possible/));
  // A local-config source is never in the cluster. Only Argo CD shows that it has left Git.
  const isGone = hasEnded && !isWanted &&
    (!versions.some(hasLocalSource) ||
      versions.some((each) => claims.has(each) || releaseTime(each)));
  const newest = keep === 1 ? "the newest" : `among the ${keep} newest`;

  for (const [rank, version] of versions.entries()) {
    const claim = claims.get(version);
    if (claim && claim.state !== "superseded") {
      const wants = claim.state === "wanted" ? "wanted" : "may be wanted";
      yield [version, `${wants} by Application ${claim.application}`];
    }
    if (rank < keep && !isGone) yield [version, `${newest} of ${version.sourceName}`];
    if (isRecent(version.createdAt)) yield [version, `younger than ${minAge}`];
    if (rank < keep && isRecent(claim ? now : releaseTime(version) ?? 0)) {
      yield [version, `in an Application less than ${minAge} ago`];
    }
  }
}
