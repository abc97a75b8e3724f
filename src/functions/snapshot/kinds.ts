// The kinds that snapshot deals with, by the part that they play.
import { getIn, isList } from "../../data/mod.ts";
import {
  ARGO,
  CLUSTER_WORKFLOW_TEMPLATE,
  CONFIG_MAP,
  type GroupKind,
  isKind,
  isLocalConfig,
  type Kind,
  ObjectIndex,
  type Resource,
  WORKFLOW_TEMPLATE,
  WORKLOADS,
} from "../../kube/mod.ts";

export const WORKFLOW: Kind = { apiVersion: ARGO, kind: "Workflow" };
export const SENSOR: Kind = { apiVersion: ARGO, kind: "Sensor" };
export const EVENT_SOURCE: Kind = { apiVersion: ARGO, kind: "EventSource" };

/** What starts a template. */
export const REFERRERS: readonly Kind[] = [
  WORKFLOW,
  { apiVersion: ARGO, kind: "CronWorkflow" },
  { apiVersion: ARGO, kind: "WorkflowEventBinding" },
  SENSOR,
];

/** What `workloadSelector` chooses from. */
export const SELECTABLE_WORKLOADS: readonly Kind[] = WORKLOADS.filter(({ kind }) =>
  kind !== "ReplicationController"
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
  return new ObjectIndex(targets, defaultNamespace);
}

/** What a Rollout's `workloadRef` can name, besides workloads. Its `template` stands at the top. */
const POD_TEMPLATE: Kind = { apiVersion: "v1", kind: "PodTemplate" };

/** The part of an object that holds its references. */
export function specPath(resource: GroupKind): string[] {
  return isKind(resource, POD_TEMPLATE) ? ["template"] : ["spec"];
}

/** Where a workload keeps its pod template. A custom kind's is sought in the usual places. */
export function podTemplatePath(workload: Resource): readonly string[] | undefined {
  const known = WORKLOADS.find((kind) => isKind(workload, kind));
  const places = known
    ? [known.pod]
    : [["spec", "template"], ["spec", "podTemplate"], ["template"]];
  return places.find((path) => isList(getIn(workload.object, [...path, "spec", "containers"])));
}
