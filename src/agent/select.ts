// Which workloads ask for the agent, by their annotations and their namespace.
import { getIn } from "../data/path.ts";
import { asFields, type Fields } from "../data/value.ts";
import type { Context } from "../krm/function.ts";
import { generatorOf } from "../krm/marks.ts";
import { isKind, type Kind } from "../krm/resource.ts";
import { annotationsOf, labelsOf } from "../kube/object.ts";
import type { Agent } from "./agent.ts";
import { INJECTION, NAMESPACE_LABEL } from "./names.ts";
import type { Settings } from "./settings.ts";
import type { Workload } from "./workload.ts";

export const NAMESPACE: Kind = { apiVersion: "v1", kind: "Namespace" };

const SYSTEM_NAMESPACES = ["kube-system", "kube-public", "kube-node-lease"];

/** `presumably not` is a no that the workload's Namespace could overturn, were it in sight. */
export type Verdict = "yes" | "no" | "presumably not";

export function selectorOf(
  { resources, readOnly, settings, defaultNamespace }: Context<Settings>,
  { spec }: Agent,
): (workload: Workload) => Verdict {
  const listed = new Set(spec.sidecar.enableNamespacesByDefault);
  const labelled = new Map(
    [...readOnly, ...resources].filter((resource) => isKind(resource, NAMESPACE)).map((
      { name, object },
    ) => [name, labelsOf(object)[NAMESPACE_LABEL] === "enabled"]),
  );
  const isPresumed = (namespace: string | undefined) =>
    settings.unknownNamespace === "auto"
      ? namespace === undefined || listed.size === 0
      : settings.unknownNamespace === "inject";

  return (workload) => {
    const wish = podAnnotationsOf(workload)[INJECTION];
    if (wish === "false") return "no";
    // Generated pods do not declare all their ports: a Dataflow step listens on the agent's 8080.
    if (wish !== "true" && generatorOf(workload.resource.object) !== undefined) return "no";

    const namespace = workload.resource.namespace ?? defaultNamespace;
    if (namespace === undefined) return wish === "true" || isPresumed(namespace) ? "yes" : "no";
    if (listed.has(namespace)) return "yes";
    if (labelled.has(namespace)) return labelled.get(namespace) ? "yes" : "no";
    if (wish === "true") return "yes";
    return isPresumed(namespace) && !SYSTEM_NAMESPACES.includes(namespace)
      ? "yes"
      : "presumably not";
  };
}

export function podAnnotationsOf({ resource, pod }: Workload): Fields {
  return annotationsOf(asFields(getIn(resource.object, pod)));
}
