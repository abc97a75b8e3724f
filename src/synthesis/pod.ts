// The manifest of Eno's synthesis Pod, bare or in a Job.
import type { V1SecurityContext } from "@kubernetes/client-node";
import { type Fields, nonEmpty, type StringMap } from "../data/value.ts";
import { ENO_PREFIX } from "./api.ts";
import { containerEnv } from "./env.ts";
import type { Synthesis } from "./plan.ts";
import { affinityOf, tolerationsOf } from "./scheduling.ts";
import type { Settings } from "./settings.ts";

const MANAGED_BY_ENO = { "app.kubernetes.io/managed-by": "eno" };

/** The init container copies Eno's executor here, for the Synthesizer's image to run. */
const SHARED_MOUNT = { name: "sharedfs", mountPath: "/eno" };

const SECURITY_CONTEXT = {
  allowPrivilegeEscalation: false,
  capabilities: { drop: ["ALL"] },
  readOnlyRootFilesystem: true,
  runAsGroup: 65532,
  runAsNonRoot: true,
  runAsUser: 65532,
  seccompProfile: { type: "RuntimeDefault" },
} satisfies V1SecurityContext;

const SECOND = 1_000_000_000n;

/** The labels by which Eno finds a Pod and collects it. */
export function identifyingLabels({ composition, namespace }: Synthesis, uuid: string): StringMap {
  return {
    ...MANAGED_BY_ENO,
    [`${ENO_PREFIX}composition-name`]: composition.name,
    [`${ENO_PREFIX}composition-namespace`]: namespace,
    [`${ENO_PREFIX}synthesis-uuid`]: uuid,
  };
}

export function workloadOf(
  synthesis: Synthesis,
  settings: Settings,
  { name, uuid }: { name: string; uuid: string },
): Fields {
  const { podOverrides, podTimeout } = synthesis.synthesizer.spec;
  const namespace = settings.podNamespace || synthesis.composition.namespace;
  const labels = {
    ...settings.podLabelOverrides,
    ...podOverrides.labels,
    ...identifyingLabels(synthesis, uuid),
  };
  const annotations = nonEmpty({ ...settings.podAnnotationOverrides, ...podOverrides.annotations });
  const spec = podSpecOf(synthesis, settings, uuid);

  if (settings.workload === "Pod") {
    const metadata = { name, namespace, labels, annotations };
    return { apiVersion: "v1", kind: "Pod", metadata, spec };
  }
  return {
    apiVersion: "batch/v1",
    kind: "Job",
    metadata: { name, namespace, labels },
    spec: {
      activeDeadlineSeconds: Number((podTimeout + SECOND - 1n) / SECOND),
      template: { metadata: { labels, annotations }, spec },
    },
  };
}

function podSpecOf(synthesis: Synthesis, settings: Settings, uuid: string): Fields {
  const { image, podOverrides: { resources, affinity } } = synthesis.synthesizer.spec;
  return {
    serviceAccountName: nonEmpty(settings.podServiceAccount),
    restartPolicy: "OnFailure",
    initContainers: [{
      name: "synth-installer",
      image: settings.executorImage,
      command: ["/eno-controller", "install-executor"],
      volumeMounts: [SHARED_MOUNT],
    }],
    containers: [{
      name: "executor",
      image,
      command: [`${SHARED_MOUNT.mountPath}/executor`],
      env: containerEnv(synthesis, uuid),
      resources: nonEmpty({
        limits: nonEmpty(resources?.limits),
        requests: nonEmpty(resources?.requests),
      }),
      securityContext: SECURITY_CONTEXT,
      volumeMounts: [SHARED_MOUNT],
    }],
    volumes: [{ name: SHARED_MOUNT.name, emptyDir: { medium: "Memory" } }],
    affinity: affinityOf(affinity, settings, MANAGED_BY_ENO),
    tolerations: tolerationsOf(settings),
  };
}
