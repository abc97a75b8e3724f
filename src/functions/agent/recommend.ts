import type { Recommendation } from "../../engine/mod.ts";
import { isKind, type Resource } from "../../kube/mod.ts";
import { AGENT, isInSidecarMode } from "./spec/choose.ts";

export function recommend(resources: readonly Resource[]): Recommendation | undefined {
  const agents = resources.filter((resource) =>
    isKind(resource, AGENT) && isInSidecarMode(resource)
  );
  const [first, second] = agents;
  if (!first) return undefined;
  return {
    purpose: "Workloads get the Aperture agent as a sidecar, and its Agent is no longer applied.",
    settings: second
      ? [{
        comment: "Required: the one of your Agents to inject.",
        line: `name: ${JSON.stringify(first.name)}`,
        isSuggestion: true,
      }]
      : [],
  };
}
