// An object with its identity read out, and the names that it goes by.
import {
  asFields,
  type Fields,
  InputError,
  memoized,
  type Path,
  typeName,
  type Value,
} from "../data/mod.ts";
import { apiGroup, type GroupKind, type Kind } from "./kinds.ts";

/** What names one object. */
export interface ObjectRef extends GroupKind {
  /** As written, so it may be absent. */
  readonly namespace: string | undefined;
  /** Empty for an object that has only `generateName`. */
  readonly name: string;
}

/** A Kubernetes object as a function sees it. */
export interface Resource extends ObjectRef {
  /** The whole object, with the edits made so far and without the host's annotations. */
  readonly object: Fields;
  readonly apiVersion: string;
  /** What kustomize has renamed it from. References to it still hold one of these names. */
  readonly formerNames: readonly string[];
  /** Set while kustomize is building it, if its name will end with a hash of its content. */
  readonly hasHashSuffix?: boolean;
}

export function objectRef(
  { apiVersion, kind }: Kind,
  namespace: string | undefined,
  name: string,
): ObjectRef {
  return { group: apiGroup(apiVersion), kind, namespace, name };
}

/** An object as messages name it: `Deployment shop/web`. */
export function displayName(
  { kind, namespace, name }: { kind: string; name: string; namespace?: string },
): string {
  return `${kind} ${namespace ? `${namespace}/` : ""}${name || "(unnamed)"}`;
}

/** What no two objects of a cluster share. `defaultNamespace` stands in for a missing one. */
export function objectId(
  { group, kind, namespace, name }: ObjectRef,
  defaultNamespace = "",
): string {
  return `${group}/${kind}/${namespace ?? defaultNamespace}/${name}`;
}

/** Kinds are compared all the time, and V8 compares by address only strings that have been keys. */
const interned = memoized((text: string): string => Object.keys({ [text]: true })[0] ?? text);

/** Throws an InputError if one of these fields is missing, or is not a string. */
export function readHeader(object: Fields): ObjectRef & Kind {
  const apiVersion = interned(required(object.apiVersion, ["apiVersion"]));
  const kind = interned(required(object.kind, ["kind"]));
  const { name, namespace } = asFields(object.metadata);
  return {
    apiVersion,
    group: interned(apiGroup(apiVersion)),
    kind,
    name: optional(name, ["metadata", "name"]) ?? "",
    namespace: optional(namespace, ["metadata", "namespace"]),
  };
}

function optional(value: Value | undefined, path: Path): string | undefined {
  if (typeof value === "string" || value === undefined || value === null) return value || undefined;
  const cure = typeof value === "object" ? "" : "; put it in quotes";
  throw new InputError(`must be a string, not ${typeName(value)}${cure}`, path);
}

function required(value: Value | undefined, path: Path): string {
  const text = optional(value, path);
  if (text === undefined) throw new InputError("is required", path);
  return text;
}
