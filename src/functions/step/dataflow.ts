// The names that Dataflow's controller and runner agree on.
import type { Kind } from "../../kube/mod.ts";

export const GROUP = "dataflow.argoproj.io";

export const PIPELINE: Kind = { apiVersion: `${GROUP}/v1alpha1`, kind: "Pipeline" };
export const STEP: Kind = { apiVersion: `${GROUP}/v1alpha1`, kind: "Step" };

export const PIPELINE_LABEL = `${GROUP}/pipeline-name`;
export const STEP_LABEL = `${GROUP}/step-name`;
export const REPLICA_ANNOTATION = `${GROUP}/replica`;
export const HASH_ANNOTATION = `${GROUP}/hash`;

/** The volume through which a Pod's containers talk to each other. */
export const SHARED_VOLUME = "var-run-argo-dataflow";
export const SHARED_PATH = "/var/run/argo-dataflow";
export const SHARED_MOUNT = { name: SHARED_VOLUME, mountPath: SHARED_PATH };

export const SIDECAR_PORT = 3569;

export const SMALL_RESOURCES = {
  limits: { cpu: "50m", memory: "256Mi" },
  requests: { cpu: "50m", memory: "64Mi" },
};

/** For steps that compile their code when they start. */
export const LARGE_RESOURCES = {
  limits: { cpu: "100m", memory: "256Mi" },
  requests: { cpu: "100m", memory: "256Mi" },
};
