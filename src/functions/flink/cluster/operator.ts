// What Spotify's operator, its webhook or its CRD would refuse or act on badly.
import { error, ignorableError, warning } from "../../../engine/mod.ts";
import { type Report, specPath } from "../origins.ts";
import { withOneNameEach } from "../properties.ts";
import { CONTROL_PATH } from "../schema/job.ts";
import { parseVersion } from "../values.ts";
import { checkNameLength, NO_IMAGE, NO_JAR } from "./checks.ts";
import { type Cluster, getControl } from "./cluster.ts";
import { unportableFields } from "./fields.ts";
import { checkMemory } from "./memory.ts";

/** The operator looks for this key, and its webhook refuses an update that adds or removes it. */
const READ_BY_OPERATOR = ["high-availability"];

/** Returns the FlinkCluster to write. */
export function finishCluster(cluster: Cluster, report: Report): Cluster {
  checkForSpotifyOperator(cluster, report);
  const { spec, spec: { flinkProperties: written, flinkVersion } } = cluster;
  const flinkProperties = written &&
    withOneNameEach(written, parseVersion(flinkVersion), READ_BY_OPERATOR);
  return { ...cluster, spec: { ...spec, flinkProperties } };
}

/**
 * The webhook takes 48 characters. But each Pod of a StatefulSet gets a label of at most 63 that
 * holds the job's name, `-taskmanager-` or `-jobmanager-`, and a hash of up to 10.
 */
function maxNameLength({ spec }: Cluster): number {
  if (spec.taskManager.deploymentType !== "Deployment") return 40;
  // In application mode the job manager is a Job.
  return spec.job.mode === "Application" ? 48 : 41;
}

function checkForSpotifyOperator(cluster: Cluster, report: Report): void {
  const { spec, spec: { job } } = cluster;
  checkNameLength(cluster, maxNameLength(cluster), report);
  if (!spec.image?.name) report(error(NO_IMAGE, ["spec", "image", "name"]));
  if (!job.jarFile && !job.pyFile && !job.pyModule && job.mode !== "Application") {
    report(error(NO_JAR, ["spec", "job", "jarFile"]));
  }
  if (!job.savepointsDir) {
    const message = "a savepoint needs defaultFlinkCluster.spec.job.savepointsDir";
    if (getControl(cluster) === "savepoint") report(error(message, CONTROL_PATH));
    if ((job.savepointGeneration ?? 0) > 0) {
      report(error(message, ["spec", "job", "savepointGeneration"]));
    }
  }
  checkMemory(cluster, report);
  checkAgainstCrd(cluster, report);
  if (spec.flinkVersion === "") {
    const message = "is required, unless the job gives spec.flinkVersion; " +
      "without it the operator configures the job as for Flink 1.9";
    report(ignorableError("flink/no-version", message, specPath("flinkVersion")));
  }
  if (getControl(cluster)) {
    const message = "a self-healing sync will ask for this again and again; " +
      "remove the control once the operator has acted";
    report(warning("flink/repeated-control", message, CONTROL_PATH));
  }
}

/** These errors can be ignored, as a later operator may accept what v0.6.0 does not. */
function checkAgainstCrd({ spec }: Cluster, report: Report): void {
  if ((spec.jobManager.replicas ?? 1) !== 1) {
    const message = "the CRD of operator v0.6.0 allows only 1";
    report(ignorableError("flink/job-manager-replicas", message, specPath("jobManager.replicas")));
  }
  for (const { path, unknown } of unportableFields(spec)) {
    if (unknown) report(ignorableError("flink/unknown-field", unknown, path));
  }
}
