// The versions of one source: their order, and which of them is current.
import { getSource, SOURCE } from "../engine/mod.ts";
import {
  controllerKey,
  isTarget,
  isTemplate,
  isToConfigMap,
  LOCAL_SOURCE,
  PINS,
  type Settings,
  SNAPSHOT_NAME,
  WORKFLOW,
} from "../functions/snapshot/core/mod.ts";
import { annotationText, isKind, objectId } from "../kube/mod.ts";
import {
  type InventoryItem,
  isSharedCopy,
  isVersion,
  nearestVersions,
  type TargetLookUp,
} from "./inventory-item.ts";
import { releaseTime } from "./tracking.ts";

export interface Series {
  /** The newest first. */
  readonly versions: readonly InventoryItem[];
  /** What `precast.dev/source` names, if that is a template or a ConfigMap of the cluster. */
  readonly source: InventoryItem | undefined;
  /** Whether none of them is current: the source is gone, or is given no more versions. */
  readonly hasEnded: boolean;
}

/** The copies of a ConfigMap that belong to one template or one workload are a series of their own. */
export function groupIntoSeries(
  versions: readonly InventoryItem[],
  objects: readonly InventoryItem[],
  meantBy: TargetLookUp,
  settings: Settings,
): Series[] {
  const current = findCurrent(objects, meantBy, settings);
  const groups = Map.groupBy(versions, (version) =>
    [
      version.kind,
      version.namespace,
      version.sourceName,
      isTemplate(version) || annotationText(version, SOURCE),
    ].join());
  return [...groups.values()].map((members) => {
    const recorded = members.find((version) => annotationText(version, SOURCE) !== undefined);
    const [source] = recorded ? meantBy({ ...getSource(recorded), isAnyNamespace: false }) : [];
    // In mid-sync, a source can name a version that has yet to be applied.
    const isNaming = source?.kind === recorded?.kind &&
      source?.targets.some(({ annotation }) => annotation);
    const hasEnded = recorded !== undefined && !isNaming &&
      !members.some((each) => current.has(each));
    return { versions: members.sort(newestFirst), source, hasEnded };
  });
}

/** Whether it is a copy of a local-config ConfigMap, which is not there to say which copy is current. */
export function hasLocalSource(version: InventoryItem): boolean {
  return annotationText(version, LOCAL_SOURCE) === "true";
}

/**
 * Creation times are whole seconds. Within one, the order of the last writes decides, and since a
 * release is a write, prune releases the versions of a source oldest first.
 */
export function newestFirst(a: InventoryItem, b: InventoryItem): number {
  const rank = (version: InventoryItem) => releaseTime(version) === undefined ? 1 : 0;
  return b.createdAt - a.createdAt || rank(b) - rank(a) ||
    Number(b.resourceVersion) - Number(a.resourceVersion) || 0;
}

/**
 * A source says which version is current. Where none does, as for a local-config ConfigMap or for a
 * template's own copy, it is the one that a pinned object or a current snapshot names.
 */
export function findCurrent(
  objects: readonly InventoryItem[],
  meantBy: TargetLookUp,
  settings: Settings,
): Set<InventoryItem> {
  const current = new Set<InventoryItem>();
  const declaring = new Set<string>();
  for (const source of objects.filter((each) => isTarget(each) && !isVersion(each))) {
    const key = annotationText(source, SNAPSHOT_NAME)
      ? SNAPSHOT_NAME
      : controllerKey(settings, "published");
    for (const target of source.targets.filter(({ annotation }) => annotation === key)) {
      declaring.add(objectId(source));
      for (const version of meantBy({ ...target, isAnyNamespace: false })) current.add(version);
    }
  }

  const isUndeclared = (version: InventoryItem) =>
    version.sourceName !== undefined &&
    (isToConfigMap(version) && !isSharedCopy(version) ||
      !declaring.has(objectId({ ...version, name: version.sourceName })));
  // A ReplicaSet has its Deployment's annotations, and a Workflow is a run that may be long past.
  const pinned = objects.filter((each) =>
    annotationText(each, PINS) !== undefined && each.owners.length === 0 && !isKind(each, WORKFLOW)
  );
  // This loop also visits what it adds.
  const holders = new Set([...pinned, ...current]);
  for (const holder of holders) {
    const named = holder.targets.flatMap((target) => nearestVersions(target, meantBy));
    for (const version of named.filter(isUndeclared)) {
      current.add(version);
      holders.add(version);
    }
  }
  return current;
}
