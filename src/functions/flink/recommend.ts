import type { Recommendation } from "../../engine/mod.ts";
import { isKind, type Resource } from "../../kube/mod.ts";
import { FLINK_JOB } from "./schema/job.ts";

export function recommend(resources: readonly Resource[]): Recommendation | undefined {
  if (!resources.some((resource) => isKind(resource, FLINK_JOB))) return undefined;
  return {
    purpose: "Each FlinkJob becomes an object for a Flink operator.",
    settings: [{
      comment: "For Apache's operator. Without this, the output is for Spotify's.",
      line: "target: FlinkDeployment",
      isSuggestion: true,
    }],
  };
}
