// The manifest of Eno's synthesis Pod, bare or in a Job, and where it may run.
import type { V1SecurityContext } from "@kubernetes/client-node";
import { type Fields, nonEmpty, type StringMap } from "../../data/mod.ts";
import { type Affinity, ENO_PREFIX } from "./api.ts";
import { containerEnv } from "./env.ts";
import type { Synthesis } from "./inputs.ts";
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

export function buildWorkload(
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
  const spec = buildPodSpec(synthesis, settings, uuid);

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

function buildPodSpec(synthesis: Synthesis, settings: Settings, uuid: string): Fields {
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
    affinity: buildAffinity(affinity, settings, MANAGED_BY_ENO),
    tolerations: buildTolerations(settings),
  };
}

function buildTolerations(
  { taintTolerationKey: key, taintTolerationValue: value }: Settings,
): Fields[] | undefined {
  if (!key) return undefined;
  const match = value ? { operator: "Equal", value } : { operator: "Exists" };
  return [{ key, ...match, effect: "NoSchedule" }];
}

/** The built-in terms, followed by the Synthesizer's. Pods with `peers` as labels spread out. */
function buildAffinity(own: Affinity, settings: Settings, peers: StringMap): Fields {
  const nodeSelectorTerms = nonEmpty([...nodeTerms(settings), ...requiredNodeTerms(own)]);
  const spread = {
    weight: 100,
    podAffinityTerm: {
      labelSelector: { matchLabels: peers },
      topologyKey: "kubernetes.io/hostname",
    },
  };
  return {
    nodeAffinity: nonEmpty({
      requiredDuringSchedulingIgnoredDuringExecution: nodeSelectorTerms && { nodeSelectorTerms },
      preferredDuringSchedulingIgnoredDuringExecution: nonEmpty(
        own.nodeAffinity?.preferredDuringSchedulingIgnoredDuringExecution,
      ),
    }),
    podAffinity: own.podAffinity,
    podAntiAffinity: {
      requiredDuringSchedulingIgnoredDuringExecution: nonEmpty(
        own.podAntiAffinity?.requiredDuringSchedulingIgnoredDuringExecution,
      ),
      preferredDuringSchedulingIgnoredDuringExecution: [
        spread,
        ...own.podAntiAffinity?.preferredDuringSchedulingIgnoredDuringExecution ?? [],
      ],
    },
  };
}

export function requiredNodeTerms({ nodeAffinity }: Affinity): readonly Fields[] {
  return nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms ?? [];
}

function nodeTerms({ nodeAffinityKey: key, nodeAffinityValue: value }: Settings): Fields[] {
  if (!key) return [];
  const match = value ? { operator: "In", values: [value] } : { operator: "Exists" };
  return [{ matchExpressions: [{ key, ...match }] }];
}
