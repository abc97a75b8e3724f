// The settings that `init` writes for workloads.
import type { RecommendedSetting } from "../../../engine/mod.ts";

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
