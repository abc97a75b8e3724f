// The kinds that snapshot deals with, by the part that they play.
import { CONFIG_MAP, isKind, type Kind, type Resource } from "../krm/resource.ts";
import { WORKLOADS } from "../kube/workloads.ts";

export const ARGO = "argoproj.io/v1alpha1";

export const TEMPLATE: Kind = { apiVersion: ARGO, kind: "WorkflowTemplate" };
export const CLUSTER_TEMPLATE: Kind = { apiVersion: ARGO, kind: "ClusterWorkflowTemplate" };
export const WORKFLOW: Kind = { apiVersion: ARGO, kind: "Workflow" };
export const SENSOR: Kind = { apiVersion: ARGO, kind: "Sensor" };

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

export function isAnyOf(resource: Resource, kinds: readonly Kind[]): boolean {
  return kinds.some((kind) => isKind(resource, kind));
}

export function isTemplate(resource: Resource): boolean {
  return isKind(resource, TEMPLATE) || isKind(resource, CLUSTER_TEMPLATE);
}

/** Whether a reference can name it. */
export function isTarget(resource: Resource): boolean {
  return isKind(resource, CONFIG_MAP) || isTemplate(resource);
}
