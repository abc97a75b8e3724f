import type { Recommendation } from "../../engine/mod.ts";
import { COMPOSITION, isAnyOf, type Resource } from "../../kube/mod.ts";
import { SYMPHONY } from "./api.ts";

export function recommend(resources: readonly Resource[]): Recommendation | undefined {
  if (!resources.some((resource) => isAnyOf(resource, [COMPOSITION, SYMPHONY]))) return undefined;
  return {
    purpose: "Compositions become the Pods that Eno would start for them.",
    settings: [{
      comment: "Required: the image of the Eno controller that your cluster runs.",
      line: "executorImage: registry.example.com/eno/controller:v0.1.30",
      isSuggestion: true,
    }],
  };
}
