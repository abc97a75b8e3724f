// The objects that run one step.
import type { V1Service } from "@kubernetes/client-node";
import type { Fields } from "../data/value.ts";
import { REPLICA_ANNOTATION, SIDECAR_PORT } from "./dataflow.ts";
import { fromPod, podTemplate, selectorOf } from "./pod.ts";
import type { Settings } from "./settings.ts";
import { hasService, isStatefulSet, replicasOf, type Step } from "./step.ts";

export function manifestsOf(step: Step, settings: Settings): Fields[] {
  return [
    ...isStatefulSet(step, settings) ? [statefulSet(step, settings)] : pods(step, settings),
    ...hasService(step) ? [service(step)] : [],
  ];
}

function pods(step: Step, settings: Settings): Fields[] {
  const { labels, annotations, spec } = podTemplate(step, settings);
  return Array.from({ length: replicasOf(step, settings) }, (_, replica) => ({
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
    metadata: { name: step.fullName, namespace: step.source.namespace, labels: selectorOf(step) },
    spec: {
      replicas: replicasOf(step, settings),
      serviceName: step.fullName,
      podManagementPolicy: "Parallel",
      selector: { matchLabels: selectorOf(step) },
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
    spec: { ports: [{ port: 80, targetPort: SIDECAR_PORT }], selector: selectorOf(step) },
  } satisfies V1Service;
}
