// Converts a FlinkCluster to a FlinkDeployment. The result may still lack required fields.
import { nonEmpty } from "../../../data/mod.ts";
import { type Cluster, getControl } from "../cluster/cluster.ts";
import type { Report } from "../origins.ts";
import type { Role } from "../schema/cluster.ts";
import { type DeploymentSpec, FLINK_DEPLOYMENT } from "../schema/deployment.ts";
import { parseVersion } from "../values.ts";
import { convertConfiguration } from "./configuration.ts";
import { convertIngress } from "./ingress.ts";
import { convertPodTemplate } from "./pod.ts";
import { convertResource } from "./resources.ts";
import type { Scale } from "./scale.ts";

export type Deployment = {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: Cluster["metadata"];
  readonly spec: DeploymentSpec;
};

export function convertCluster(cluster: Cluster, scale: Scale, report: Report): Deployment {
  const { metadata, spec, spec: { job } } = cluster;
  const version = parseVersion(spec.flinkVersion);
  const convertRole = (role: Role, replicas: number | undefined) => ({
    replicas,
    resource: convertResource(role, spec[role], report),
    podTemplate: convertPodTemplate(role, cluster, report),
  });
  return {
    ...FLINK_DEPLOYMENT,
    metadata,
    spec: {
      flinkVersion: version && `v${version.major}_${version.minor}`,
      image: nonEmpty(spec.image?.name),
      imagePullPolicy: spec.image?.pullPolicy,
      serviceAccount: spec.serviceAccountName || "default",
      flinkConfiguration: convertConfiguration(cluster, report),
      logConfiguration: spec.logConfig,
      ingress: convertIngress(cluster),
      jobManager: convertRole("jobManager", spec.jobManager.replicas),
      taskManager: convertRole("taskManager", scale.replicas),
      job: {
        jarURI: job.jarFile?.replace(/^\//, "local:///"),
        entryClass: job.className,
        args: job.args,
        state: getControl(cluster) === "job-cancel" ? "suspended" : "running",
        upgradeMode: job.savepointsDir ? "savepoint" : "stateless",
        initialSavepointPath: nonEmpty(job.fromSavepoint),
        allowNonRestoredState: job.allowNonRestoredState,
        savepointTriggerNonce: job.savepointGeneration || undefined,
        parallelism: scale.parallelism,
      },
    },
  };
}
