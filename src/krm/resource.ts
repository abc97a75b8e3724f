import type { Fields } from "../data/value.ts";
import { groupOf } from "../kube/object.ts";

/** A Kubernetes object as a function sees it. */
export interface Resource {
  /** The whole object, with the edits made so far and without the host's annotations. */
  readonly object: Fields;
  readonly apiVersion: string;
  /** The API group: `apps`, or `""` for the core group. */
  readonly group: string;
  readonly kind: string;
  /** Empty for an object that has only `generateName`. */
  readonly name: string;
  /** As written in the object. */
  readonly namespace: string | undefined;
  /** What kustomize has renamed it from. References to it still hold one of these names. */
  readonly formerNames: readonly string[];
}

/** A kind of object. */
export interface Kind {
  readonly apiVersion: string;
  readonly kind: string;
}

export const CONFIG_MAP: Kind = { apiVersion: "v1", kind: "ConfigMap" };

/** Whether `resource` is of that kind and API group, in any version. */
export function isKind(resource: Resource, { apiVersion, kind }: Kind): boolean {
  return resource.kind === kind && resource.group === groupOf(apiVersion);
}

/** The kind with its group, as kubectl takes it: `Deployment.apps`, or `Pod`. */
export function typeOf({ kind, group }: Resource): string {
  return group ? `${kind}.${group}` : kind;
}

/** An object as messages name it: `Deployment shop/web`. */
export function titleOf(
  { kind, namespace, name }: { kind: string; name: string; namespace?: string },
): string {
  return `${kind} ${namespace ? `${namespace}/` : ""}${name || "(unnamed)"}`;
}

/** What no two objects of a cluster share. `defaultNamespace` stands in for a missing one. */
export function identityOf(
  { group, kind, namespace, name }: Pick<Resource, "group" | "kind" | "namespace" | "name">,
  defaultNamespace = "",
): string {
  return `${group}/${kind}/${namespace ?? defaultNamespace}/${name}`;
}
