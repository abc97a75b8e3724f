// The kinds that snapshot deals with, by the part that they play.
import {
  ARGO,
  CLUSTER_WORKFLOW_TEMPLATE,
  CONFIG_MAP,
  type GroupKind,
  isHook,
  isKind,
  isLocalConfig,
  type Kind,
  ObjectIndex,
  POD_TEMPLATE,
  type Resource,
  toGroupKind,
  WORKFLOW_TEMPLATE,
  workloadKind,
  WORKLOADS,
} from "../../../kube/mod.ts";

export const WORKFLOW: Kind = { apiVersion: ARGO, kind: "Workflow" };
export const EVENT_BINDING: Kind = { apiVersion: ARGO, kind: "WorkflowEventBinding" };
export const SENSOR: Kind = { apiVersion: ARGO, kind: "Sensor" };
export const EVENT_SOURCE: Kind = { apiVersion: ARGO, kind: "EventSource" };

/** What starts a template. */
export const REFERRERS: readonly Kind[] = [
  WORKFLOW,
  { apiVersion: ARGO, kind: "CronWorkflow" },
  EVENT_BINDING,
  SENSOR,
];

/** Returns whether `workloadSelector` chooses among objects of a kind. */
export function isSelectableKind(object: GroupKind): boolean {
  return workloadKind(object) !== undefined && object.kind !== "ReplicationController";
}

/** The workloads that `prune` always searches. A copy records any other kind that names it. */
export const LISTED_WORKLOADS: readonly Kind[] = WORKLOADS.filter((kind) =>
  isSelectableKind(toGroupKind(kind))
);

export function isTemplate(resource: GroupKind): boolean {
  return isKind(resource, WORKFLOW_TEMPLATE) || isKind(resource, CLUSTER_WORKFLOW_TEMPLATE);
}

/** Whether a reference can name it. */
export function isTarget(resource: GroupKind): boolean {
  return isKind(resource, CONFIG_MAP) || isTemplate(resource);
}

/** The ConfigMaps and templates among `resources`, without local-config templates: no run can call those. */
export function indexTargets<T extends Resource>(
  resources: readonly T[],
  defaultNamespace?: string,
): ObjectIndex<T> {
  const targets = resources.filter((each) =>
    isTarget(each) && !(isTemplate(each) && isLocalConfig(each.object))
  );
  // A hook can have the name of an ordinary object, which then replaces it. Of two, the later counts.
  const hooks = new Set(targets.filter(isHook));
  const ordered = hooks.size === 0
    ? targets
    : [...hooks, ...targets.filter((each) => !hooks.has(each))];
  return new ObjectIndex(ordered, defaultNamespace);
}

/** The part of an object that holds its references. */
export function specPath(resource: GroupKind): string[] {
  return isKind(resource, POD_TEMPLATE) ? ["template"] : ["spec"];
}
