// What Spotify's operator, its webhook or its CRD would refuse or act on badly.
import { error, warning } from "../../../engine/mod.ts";
import { compareQuantities, formatQuantity, parseQuantity } from "../../../kube/mod.ts";
import type { Report } from "../origins.ts";
import type { RoleSpec } from "../schema/cluster.ts";
import { CONTROL_PATH } from "../schema/job.ts";
import { isAtLeast, parseVersion } from "../values.ts";
import { NO_IMAGE, NO_JAR } from "./checks.ts";
import { type Cluster, getControl, resourceBounds, type Role, ROLES } from "./cluster.ts";
import { unportableFields } from "./fields.ts";

const DEFAULT_OFF_HEAP_MIN = "600M";

export function checkForSpotifyOperator(cluster: Cluster, report: Report): void {
  const { spec, spec: { job } } = cluster;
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
  if (spec.flinkVersion === "" || parseVersion(spec.flinkVersion)) {
    for (const role of ROLES) checkMemoryFields(role, spec[role], spec.flinkVersion, report);
  }
  warnAboutCluster(cluster, report);
}

/** Flink 1.10 replaced its memory model, and the operator has separate fields for each. */
function checkMemoryFields(role: Role, spec: RoleSpec, flinkVersion: string, report: Report): void {
  const fail = (field: string, message: string) => report(error(message, ["spec", role, field]));
  const version = parseVersion(flinkVersion);
  const isModern = version !== undefined && isAtLeast(version, 1, 10);

  const ratioField = isModern ? "memoryProcessRatio" : "memoryOffHeapRatio";
  const ratio = spec[ratioField] ?? 0;
  if (ratio < 0 || ratio > 100) fail(ratioField, "must be from 0 to 100");

  if (isModern) {
    const message = "is for Flink before 1.10; use memoryProcessRatio";
    if (spec.memoryOffHeapRatio !== undefined) fail("memoryOffHeapRatio", message);
    if ((spec.memoryOffHeapMin ?? "0") !== "0") fail("memoryOffHeapMin", message);
    return;
  }
  if (spec.memoryProcessRatio !== undefined) {
    fail("memoryProcessRatio", "needs a flinkVersion of 1.10 or later");
  }
  const { request, limit } = resourceBounds(spec, "memory");
  const memory = limit ?? request;
  const least = spec.memoryOffHeapMin ?? DEFAULT_OFF_HEAP_MIN;
  if (memory && compareQuantities(parseQuantity(least), memory) > 0) {
    fail("memoryOffHeapMin", `${least} exceeds the memory (${formatQuantity(memory)})`);
  }
}

function warnAboutCluster(cluster: Cluster, report: Report): void {
  if (cluster.spec.flinkVersion === "") {
    report(
      warning(
        "flink/no-version",
        "no version is given here or in the job, so the operator sizes memory as for Flink 1.9",
        ["spec", "flinkVersion"],
      ),
    );
  }
  if (getControl(cluster)) {
    report(
      warning(
        "flink/repeated-control",
        "a self-healing sync will ask for this again and again; " +
          "remove the control once the operator has acted",
        CONTROL_PATH,
      ),
    );
  }
  if ((cluster.spec.jobManager.replicas ?? 1) !== 1) {
    report(
      warning("flink/job-manager-replicas", "the CRD of operator v0.6.0 allows only 1", [
        "spec",
        "jobManager",
        "replicas",
      ]),
    );
  }
  // A later operator may know such a field, so it is passed on.
  for (const { path, unknown } of unportableFields(cluster.spec)) {
    if (unknown) report(warning("flink/unknown-field", unknown, path));
  }
}
