// What to look at before a FlinkCluster goes to the Spotify operator.
import type { Cluster } from "./cluster.ts";
import { CONTROL_PATH, controlOf } from "./control.ts";
import { unportableFields } from "./fields.ts";
import type { Report } from "./report.ts";

export function warnAboutCluster(cluster: Cluster, report: Report): void {
  if (cluster.spec.flinkVersion === "") {
    report.warn(
      ["spec", "flinkVersion"],
      "no version is given here or in the job, so the operator sizes memory as for Flink 1.9",
    );
  }
  if (controlOf(cluster)) {
    report.warn(
      CONTROL_PATH,
      "a self-healing sync will ask for this again and again; " +
        "remove the control once the operator has acted",
    );
  }
  if ((cluster.spec.jobManager.replicas ?? 1) !== 1) {
    report.warn(["spec", "jobManager", "replicas"], "the CRD of operator v0.6.0 allows only 1");
  }
  // A later operator may know such a field, so it is passed on.
  for (const { path, unknown } of unportableFields(cluster.spec)) {
    if (unknown) report.warn(path, unknown);
  }
}
