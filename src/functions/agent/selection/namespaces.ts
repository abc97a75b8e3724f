// Which workloads ask for the agent, by their annotations and their namespace.
import { type Context, generatedBy } from "../../../engine/mod.ts";
import {
  getLabels,
  getPodAnnotations,
  isKind,
  NAMESPACE,
  type Workload,
} from "../../../kube/mod.ts";
import type { Agent } from "../spec/agent.ts";
import { INJECTION, NAMESPACE_LABEL } from "../annotations.ts";
import type { Settings } from "../settings.ts";

const SYSTEM_NAMESPACES = ["kube-system", "kube-public", "kube-node-lease"];

/** `unknown` is a no only for lack of the workload's Namespace, whose label could select it. */
export type Verdict = "yes" | "no" | "unknown";

export function workloadSelector(
  { visible, settings, defaultNamespace }: Context<Settings>,
  { spec }: Agent,
): (workload: Workload) => Verdict {
  const listed = new Set(spec.sidecar.enableNamespacesByDefault);
  const labelled = new Map(
    visible.filter((resource) => isKind(resource, NAMESPACE)).map((
      { name, object },
    ) => [name, getLabels(object)[NAMESPACE_LABEL] === "enabled"]),
  );
  const injectsUnknown = (namespace: string | undefined) =>
    settings.unknownNamespace === "auto"
      ? namespace === undefined || listed.size === 0
      : settings.unknownNamespace === "inject";

  return (workload) => {
    const optIn = getPodAnnotations(workload)[INJECTION];
    if (optIn === "false") return "no";
    // Generated pods must ask for it, since most Dataflow steps listen on the agent's 8080.
    if (optIn !== "true" && generatedBy(workload.resource.object) !== undefined) return "no";

    const namespace = workload.resource.namespace ?? defaultNamespace;
    if (namespace === undefined) {
      return optIn === "true" || injectsUnknown(namespace) ? "yes" : "no";
    }
    if (listed.has(namespace)) return "yes";
    if (labelled.has(namespace)) return labelled.get(namespace) ? "yes" : "no";
    if (optIn === "true") return "yes";
    return injectsUnknown(namespace) && !SYSTEM_NAMESPACES.includes(namespace) ? "yes" : "unknown";
  };
}
