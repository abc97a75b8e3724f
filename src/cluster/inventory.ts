// Reads the snapshots and copies of a cluster, and all that may be using them.
import {
  LISTED_WORKLOADS,
  matchingFieldSpecs,
  PINS,
  recordedUsers,
  REFERRERS,
  type Settings,
  WORKFLOW,
} from "../functions/snapshot/core/mod.ts";
import {
  type Api,
  type ApiError,
  hasStatus,
  inParallel,
  isClusterError,
  mayBeCustom,
  type NamespaceScope,
  STATUS,
} from "../io/kubernetes/mod.ts";
import {
  annotationText,
  apiGroup,
  ARGO,
  type GroupKind,
  groupKind,
  isAnyOf,
  isClusterScoped,
  isKind,
  type Kind,
  parseGroupKind,
  REPLICATION_CONTROLLER,
  toGroupKind,
  WORKFLOW_TEMPLATE,
} from "../kube/mod.ts";
import {
  type InventoryItem,
  isSharedCopy,
  OUTSIDERS,
  TARGET_KINDS,
  toInventoryItem,
} from "./inventory-item.ts";

export interface Inventory {
  readonly objects: readonly InventoryItem[];
  readonly forbidden: readonly ForbiddenList[];
  /** Whether precast may have pinned a copy into a kind that could not be searched. */
  readonly hasBlindSpots: boolean;
}

export interface ForbiddenList {
  readonly kind: GroupKind;
  /**
   * `usual` is a kind that is always listed, `outside` is such a kind beyond the one namespace that
   * was asked for, and `other` is a kind that a copy or the settings name.
   */
  readonly need: "usual" | "outside" | "other";
  readonly error: ApiError;
}

/** By far the longest lists, and no sync changes them. */
const RUN_KINDS: readonly Kind[] = [
  WORKFLOW,
  { apiVersion: "v1", kind: "Pod" },
  { apiVersion: "apps/v1", kind: "ControllerRevision" },
];

const USER_KINDS = [...LISTED_WORKLOADS, ...REFERRERS]
  .filter((kind) => !isAnyOf(toGroupKind(kind), RUN_KINDS));

const USUAL_KINDS = [...RUN_KINDS, ...TARGET_KINDS, ...USER_KINDS];

/** A step of these can start a child Workflow in another namespace, from that one's snapshots. */
const PARENT_KINDS = [WORKFLOW_TEMPLATE, WORKFLOW, { apiVersion: ARGO, kind: "CronWorkflow" }];

/** The kinds in which a workload keeps its earlier revisions, which name earlier copies. */
const REVISION_KINDS = new Map([
  ["Service.serving.knative.dev", "Revision.serving.knative.dev"],
  ["Configuration.serving.knative.dev", "Revision.serving.knative.dev"],
  ["DeploymentConfig.apps.openshift.io", "ReplicationController"],
]);

const ALWAYS_SERVED = USUAL_KINDS.filter(({ apiVersion }) => !mayBeCustom(apiGroup(apiVersion)));

/**
 * Reads the cluster afresh. With `isEnough`, it reads the short lists first, and returns a part of
 * the inventory as soon as that passes the test.
 */
export type InventoryReader = (
  isEnough?: (part: Inventory) => Promise<boolean>,
) => Promise<Inventory>;

export function inventoryReader(
  api: Api,
  scope: NamespaceScope,
  settings: Settings,
): InventoryReader {
  let search: KindSearch | undefined;

  return async (isEnough) => {
    const lists: InventoryItem[][] = [];
    const forbidden: ForbiddenList[] = [];
    async function read(kind: GroupKind, need: ForbiddenList["need"]): Promise<boolean> {
      try {
        const collection = ALWAYS_SERVED.find((known) => isKind(kind, known)) ??
          await api.discovery.find(kind);
        const place = need === "outside" ? undefined : scope;
        if (!collection) return true;
        const items = await api.list(collection, place, (live) => {
          const item = toInventoryItem(live, settings);
          return isAnyOf(kind, PARENT_KINDS) && !concerns(item, scope) ? [] : item;
        });
        lists.push(items.flat());
        return true;
      } catch (error) {
        if (!hasStatus(error, STATUS.forbidden)) throw error;
        forbidden.push({ kind, need, error });
        return false;
      }
    }

    // Otherwise runs come first, so that what a sync changes is read just before any writing.
    const stages = isEnough ? [TARGET_KINDS, USER_KINDS, RUN_KINDS] : [USUAL_KINDS];
    for (const kinds of stages) {
      for (const kind of kinds.map(toGroupKind)) {
        const isWide = scope !== undefined && isAnyOf(kind, [...OUTSIDERS, ...PARENT_KINDS]);
        if (isWide && (await read(kind, "outside") || isClusterScoped(kind))) continue;
        await read(kind, "usual");
      }
      const part = { objects: lists.flat(), forbidden, hasBlindSpots: false };
      if (await isEnough?.(part)) return part;
    }

    const copies = lists.flat().filter(isSharedCopy);
    if (copies.length > 0) search ??= await searchKinds(api, scope, settings);
    const others = new Set([
      ...copies.flatMap(userKinds),
      ...settings.references.map(({ group = "", kind }) => groupKind({ group, kind })),
      ...search?.kinds ?? [],
    ]);
    for (const kind of [...others].map(parseGroupKind)) {
      if (!isAnyOf(kind, USUAL_KINDS)) await read(kind, "other");
    }
    return { objects: lists.flat(), forbidden, hasBlindSpots: search?.isComplete === false };
  };
}

function concerns({ namespace, targets }: InventoryItem, scope: NamespaceScope): boolean {
  return scope === undefined || namespace === scope ||
    targets.some((target) => target.namespace === scope);
}

/** Returns the kinds, besides the usual ones, that are known to use a copy. Each is `Kind.group`. */
export function userKinds(copy: InventoryItem): string[] {
  return recordedUsers(copy).flatMap((kind) => {
    const revisions = REVISION_KINDS.get(kind);
    return revisions ? [kind, revisions] : kind;
  });
}

interface KindSearch {
  /** Each as `Kind.group`. */
  readonly kinds: readonly string[];
  readonly isComplete: boolean;
}

/**
 * Finds the other kinds that use copies, since an older copy does not record them and a row of
 * `references` need not give a group. It goes by the mark of a pin, not by names: an Argo CD
 * Application names every copy that it has applied. Few users may list everything, and some API is
 * often down, so no failure ends the search.
 */
async function searchKinds(
  api: Api,
  scope: NamespaceScope,
  { references }: Settings,
): Promise<KindSearch> {
  let isComplete = true;
  const giveUp = (error: unknown): [] => {
    if (!isClusterError(error)) throw error;
    isComplete = false;
    return [];
  };
  const groups = (await api.discovery.groups()).filter(mayBeCustom);
  const served = await inParallel(
    groups,
    (group) => api.discovery.collections(group).catch(giveUp),
  );
  const applicable = served.flat().filter(({ kind, namespaced, verbs }) =>
    verbs?.includes("create") && kind !== "Event" && (namespaced || scope === undefined)
  );

  const found = await inParallel([REPLICATION_CONTROLLER, ...applicable], async (collection) => {
    const kind = toGroupKind(collection);
    if (isAnyOf(kind, USUAL_KINDS)) return [];
    if (matchingFieldSpecs(kind, references).length > 0) return [groupKind(kind)];
    const pins = await api.list(collection, scope, (live) => annotationText(live, PINS), {
      metadataOnly: true,
    }).catch(giveUp);
    return pins.some(Boolean) ? [groupKind(kind)] : [];
  });
  return { kinds: found.flat(), isComplete };
}
