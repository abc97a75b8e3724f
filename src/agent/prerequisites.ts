// What the operator would create for the injected pods, and precast leaves to the user.
import type { Context } from "../krm/function.ts";
import type { Agent } from "./agent.ts";
import type { Target } from "./targets.ts";

export function reportPrerequisites(
  context: Context,
  { resource, apiKey }: Agent,
  targets: readonly Target[],
): void {
  if (targets.length === 0) return;
  const listOf = (nameOf: (target: Target) => string) => {
    const names = targets.map((target) =>
      target.namespace ? `${target.namespace}/${nameOf(target)}` : nameOf(target)
    );
    return [...new Set(names)].sort().join(", ");
  };

  if (apiKey) {
    context.info(
      resource,
      `precast makes no Secret; provide the API key as "${apiKey.key}" in Secret ` +
        listOf(() => apiKey.name),
    );
  }
  context.info(
    resource,
    "precast makes no RBAC; grant get, list and watch on pods and nodes to ServiceAccount " +
      listOf(({ pod: { spec } }) => spec.serviceAccountName || spec.serviceAccount || "default"),
  );
}
