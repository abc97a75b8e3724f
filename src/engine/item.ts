// An object as the engine holds it: the resource, its text, and where it is stored.
import {
  asFields,
  asText,
  type Fields,
  filterFields,
  InputError,
  isFields,
  type Path,
  setIn,
  typeName,
  type Value,
} from "../data/mod.ts";
import { readHeader, type Resource } from "../kube/mod.ts";
import type { Fragment } from "../yaml/mod.ts";
import type { Subject } from "./results.ts";

/** Functions see only the `Resource` in it. */
export interface Item extends Resource, Location {
  /** The object as it was read. Undefined if this run generated it. */
  readonly original: Fields | undefined;
  readonly fragment: Fragment | undefined;
  /** The host's annotations, which `object` is without. */
  readonly host: Fields;
  /** What this run generated it from. */
  readonly source: Item | undefined;
}

export interface Location {
  /** The file, as messages give it. */
  readonly file: string | undefined;
  /** The directory of its nearest Kptfile, in the same terms as `file`; `.` at the top. */
  readonly packageDir: string | undefined;
}

export const NOWHERE: Location = { file: undefined, packageDir: undefined };

/** Where kustomize records the names that an object has had. */
export const PREVIOUS_NAMES = "internal.config.kubernetes.io/previousNames";

/** Where kustomize records that a generated object is to be named after its content. */
export const NEEDS_HASH_SUFFIX = "internal.config.kubernetes.io/needsHashSuffix";

/** Where Helm 4 records the template that an object came from. */
export const HELM_TEMPLATE = "postrenderer.helm.sh/postrender-filename";

const NO_NAMES: readonly string[] = [];

const HOST_PREFIXES = ["internal.config.kubernetes.io/", "internal.config.k8s.io/"];

const HOST_KEYS = new Set([
  "config.k8s.io/id",
  "config.kubernetes.io/index",
  "config.kubernetes.io/path",
  "kustomize.config.k8s.io/id",
  HELM_TEMPLATE,
]);

/** Whether an annotation is one by which a host tracks an object while functions run. */
export function isHostKey(key: string): boolean {
  return HOST_KEYS.has(key) || HOST_PREFIXES.some((prefix) => key.startsWith(prefix));
}

/** Makes an item of what was read. Throws an InputError if that is not a Kubernetes object. */
export function readItem(fragment: Fragment, location: Location): Item {
  const { object, host } = splitHost(fragment.value);
  return makeItem(object, host, fragment, location);
}

/** Makes an item of a new object. Any host annotation in it is dropped: it could choose a file. */
export function newItem(value: Fields, location: Location): Item {
  return makeItem(splitHost(value).object, {}, undefined, location);
}

function makeItem(
  object: Fields,
  host: Fields,
  fragment: Fragment | undefined,
  { file, packageDir }: Location,
): Item {
  const { apiVersion, group, kind, name, namespace } = readHeader(object);
  const formerNames = asText(host[PREVIOUS_NAMES])?.split(",") ?? NO_NAMES;
  const original = fragment && object;
  return {
    object,
    apiVersion,
    group,
    kind,
    name,
    namespace,
    formerNames,
    hasHashSuffix: host[NEEDS_HASH_SUFFIX] === "enabled",
    original,
    fragment,
    host,
    source: undefined,
    file,
    packageDir,
  };
}

function expectMap(value: Value | undefined, path: Path): Fields {
  if (isFields(value) || value === undefined || value === null) return value ?? {};
  throw new InputError(`must be a map, not ${typeName(value)}`, path);
}

const ANNOTATIONS = ["metadata", "annotations"];

function splitHost(value: Value): { object: Fields; host: Fields } {
  if (!isFields(value)) {
    throw new InputError(`expected a Kubernetes object, not ${typeName(value)}`);
  }
  const metadata = expectMap(value.metadata, ["metadata"]);
  expectMap(metadata.labels, ["metadata", "labels"]);
  const annotations = expectMap(metadata.annotations, ANNOTATIONS);

  const keys = Object.keys(annotations);
  const hostCount = keys.filter(isHostKey).length;
  if (hostCount === 0) return { object: value, host: {} };
  if (hostCount === keys.length) {
    const bare = filterFields(metadata, (key) => key !== "annotations");
    return { object: { ...value, metadata: bare }, host: annotations };
  }
  return {
    object: setIn(value, ANNOTATIONS, filterFields(annotations, (key) => !isHostKey(key))),
    host: filterFields(annotations, isHostKey),
  };
}

/** What the item was generated from, directly or not, or else the item itself. */
export function firstSource(item: Item): Item {
  return item.source ? firstSource(item.source) : item;
}

export function itemSubject(item: Item, path?: Path): Subject {
  return { resource: item, file: item.file, path };
}

/** As much as can be told of a value that is not a valid object. */
export function valueSubject(value: Value, file: string | undefined, path: Path): Subject {
  const { apiVersion, kind, metadata } = asFields(value);
  const { name, namespace } = asFields(metadata);
  const resource = {
    apiVersion: asText(apiVersion) ?? "",
    kind: asText(kind) ?? "object",
    name: typeof name === "object" ? "" : String(name ?? ""),
    namespace: asText(namespace),
  };
  return { resource: isFields(value) ? resource : undefined, file, path };
}
