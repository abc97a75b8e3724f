// The fields of a FlinkCluster's spec (operator v0.6.0), and which of them a FlinkDeployment has.
import { asFields, getIn, type Path, presentKeys, suggestion } from "../../../data/mod.ts";
import type { ClusterSpec } from "../schema/cluster.ts";
import { words } from "../values.ts";

interface Section {
  /** Its dotted path. */
  readonly at: string;
  readonly portable: readonly string[];
  readonly clusterOnly?: readonly string[];
}

const ROLE = `replicas resources podLabels podAnnotations nodeSelector affinity tolerations
  securityContext hostAliases initContainers sidecars volumes volumeMounts volumeClaimTemplates
  extraPorts livenessProbe readinessProbe`;
const ROLE_CLUSTER_ONLY = "ports memoryProcessRatio memoryOffHeapRatio memoryOffHeapMin";

const SECTIONS: readonly Section[] = [
  {
    at: "spec",
    portable: words(
      `flinkVersion image serviceAccountName flinkProperties logConfig envVars envFrom
      hadoopConfig gcpConfig jobManager taskManager job`,
    ),
    clusterOnly: words(`batchScheduler batchSchedulerName podDisruptionBudget recreateOnUpdate
      revisionHistoryLimit`),
  },
  { at: "spec.image", portable: words("name pullPolicy pullSecrets") },
  { at: "spec.hadoopConfig", portable: words("configMapName mountPath") },
  { at: "spec.gcpConfig", portable: words("serviceAccount") },
  { at: "spec.gcpConfig.serviceAccount", portable: words("secretName keyFile mountPath") },
  {
    at: "spec.jobManager",
    portable: words(`${ROLE} accessScope ingress`),
    clusterOnly: words(`${ROLE_CLUSTER_ONLY} ServiceLabels ServiceAnnotations`),
  },
  { at: "spec.jobManager.resources", portable: words("requests limits claims") },
  {
    at: "spec.jobManager.ingress",
    portable: words("hostFormat annotations useTls tlsSecretName"),
  },
  {
    at: "spec.taskManager",
    portable: words(ROLE),
    clusterOnly: words(`${ROLE_CLUSTER_ONLY} deploymentType horizontalPodAutoscaler`),
  },
  { at: "spec.taskManager.resources", portable: words("requests limits claims") },
  {
    at: "spec.job",
    portable: words(
      `jarFile className args parallelism fromSavepoint allowNonRestoredState savepointsDir
      autoSavepointSeconds savepointGeneration volumes volumeMounts initContainers mode
      restartPolicy takeSavepointOnUpdate`,
    ),
    clusterOnly: words(
      `cleanupPolicy classPath pyFile pyFiles pyModule noLoggingToStdout cancelRequested
      maxStateAgeToRestoreSeconds savepointFormatType resources podLabels podAnnotations
      nodeSelector affinity tolerations securityContext hostAliases`,
    ),
  },
];

/** A field that cannot be converted to a FlinkDeployment. */
export interface UnportableField {
  readonly path: Path;
  /** The error message, if a FlinkCluster has no such field either. */
  readonly unknown?: string;
}

export function unportableFields(spec: ClusterSpec): UnportableField[] {
  return SECTIONS.flatMap(({ at, portable, clusterOnly = [] }) => {
    const path = at.split(".");
    const others = presentKeys(asFields(getIn({ spec }, path))).filter((key) =>
      !portable.includes(key)
    );
    return others.map((key) => {
      const known = [...portable, ...clusterOnly];
      const unknown = known.includes(key) ? undefined : `unknown field${suggestion(key, known)}`;
      return { path: [...path, key], unknown };
    });
  });
}
