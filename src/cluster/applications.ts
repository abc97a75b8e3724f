// What Argo CD says about itself, where it runs in the cluster that it deploys to.
import * as z from "zod/mini";
import { asFields, asText, equal } from "../data/mod.ts";
import { type Api, hasStatus, type Live, STATUS } from "../io/kubernetes/mod.ts";
import { ARGO, CONFIG_MAP, objectId, toGroupKind } from "../kube/mod.ts";

/** How one installation of Argo CD marks what it has applied, from its `argocd-cm`. */
export interface TrackingConfig {
  /** `label`, `annotation` or `annotation+label`. Unset is `label` before Argo CD 3.0. */
  readonly method: string | undefined;
  readonly labelKey: string | undefined;
}

/** What an Application's status says. Its sets hold object ids. */
export interface Application {
  /** As tracking marks spell it: `namespace_name`, or in Argo CD's own namespace, `name`. */
  readonly instanceNames: readonly string[];
  /** What its source has now, and what a sync under way has applied. */
  readonly wanted: ReadonlySet<string>;
  /** What it tracks, and its source does not have. */
  readonly extraneous: ReadonlySet<string>;
  /** Whether the cluster holds just what the source has, and no sync is under way. */
  readonly isSynced: boolean;
  /** Until this time it may want more: its render fails, or it is syncing another revision. */
  readonly unsettledUntil: number;
}

/**
 * How long a sync has to apply its versions and say so. One that is too large to record its progress
 * runs for ever, and only releases can end it. A sync marks again what it applies later.
 */
const SYNC_HEAD_START_MS = 10 * 60_000;

const APPLICATION = toGroupKind({ apiVersion: ARGO, kind: "Application" });

/** Returns one for each installation that the user may see. */
export async function readTrackingConfigs(api: Api): Promise<TrackingConfig[]> {
  const named = { fieldSelector: "metadata.name=argocd-cm" };
  return await unlessForbidden(api.list(CONFIG_MAP, undefined, toTrackingConfig, named)) ?? [];
}

/** Returns those of all namespaces, or undefined if the user may not list them. */
export async function readApplications(api: Api): Promise<Application[] | undefined> {
  const collection = await api.discovery.find(APPLICATION);
  return collection ? unlessForbidden(api.list(collection, undefined, toApplication)) : [];
}

async function unlessForbidden<T>(request: Promise<T>): Promise<T | undefined> {
  try {
    return await request;
  } catch (error) {
    if (!hasStatus(error, STATUS.forbidden)) throw error;
    return undefined;
  }
}

function toTrackingConfig({ object }: Live): TrackingConfig {
  const setting = (key: string) => asText(asFields(object.data)[`application.${key}`]) || undefined;
  return { method: setting("resourceTrackingMethod"), labelKey: setting("instanceLabelKey") };
}

const text = z.optional(z.string());
const revisioned = { revision: text, revisions: z.optional(z.array(z.string())) };

const resource = z.object({
  group: z._default(z.string(), ""),
  kind: z.string(),
  namespace: text,
  name: z._default(z.string(), ""),
  status: text,
  requiresPruning: z.optional(z.boolean()),
});

const applicationStatus = z.partial(z.object({
  controllerNamespace: z.string(),
  sync: z.object({ status: text, ...revisioned }),
  operationState: z.object({
    phase: text,
    startedAt: text,
    syncResult: z.optional(z.object({ ...revisioned, resources: z.optional(z.array(resource)) })),
  }),
  resources: z.array(resource),
}));

function toApplication({ object, namespace, name }: Live): Application {
  // A status that cannot be read says nothing, as on a cluster that Argo CD manages from afar.
  const { data: status = {} } = applicationStatus.safeParse(object.status);
  const { controllerNamespace = namespace, sync, operationState, resources = [] } = status;
  const ids = (listed: typeof resources) =>
    new Set(listed.map((each) => objectId({ ...each, namespace: each.namespace || undefined })));

  const running = ["Running", "Terminating"].includes(operationState?.phase ?? "")
    ? operationState
    : undefined;
  const isQueued = !running && object.operation !== undefined;
  const [compared, applying] = [sync, running?.syncResult].map((each) =>
    each?.revisions ?? each?.revision
  );
  const isOtherRevision = running && !(compared && equal(compared, applying));
  const startedAt = Date.parse(running?.startedAt ?? "") || Infinity;
  const applied = running?.syncResult?.resources?.filter(({ status }) => status === "Synced") ?? [];
  return {
    instanceNames: [`${namespace}_${name}`, ...namespace === controllerNamespace ? [name] : []],
    wanted: ids([...resources.filter(({ requiresPruning }) => !requiresPruning), ...applied]),
    // Argo CD also sets requiresPruning on every hook, and on everything when the render fails.
    extraneous: ids(
      resources.filter((each) => each.requiresPruning && each.status === "OutOfSync"),
    ),
    isSynced: sync?.status === "Synced" && !running && !isQueued,
    unsettledUntil: sync?.status === "Unknown" || isQueued
      ? Infinity
      : isOtherRevision
      ? startedAt + SYNC_HEAD_START_MS
      : 0,
  };
}
