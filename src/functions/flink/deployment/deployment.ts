// Converts a finished FlinkCluster to the Apache operator's FlinkDeployment, in native
// application mode. Whatever has no counterpart there is an error, never dropped.
import { type Fields, filterFields, nonEmpty } from "../../../data/mod.ts";
import { error, warning } from "../../../engine/mod.ts";
import { type Cluster, defaultsFor } from "../cluster.ts";
import type { Report } from "../report.ts";
import { CONTROL, type FlinkJob } from "../schema/job.ts";
import type { Settings } from "../schema/settings.ts";
import { parseVersion } from "../values.ts";
import { checkFields, checkValues } from "./checks.ts";
import { buildConfiguration } from "./configuration.ts";
import { buildJob } from "./job.ts";
import { buildPodTemplate } from "./pod.ts";
import { buildResource, buildScale } from "./resources.ts";

export function buildDeployment(
  cluster: Cluster,
  job: FlinkJob,
  settings: Settings,
  report: Report,
): Fields {
  checkFields(cluster, defaultsFor(job, settings), report);
  checkValues(cluster, report);
  const { metadata, spec } = cluster;
  const version = parseVersion(spec.flinkVersion);
  const { parallelism, replicas } = buildScale(cluster, job, settings, report);

  return {
    apiVersion: "flink.apache.org/v1beta1",
    kind: "FlinkDeployment",
    metadata: {
      ...metadata,
      annotations: nonEmpty(filterFields(metadata.annotations ?? {}, (key) => key !== CONTROL)),
    },
    spec: {
      flinkVersion: version && `v${version.major}_${version.minor}`,
      image: spec.image?.name,
      imagePullPolicy: spec.image?.pullPolicy,
      serviceAccount: chooseServiceAccount(cluster, report),
      flinkConfiguration: nonEmpty(buildConfiguration(cluster, report)),
      logConfiguration: spec.logConfig,
      ingress: buildIngress(cluster, report),
      jobManager: {
        replicas: spec.jobManager.replicas,
        resource: buildResource("jobManager", spec.jobManager, report),
        podTemplate: buildPodTemplate("jobManager", cluster, report),
      },
      taskManager: {
        replicas,
        resource: buildResource("taskManager", spec.taskManager, report),
        podTemplate: buildPodTemplate("taskManager", cluster, report),
      },
      job: { ...buildJob(cluster, report), parallelism },
    },
  };
}

function chooseServiceAccount({ spec }: Cluster, report: Report): string {
  const account = spec.serviceAccountName || "default";
  if (account === "default") {
    report(
      warning(
        "flink/default-account",
        'the job manager creates Pods, which the service account "default" usually may not; ' +
          "name one that may",
        ["spec", "serviceAccountName"],
      ),
    );
  }
  return account;
}

function buildIngress({ metadata, spec }: Cluster, report: Report): Fields | undefined {
  if (!spec.jobManager.ingress) return undefined;
  const { hostFormat = "", annotations, useTls, tlsSecretName } = spec.jobManager.ingress;
  if (hostFormat === "") {
    report(
      error("is required for a FlinkDeployment", ["spec", "jobManager", "ingress", "hostFormat"]),
    );
  }
  const host = hostFormat.replace(/\{\{\s*\$clusterName\s*\}\}/g, metadata.name);
  return {
    template: host,
    annotations: nonEmpty(annotations),
    tls: useTls ? [{ hosts: [host], secretName: nonEmpty(tlsSecretName) }] : undefined,
  };
}
