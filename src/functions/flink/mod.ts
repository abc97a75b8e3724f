// flink: each FlinkJob becomes a FlinkCluster (Spotify's operator) or a FlinkDeployment (Apache's).
import { asList, getIn } from "../../data/mod.ts";
import type { Context, KrmFunction } from "../../engine/mod.ts";
import { isKind, type Resource, serviceNameFault } from "../../kube/mod.ts";
import { checkCluster, checkControl, warnAboutCluster } from "./checks.ts";
import { buildCluster } from "./cluster.ts";
import { buildDeployment } from "./deployment/deployment.ts";
import { reportFor } from "./report.ts";
import { ARTIFACT_LISTS, FLINK_JOB, type FlinkJob, flinkJob } from "./schema/job.ts";
import { type Settings, settings } from "./schema/settings.ts";

export { recommendFlink } from "./recommend.ts";
export { flinkJob } from "./schema/job.ts";

export const flink: KrmFunction<Settings> = {
  name: "flink",
  summary: "Turn each FlinkJob into a FlinkCluster or a FlinkDeployment",
  settings,
  kinds: [FLINK_JOB],
  run(context) {
    for (const source of context.resources) {
      if (isKind(source, FLINK_JOB)) renderJob(source, context);
    }
  },
};

/** The operators make the names of Services and Pods by adding to the job's. */
const NAME_LIMITS = { FlinkCluster: 48, FlinkDeployment: 45 };

function renderJob(source: Resource, context: Context<Settings>): void {
  const { settings, defaultNamespace } = context;
  const nameFault = serviceNameFault(source.name, NAME_LIMITS[settings.target]);
  if (nameFault) context.error(source, nameFault, ["metadata", "name"]);
  const job = readJob(source, context);
  if (!job) return;

  const report = reportFor(context, source, job);
  const cluster = buildCluster(job, settings, defaultNamespace, report);
  checkCluster(cluster, report);
  checkControl(cluster, job, report);
  const isCluster = settings.target === "FlinkCluster";
  if (isCluster) warnAboutCluster(cluster, report);
  const output = isCluster ? cluster : buildDeployment(cluster, job, settings, report);
  if (nameFault) return;

  context.generate(output, source);
  context.consume(source);
}

function readJob(source: Resource, context: Context<Settings>): FlinkJob | undefined {
  const job = context.parse(source, flinkJob);
  for (const field of ["kubernetesClusterName", "kubernetesClusterRegion"] as const) {
    if (job?.spec[field]) {
      context.warn(source, "flink/ignored-field", "has no effect; remove it", ["spec", field]);
    }
  }
  // Read from the object as written, so that this fault is reported along with the schema's.
  if (ARTIFACT_LISTS.some((path) => asList(getIn(source.object, path)).length > 0)) return job;
  context.error(source, "must list a jar, unless jflyte.artifacts does", ["spec", "jarFiles"]);
  return undefined;
}
