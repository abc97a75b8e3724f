import { InputError } from "../data/error.ts";
import { type Path, setIn } from "../data/path.ts";
import {
  asFields,
  asText,
  type Fields,
  filterFields,
  isFields,
  sortOf,
  type Value,
} from "../data/value.ts";
import { annotationsOf, groupOf } from "../kube/object.ts";
import type { Fragment } from "../yaml/items.ts";
import { formerNamesOf, isHostKey } from "./host.ts";
import type { Resource } from "./resource.ts";
import type { Subject } from "./result.ts";

/** A resource with what the framework keeps to itself: its text, and where it is stored. */
export interface Item extends Resource, Location {
  /** The object as it was read. Undefined if this run generated it. */
  readonly original: Fields | undefined;
  readonly fragment: Fragment | undefined;
  /** The host's annotations, which `object` is without. */
  readonly host: Fields;
}

export interface Location {
  /** The file, as messages give it. */
  readonly file: string | undefined;
  /** The directory of its nearest Kptfile, in the same terms as `file`; `.` at the top. */
  readonly packageDir: string | undefined;
}

export const NOWHERE: Location = { file: undefined, packageDir: undefined };

/** Makes an item of what was read. Throws an InputError if that is not a Kubernetes object. */
export function readItem(fragment: Fragment, location: Location): Item {
  const { object, host } = splitHost(fragment.value);
  return itemOf(object, host, fragment, location);
}

/** Makes an item of a new object. Any host annotation in it is dropped: it could choose a file. */
export function newItem(value: Fields, location: Location): Item {
  return itemOf(splitHost(value).object, {}, undefined, location);
}

function itemOf(
  object: Fields,
  host: Fields,
  fragment: Fragment | undefined,
  { file, packageDir }: Location,
): Item {
  const { apiVersion, group, kind, name, namespace } = headerOf(object);
  const formerNames = formerNamesOf(host);
  const original = fragment && object;
  return {
    object,
    apiVersion,
    group,
    kind,
    name,
    namespace,
    formerNames,
    original,
    fragment,
    host,
    file,
    packageDir,
  };
}

type Header = Pick<Resource, "apiVersion" | "group" | "kind" | "name" | "namespace">;

export function headerOf(object: Fields): Header {
  const apiVersion = required(object.apiVersion, ["apiVersion"]);
  const kind = required(object.kind, ["kind"]);
  const { name, namespace } = asFields(object.metadata);
  return {
    apiVersion,
    group: groupOf(apiVersion),
    kind,
    name: optional(name, ["metadata", "name"]) ?? "",
    namespace: optional(namespace, ["metadata", "namespace"]),
  };
}

function optional(value: Value | undefined, path: Path): string | undefined {
  if (typeof value === "string" || value === undefined || value === null) return value || undefined;
  const cure = typeof value === "object" ? "" : "; put it in quotes";
  throw new InputError(`must be a string, not ${sortOf(value)}${cure}`, path);
}

function required(value: Value | undefined, path: Path): string {
  const text = optional(value, path);
  if (text === undefined) throw new InputError("is required", path);
  return text;
}

function expectMap(value: Value | undefined, path: Path): Fields {
  if (isFields(value) || value === undefined || value === null) return value ?? {};
  throw new InputError(`must be a map, not ${sortOf(value)}`, path);
}

const ANNOTATIONS = ["metadata", "annotations"];

function splitHost(value: Value): { object: Fields; host: Fields } {
  if (!isFields(value)) throw new InputError(`expected a Kubernetes object, not ${sortOf(value)}`);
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

/** The object as the host gets it back. */
export function withHost({ object, host, fragment }: Item): Fields {
  if (Object.keys(host).length === 0) return object;
  // In what was read, the host's keys go first so that a new annotation is added at the very end.
  const user = annotationsOf(object);
  const annotations = fragment ? { ...host, ...user } : { ...user, ...host };
  return setIn(object, ANNOTATIONS, annotations);
}

export function subjectOf(item: Item, path?: Path): Subject {
  return { resource: item, file: item.file, path };
}

/** As much as can be told of a value that is not a valid object. */
export function subjectOfValue(value: Value, file: string | undefined, path: Path): Subject {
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
