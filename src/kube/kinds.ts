// The kinds that more than one part of precast knows.

/** A kind of object, as a manifest starts. */
export interface Kind {
  readonly apiVersion: string;
  readonly kind: string;
}

/** A kind in any of its versions. */
export interface GroupKind {
  /** The API group: `apps`, or `""` for the core group. */
  readonly group: string;
  readonly kind: string;
}

export const ARGO = "argoproj.io/v1alpha1";
const ENO = "eno.azure.io/v1";

export const CONFIG_MAP: Kind = { apiVersion: "v1", kind: "ConfigMap" };
export const CUSTOM_RESOURCE_DEFINITION: Kind = {
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
};
export const JOB: Kind = { apiVersion: "batch/v1", kind: "Job" };
export const NAMESPACE: Kind = { apiVersion: "v1", kind: "Namespace" };
export const PERSISTENT_VOLUME_CLAIM: Kind = { apiVersion: "v1", kind: "PersistentVolumeClaim" };
export const POD: Kind = { apiVersion: "v1", kind: "Pod" };
export const REPLICATION_CONTROLLER: Kind = { apiVersion: "v1", kind: "ReplicationController" };
export const SECRET: Kind = { apiVersion: "v1", kind: "Secret" };
export const SECRET_PROVIDER_CLASS: Kind = {
  apiVersion: "secrets-store.csi.x-k8s.io/v1",
  kind: "SecretProviderClass",
};
export const SERVICE_ACCOUNT: Kind = { apiVersion: "v1", kind: "ServiceAccount" };
export const ROLE: Kind = { apiVersion: "rbac.authorization.k8s.io/v1", kind: "Role" };
export const ROLLOUT: Kind = { apiVersion: ARGO, kind: "Rollout" };
export const WORKFLOW_TEMPLATE: Kind = { apiVersion: ARGO, kind: "WorkflowTemplate" };
export const CLUSTER_WORKFLOW_TEMPLATE: Kind = {
  apiVersion: ARGO,
  kind: "ClusterWorkflowTemplate",
};
export const COMPOSITION: Kind = { apiVersion: ENO, kind: "Composition" };
export const SYNTHESIZER: Kind = { apiVersion: ENO, kind: "Synthesizer" };

/** Of the kinds that precast looks up by name, those that have no namespace. */
const CLUSTER_SCOPED: readonly Kind[] = [NAMESPACE, CLUSTER_WORKFLOW_TEMPLATE, SYNTHESIZER];

const TEMPLATE_PATH = ["spec", "template"];

/** Where each kind that runs Pods keeps the Pod's `metadata` and `spec`. */
export const WORKLOADS: readonly (Kind & { readonly pod: readonly string[] })[] = [
  { ...POD, pod: [] },
  { ...REPLICATION_CONTROLLER, pod: TEMPLATE_PATH },
  { apiVersion: "apps/v1", kind: "Deployment", pod: TEMPLATE_PATH },
  { apiVersion: "apps/v1", kind: "StatefulSet", pod: TEMPLATE_PATH },
  { apiVersion: "apps/v1", kind: "DaemonSet", pod: TEMPLATE_PATH },
  { apiVersion: "apps/v1", kind: "ReplicaSet", pod: TEMPLATE_PATH },
  { ...JOB, pod: TEMPLATE_PATH },
  { apiVersion: "batch/v1", kind: "CronJob", pod: ["spec", "jobTemplate", ...TEMPLATE_PATH] },
  { ...ROLLOUT, pod: TEMPLATE_PATH },
];

/** The API group of an apiVersion: `apps` for `apps/v1`, and `""` for `v1`. */
export function apiGroup(apiVersion: string): string {
  return apiVersion.slice(0, Math.max(0, apiVersion.indexOf("/")));
}

export function toGroupKind({ apiVersion, kind }: Kind): GroupKind {
  return { group: apiGroup(apiVersion), kind };
}

/** Whether an object is of that kind and API group, in any version. */
export function isKind(object: GroupKind, { apiVersion, kind }: Kind): boolean {
  return object.kind === kind && object.group === apiGroup(apiVersion);
}

export function isAnyOf(object: GroupKind, kinds: readonly Kind[]): boolean {
  for (const kind of kinds) if (isKind(object, kind)) return true;
  return false;
}

/** kustomize writes a namespace into custom objects of any scope, so that tells nothing. */
export function isClusterScoped(object: GroupKind): boolean {
  return isAnyOf(object, CLUSTER_SCOPED);
}

/** The kind with its group, as kubectl takes it: `Deployment.apps`, or `Pod`. */
export function groupKind({ kind, group }: GroupKind): string {
  return group ? `${kind}.${group}` : kind;
}

/** The reverse of `groupKind`. */
export function parseGroupKind(text: string): GroupKind {
  const [kind = "", ...group] = text.split(".");
  return { group: group.join("."), kind };
}
