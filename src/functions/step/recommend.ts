import type { Recommendation } from "../../engine/mod.ts";
import { isAnyOf, type Resource } from "../../kube/mod.ts";
import { PIPELINE, STEP } from "./dataflow.ts";

export function recommend(resources: readonly Resource[]): Recommendation | undefined {
  if (!resources.some((resource) => isAnyOf(resource, [PIPELINE, STEP]))) return undefined;
  return {
    purpose: "Pipelines and Steps become Pods and Services, and are no longer applied themselves.",
    settings: [
      {
        comment: "Bare Pods would not come back after a node drain.",
        line: "workload: StatefulSet",
      },
      { comment: "Generate the account and the Role that the Pods need.", line: "rbac: true" },
    ],
  };
}
