// What the Pods of a step are made of, whether they are bare or a StatefulSet's.
import { sha256 } from "../data/hash.ts";
import { type Fields, nonEmpty, type StringMap } from "../data/value.ts";
import {
  GROUP,
  HASH_ANNOTATION,
  PIPELINE_LABEL,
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
import { runnerImageOf, type Settings } from "./settings.ts";
import type { Step } from "./step.ts";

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
export function selectorOf({ pipeline, spec }: Step): StringMap {
  return { [PIPELINE_LABEL]: pipeline, [STEP_LABEL]: spec.name };
}

/** The source of an environment variable that the kubelet reads from the Pod itself. */
export function fromPod(fieldPath: string): Fields {
  return { valueFrom: { fieldRef: { fieldPath } } };
}

export function podTemplate(step: Step, settings: Settings): PodTemplate {
  const { spec, source: { namespace } } = step;
  const specJson = marshalAs(stepSpec, spec);
  const specValue = unexpandable(specJson);
  const statusValue = unexpandable(marshalAs(stepStatus, step.status));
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
    labels: { ...selectorOf(step), ...spec.metadata?.labels },
    annotations: {
      [HASH_ANNOTATION]: sha256(specJson).toBase64(),
      ...DEFAULT_ANNOTATIONS,
      ...spec.metadata?.annotations,
    },
    spec: (replica) => podSpec(step, settings, runnerEnv(replica)),
  };
}

/** The same JSON with no `$` in it, as the kubelet rewrites `$$` and `$(NAME)` in a variable. */
function unexpandable(json: string): string {
  return json.replaceAll("$", "\\u0024");
}

function podSpec({ spec }: Step, settings: Settings, env: readonly Fields[]): Fields {
  const runner = (name: "init" | "sidecar") => ({
    name,
    image: runnerImageOf(settings),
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
