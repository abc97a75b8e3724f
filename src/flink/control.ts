// Job control: the annotation by which the Spotify operator is told to cancel or to savepoint.
import type { Cluster } from "./cluster.ts";
import type { Report } from "./report.ts";
import { CONTROLS, type FlinkJob } from "./schema/job.ts";

export const CONTROL = "flinkclusters.flinkoperator.k8s.io/user-control";
export const CONTROL_PATH = ["metadata", "annotations", CONTROL];

export function controlOf(cluster: Cluster): string | undefined {
  return cluster.metadata.annotations?.[CONTROL];
}

export function checkControl(cluster: Cluster, job: FlinkJob, report: Report): void {
  const control = controlOf(cluster);
  const annotated = job.metadata.annotations?.[CONTROL];
  if (annotated && annotated !== control) {
    report.error(CONTROL_PATH, `differs from the annotation ${CONTROL}; keep one of them`);
  }
  if (control !== undefined && !CONTROLS.some((known) => known === control)) {
    const known = CONTROLS.map((word) => `"${word}"`).join(" or ");
    report.error(CONTROL_PATH, `must be ${known}, not ${JSON.stringify(control)}`);
  }

  const { savepointsDir, savepointGeneration = 0 } = cluster.spec.job;
  if (savepointsDir) return;
  const message = "a savepoint needs defaultFlinkCluster.spec.job.savepointsDir";
  if (control === "savepoint") report.error(CONTROL_PATH, message);
  if (savepointGeneration > 0) report.error(["spec", "job", "savepointGeneration"], message);
}
