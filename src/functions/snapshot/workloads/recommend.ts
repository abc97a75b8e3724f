// The settings that `init` writes for workloads.
import type { RecommendedSetting } from "../../../engine/mod.ts";
import { ConfigIndex, findPodReads, groupKind, type Resource } from "../../../kube/mod.ts";

/** Returns whether a FlinkJob, which becomes a workload when rendered, reads one of `resources`. */
export function hasConfiguredFlinkJob(resources: readonly Resource[]): boolean {
  const index = new ConfigIndex(resources);
  return resources.filter((resource) => groupKind(resource) === "FlinkJob.precast.dev")
    .some((job) => findPodReads(job).some((read) => index.find(job, read).length > 0));
}

export function recommendForWorkloads(randomText: string): RecommendedSetting[] {
  return [
    { comment: "The workloads that roll: all of them.", line: "workloadSelector: {}" },
    { comment: "They roll on Secrets too.", line: "secretSelector: {}" },
    {
      comment: "Keeps the checksum of an unencrypted Secret from confirming a guess at it.",
      line: `secretSalt: "${randomText}"`,
    },
  ];
}
