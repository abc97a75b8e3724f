// Which versions Argo CD still wants, and which it only tracks. A tracked version that has left
// the source is a prune task in every sync: it reorders the real ones, and fills the Application.
import { SNAPSHOT_NAME, USED_BY_HOOK } from "../../functions/snapshot/core/mod.ts";
import { annotationText, objectId } from "../../kube/mod.ts";
import type { Application } from "../applications.ts";
import {
  type InventoryItem,
  isVersion,
  type TargetLookUp,
  versionsReachedFrom,
} from "../inventory-item.ts";
import { hasLocalSource, type Series } from "../series.ts";
import { releaseTime, type Tracking, TRACKING_ID, type TrackingFinder } from "../tracking.ts";

export interface ClaimEvidence {
  readonly objects: readonly InventoryItem[];
  readonly meantBy: TargetLookUp;
  readonly trackingOf: TrackingFinder;
  /** None, if Argo CD runs in another cluster. */
  readonly applications: readonly Application[];
  /** The copies that a kind which could not be listed may be using. */
  readonly doubted: ReadonlyMap<InventoryItem, string>;
  readonly minAgeMs: number;
  readonly now: number;
}

/** An Application's hold on a version. A `possible` one is left alone like one that is `wanted`. */
export type Claim =
  | { readonly state: "wanted" | "possible"; readonly application: string }
  | { readonly state: "superseded"; readonly tracking: Tracking };

/** No sync is taken to run for longer than this. */
const LONGEST_SYNC_MS = 24 * 3600_000;

/** Returns the claim on each version that has one. */
export function findClaims(
  allSeries: readonly Series[],
  evidence: ClaimEvidence,
): Map<InventoryItem, Claim> {
  const { objects, meantBy, trackingOf, applications, doubted, now } = evidence;
  const current = findRendered(objects, meantBy);
  const isApplied = appliedMatcher(evidence);
  const byName = new Map(
    applications.flatMap((each) => each.instanceNames.map((name) => [name, each])),
  );
  const wantedBy = new Map(
    applications.flatMap(({ wanted, instanceNames }) =>
      [...wanted].map((id) => [id, instanceNames.at(-1)])
    ),
  );
  const isInUse = (version: InventoryItem) => current.has(version) || isApplied(version);

  function claimOn(version: InventoryItem, series: Series): Claim | undefined {
    const id = objectId(version);
    const tracking = trackingOf(version);
    // A revert that waits for its sync wants a released version. And two Applications can want the
    // same copy only if its source is local-config.
    const claimant = wantedBy.get(id);
    if (claimant && (!tracking || hasLocalSource(version))) {
      return { state: "wanted", application: claimant };
    }
    if (!tracking) return undefined;

    const { application } = tracking;
    const status = byName.get(application);
    const isExtraneous = status?.extraneous.has(id) === true;
    if (current.has(version) || status?.wanted.has(id)) return { state: "wanted", application };
    if (tracking.isDoubtful && !isExtraneous) return undefined;
    if (isExtraneous && status.isSynced) return { state: "superseded", tracking };
    // After a rollback, and until a manual sync, what is deployed is not what the source has.
    if (isApplied(version)) return { state: "wanted", application };

    if (status && now < status.unsettledUntil) return { state: "possible", application };
    const mayHaveUnseenUser = hasLocalSource(version) && doubted.has(version);
    return isExtraneous || !mayHaveUnseenUser && looksSuperseded(version, series, isInUse, evidence)
      ? { state: "superseded", tracking }
      : { state: "possible", application };
  }

  const claims = new Map<InventoryItem, Claim>();
  for (const series of allSeries) {
    for (const version of series.versions) {
      const claim = claimOn(version, series);
      if (claim) claims.set(version, claim);
    }
  }
  return claims;
}

/** Returns the versions that the last render of each source has named, with all that those use. */
export function findRendered(
  objects: readonly InventoryItem[],
  meantBy: TargetLookUp,
): Set<InventoryItem> {
  const named = objects.flatMap(({ appliedTargets }) =>
    appliedTargets.filter(({ annotation }) => annotation === SNAPSHOT_NAME)
  );
  return versionsReachedFrom(named, meantBy);
}

/** Returns a test of whether a tracked version is reached from what its Application has applied. */
function appliedMatcher(
  { objects, meantBy, trackingOf }: ClaimEvidence,
): (version: InventoryItem) => boolean {
  const users = objects.filter((item) => !isVersion(item) && item.appliedTargets.length > 0)
    .flatMap((item) => {
      const tracking = trackingOf(item);
      // `candidate` and `published` are written in the cluster.
      const targets = item.appliedTargets.filter(({ annotation }) => annotation === undefined);
      return tracking ? { ...tracking, targets } : [];
    });
  const byApplication = Map.groupBy(users, ({ application }) => application);
  const reached = new Map<string, Set<InventoryItem>>();

  return (version) => {
    const tracking = trackingOf(version);
    if (!tracking) return false;
    const application = hasLocalSource(version) ? undefined : tracking.application;
    return reached.getOrInsertComputed(`${tracking.key} ${application ?? ""}`, () => {
      const targets = (application === undefined ? users : byApplication.get(application) ?? [])
        .filter(({ key }) => key === tracking.key || key === TRACKING_ID)
        .flatMap(({ targets }) => targets);
      return versionsReachedFrom(targets, meantBy);
    }).has(version);
  };
}

/**
 * Judges a version that nothing applied names, and of which no Application speaks. That alone does
 * not make it old, as a sync applies a version a wave before what names it.
 */
function looksSuperseded(
  version: InventoryItem,
  { versions, source, hasEnded }: Series,
  isInUse: (version: InventoryItem) => boolean,
  { minAgeMs, now }: ClaimEvidence,
): boolean {
  // Once Argo CD has taken a version back, only a later write counts. So the two cannot take turns.
  const isTakenBack = releaseTime(version) !== undefined;
  if (!isTakenBack && version !== versions[0]) return true;
  const successors = [...versions.filter(isInUse), ...source ? [source] : []];
  if (successors.some((each) => Number(each.resourceVersion) > Number(version.resourceVersion))) {
    return true;
  }
  // Argo CD may delete a hook after it has run, so nothing need name the copy that it uses.
  if (annotationText(version, USED_BY_HOOK) !== undefined) return false;
  const idleMs = now - version.writtenAt;
  return hasEnded ? idleMs >= minAgeMs : !isTakenBack && idleMs >= LONGEST_SYNC_MS;
}
