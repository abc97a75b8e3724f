// Converts a finished FlinkCluster to the Apache operator's FlinkDeployment, in native
// application mode. Whatever has no counterpart there is an error, never dropped.
import { type Fields, filterFields, nonEmpty } from "../../data/value.ts";
import type { Cluster } from "../cluster.ts";
import { CONTROL } from "../control.ts";
import { defaultsFor } from "../defaults.ts";
import type { Report } from "../report.ts";
import type { FlinkJob } from "../schema/job.ts";
import type { Settings } from "../schema/settings.ts";
import { parseVersion } from "../version.ts";
import { checkFields, checkValues } from "./checks.ts";
import { configurationOf } from "./configuration.ts";
import { jobOf } from "./job.ts";
import { podTemplateOf } from "./pod.ts";
import { resourceOf } from "./resources.ts";
import { scaleOf } from "./scale.ts";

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
  const { parallelism, replicas } = scaleOf(cluster, job, settings, report);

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
      serviceAccount: serviceAccountOf(cluster, report),
      flinkConfiguration: nonEmpty(configurationOf(cluster, report)),
      logConfiguration: spec.logConfig,
      ingress: ingressOf(cluster, report),
      jobManager: {
        replicas: spec.jobManager.replicas,
        resource: resourceOf("jobManager", spec.jobManager, report),
        podTemplate: podTemplateOf("jobManager", cluster, report),
      },
      taskManager: {
        replicas,
        resource: resourceOf("taskManager", spec.taskManager, report),
        podTemplate: podTemplateOf("taskManager", cluster, report),
      },
      job: { ...jobOf(cluster, report), parallelism },
    },
  };
}

function serviceAccountOf({ spec }: Cluster, report: Report): string {
  const account = spec.serviceAccountName || "default";
  if (account === "default") {
    report.warn(
      ["spec", "serviceAccountName"],
      'the job manager creates Pods, which the service account "default" usually may not; ' +
        "name one that may",
    );
  }
  return account;
}

function ingressOf({ metadata, spec }: Cluster, report: Report): Fields | undefined {
  if (!spec.jobManager.ingress) return undefined;
  const { hostFormat = "", annotations, useTls, tlsSecretName } = spec.jobManager.ingress;
  if (hostFormat === "") {
    report.error(
      ["spec", "jobManager", "ingress", "hostFormat"],
      "is required for a FlinkDeployment",
    );
  }
  const host = hostFormat.replace(/\{\{\s*\$clusterName\s*\}\}/g, metadata.name);
  return {
    template: host,
    annotations: nonEmpty(annotations),
    tls: useTls ? [{ hosts: [host], secretName: nonEmpty(tlsSecretName) }] : undefined,
  };
}
