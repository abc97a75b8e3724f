const TEMPLATE = ["spec", "template"];

/** Where each kind that runs Pods keeps the Pod's `metadata` and `spec`. */
export const WORKLOADS: readonly { apiVersion: string; kind: string; pod: readonly string[] }[] = [
  { apiVersion: "v1", kind: "Pod", pod: [] },
  { apiVersion: "v1", kind: "ReplicationController", pod: TEMPLATE },
  { apiVersion: "apps/v1", kind: "Deployment", pod: TEMPLATE },
  { apiVersion: "apps/v1", kind: "StatefulSet", pod: TEMPLATE },
  { apiVersion: "apps/v1", kind: "DaemonSet", pod: TEMPLATE },
  { apiVersion: "apps/v1", kind: "ReplicaSet", pod: TEMPLATE },
  { apiVersion: "batch/v1", kind: "Job", pod: TEMPLATE },
  { apiVersion: "batch/v1", kind: "CronJob", pod: ["spec", "jobTemplate", ...TEMPLATE] },
  { apiVersion: "argoproj.io/v1alpha1", kind: "Rollout", pod: TEMPLATE },
];
