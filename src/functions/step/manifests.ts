// The Pods, StatefulSet and Service of a step.
import type { V1Service } from "@kubernetes/client-node";
import { type Fields, nonEmpty, sha256, type StringMap } from "../../data/mod.ts";
import {
  GROUP,
  HASH_ANNOTATION,
  PIPELINE_LABEL,
  REPLICA_ANNOTATION,
  SHARED_MOUNT,
  SHARED_PATH,
  SHARED_VOLUME,
  SIDECAR_PORT,
  SMALL_RESOURCES,
  STEP_LABEL,
} from "./dataflow.ts";
import { marshalAs } from "./json.ts";
import { mainContainer } from "./main-container.ts";
import { stepSpec } from "./schema/spec.ts";
import { stepStatus } from "./schema/status.ts";
import { chooseRunnerImage, type Settings } from "./settings.ts";
import { hasService, isStatefulSet, replicaCount, type Step } from "./step.ts";

export function buildManifests(step: Step, settings: Settings): Fields[] {
  return [
    ...isStatefulSet(step, settings) ? [statefulSet(step, settings)] : pods(step, settings),
    ...hasService(step) ? [service(step)] : [],
  ];
}

function pods(step: Step, settings: Settings): Fields[] {
  const { labels, annotations, spec } = podTemplate(step, settings);
  return Array.from({ length: replicaCount(step, settings) }, (_, replica) => ({
    apiVersion: "v1",
    kind: "Pod",
    metadata: {
      name: `${step.fullName}-${replica}`,
      namespace: step.source.namespace,
      labels,
      annotations: { [REPLICA_ANNOTATION]: String(replica), ...annotations },
    },
    spec: spec({ value: String(replica) }),
  }));
}

function statefulSet(step: Step, settings: Settings): Fields {
  const { labels, annotations, spec } = podTemplate(step, settings);
  const replica = fromPod("metadata.labels['apps.kubernetes.io/pod-index']");
  return {
    apiVersion: "apps/v1",
    kind: "StatefulSet",
    metadata: { name: step.fullName, namespace: step.source.namespace, labels: stepLabels(step) },
    spec: {
      replicas: replicaCount(step, settings),
      serviceName: step.fullName,
      podManagementPolicy: "Parallel",
      selector: { matchLabels: stepLabels(step) },
      template: {
        metadata: { labels, annotations },
        spec: { ...spec(replica), restartPolicy: "Always" },
      },
    },
  };
}

function service(step: Step): Fields {
  return {
    apiVersion: "v1",
    kind: "Service",
    metadata: { name: step.fullName, namespace: step.source.namespace },
    spec: { ports: [{ port: 80, targetPort: SIDECAR_PORT }], selector: stepLabels(step) },
  } satisfies V1Service;
}

export interface PodTemplate {
  readonly labels: StringMap;
  readonly annotations: StringMap;
  /** `replica` is the `value` or `valueFrom` that tells the Pod its number. */
  spec(replica: Fields): Fields;
}

const KILL_COMMAND = JSON.stringify([`${SHARED_PATH}/kill`, "1"]);

const DEFAULT_ANNOTATIONS = {
  [`${GROUP}/kill-cmd.main`]: KILL_COMMAND,
  [`${GROUP}/kill-cmd.sidecar`]: KILL_COMMAND,
  "kubectl.kubernetes.io/default-container": "main",
  "prometheus.io/port": String(SIDECAR_PORT),
  "prometheus.io/scrape": "true",
};

/** The labels that pick out the Pods of a step. */
function stepLabels({ pipeline, spec }: Step): StringMap {
  return { [PIPELINE_LABEL]: pipeline, [STEP_LABEL]: spec.name };
}

/** The source of an environment variable that the kubelet reads from the Pod itself. */
function fromPod(fieldPath: string): Fields {
  return { valueFrom: { fieldRef: { fieldPath } } };
}

export function podTemplate(step: Step, settings: Settings): PodTemplate {
  const { spec, source: { namespace } } = step;
  const specJson = marshalAs(stepSpec, spec);
  const specValue = escapeDollars(specJson);
  const statusValue = escapeDollars(marshalAs(stepStatus, step.status));
  const runnerEnv = (replica: Fields) => [
    { name: "ARGO_DATAFLOW_PIPELINE_NAME", value: step.pipeline },
    {
      name: "ARGO_DATAFLOW_NAMESPACE",
      ...namespace ? { value: namespace } : fromPod("metadata.namespace"),
    },
    { name: "ARGO_DATAFLOW_REPLICA", ...replica },
    { name: "ARGO_DATAFLOW_STEP_SPEC", value: specValue },
    { name: "ARGO_DATAFLOW_STEP_STATUS", value: statusValue },
    { name: "ARGO_DATAFLOW_UPDATE_INTERVAL", value: settings.updateInterval },
    { name: "ARGO_DATAFLOW_BEARER_TOKEN", valueFrom: { secretKeyRef: settings.bearerTokenSecret } },
  ];
  return {
    labels: { ...stepLabels(step), ...spec.metadata?.labels },
    annotations: {
      [HASH_ANNOTATION]: sha256(specJson).toBase64(),
      ...DEFAULT_ANNOTATIONS,
      ...spec.metadata?.annotations,
    },
    spec: (replica) => podSpec(step, settings, runnerEnv(replica)),
  };
}

/** Returns the same JSON with no `$` in it, as the kubelet rewrites `$$` and `$(NAME)` in a variable. */
function escapeDollars(json: string): string {
  return json.replaceAll("$", "\\u0024");
}

function podSpec({ spec }: Step, settings: Settings, env: readonly Fields[]): Fields {
  const runner = (name: "init" | "sidecar") => ({
    name,
    image: chooseRunnerImage(settings),
    args: [name],
    env,
    imagePullPolicy: settings.pullPolicy,
    resources: settings.resources[name] ?? SMALL_RESOURCES,
    volumeMounts: [SHARED_MOUNT],
  });
  const sidecar = {
    ...runner("sidecar"),
    ports: [{ containerPort: SIDECAR_PORT }],
    lifecycle: { preStop: { httpGet: { path: "/pre-stop", port: SIDECAR_PORT } } },
  };
  return {
    serviceAccountName: spec.serviceAccountName,
    restartPolicy: spec.restartPolicy,
    securityContext: { runAsNonRoot: true, runAsUser: 9653 },
    imagePullSecrets: nonEmpty(settings.imagePullSecrets),
    initContainers: [runner("init")],
    containers: [sidecar, mainContainer(spec, settings)],
    volumes: [...spec.volumes ?? [], { name: SHARED_VOLUME, emptyDir: {} }],
    nodeSelector: spec.nodeSelector,
    affinity: spec.affinity,
    tolerations: spec.tolerations,
  };
}
