// Where a workload keeps its pod template, and the annotations on that.
import { asFields, asText, type Fields, getIn, isList, type Path } from "../data/mod.ts";
import { isKind, type Kind, ROLLOUT, WORKLOADS } from "./kinds.ts";
import { getAnnotations } from "./metadata.ts";
import type { Reference } from "./references.ts";
import { objectRef, type Resource } from "./resource.ts";

/** An object of a kind that runs pods. */
export interface Workload {
  readonly resource: Resource;
  /** Where the pod's `metadata` and `spec` are. */
  readonly pod: readonly string[];
}

/** What a Rollout's `workloadRef` can name, besides workloads. Its `template` stands at the top. */
export const POD_TEMPLATE: Kind = { apiVersion: "v1", kind: "PodTemplate" };

const BY_KIND = new Map(WORKLOADS.map((workload) => [workload.kind, workload]));

function knownPodPath(resource: Resource): readonly string[] | undefined {
  const known = BY_KIND.get(resource.kind);
  return known && isKind(resource, known) ? known.pod : undefined;
}

/** Returns the objects of the kinds in `WORKLOADS`. */
export function workloadsIn(resources: Iterable<Resource>): Workload[] {
  const workloads: Workload[] = [];
  for (const resource of resources) {
    const pod = knownPodPath(resource);
    if (pod) workloads.push({ resource, pod });
  }
  return workloads;
}

const USUAL_PLACES = [["spec", "template"], ["spec", "podTemplate"], ["template"]];

/** Returns where an object has a pod template with containers. Any kind may, in the usual places. */
export function podTemplatePath(resource: Resource): readonly string[] | undefined {
  const known = knownPodPath(resource);
  return (known ? [known] : USUAL_PLACES)
    .find((path) => isList(getIn(resource.object, [...path, "spec", "containers"])));
}

export function getPodSpec({ resource, pod }: Workload): Fields {
  return asFields(asFields(getIn(resource.object, pod)).spec);
}

export function getPodAnnotations({ resource, pod }: Workload): Fields {
  return getAnnotations(asFields(getIn(resource.object, pod)));
}

/** Returns the path of a pod template's annotation. A checksum there rolls the workload. */
export function podAnnotationPath(pod: readonly string[], key: string): string[] {
  return [...pod, "metadata", "annotations", key];
}

const WORKLOAD_REF: Path = ["spec", "workloadRef"];

/** Returns the object from which an Argo Rollout takes its pod template, if it names one. */
export function readWorkloadRef(rollout: Resource): Reference | undefined {
  if (!isKind(rollout, ROLLOUT)) return undefined;
  const { apiVersion, kind, name } = asFields(getIn(rollout.object, WORKLOAD_REF));
  if (typeof kind !== "string" || typeof name !== "string") return undefined;
  const target = objectRef({ apiVersion: asText(apiVersion) ?? "", kind }, rollout.namespace, name);
  return { ...target, path: [...WORKLOAD_REF, "name"], isInText: false };
}
