// The annotations by which kpt and kustomize track objects while functions run.
import { asText, type Fields, setIn } from "../../data/mod.ts";
import type { Item } from "../../engine/mod.ts";
import { getAnnotations } from "../../kube/mod.ts";

const PATH = "internal.config.kubernetes.io/path";
const INDEX = "internal.config.kubernetes.io/index";
const PACKAGE_PATH = "internal.config.kubernetes.io/package-path";
const OLD_PATH = "config.kubernetes.io/path";
const OLD_INDEX = "config.kubernetes.io/index";
const IDS = [
  "internal.config.kubernetes.io/id",
  "internal.config.kubernetes.io/annotations-migration-resource-id",
  "config.k8s.io/id",
];
/** On what a selector has picked. kpt changed the spelling after 1.0.0-beta.67. */
const SELECTED = [
  "internal.config.k8s.io/kpt-resource-id",
  "internal.config.kubernetes.io/kpt-resource-id",
];
/** What kpt may put on the objects of a whole package. */
const ORDINARY = new Set([
  PATH,
  INDEX,
  PACKAGE_PATH,
  ...IDS,
  "internal.config.kubernetes.io/seqindent",
  "internal.kpt.dev/upstream-identifier",
]);
const KUSTOMIZE_ID = "kustomize.config.k8s.io/id";

/** The file that holds the object: in `kpt fn render`, from the object's own package. */
export function getFilePath(host: Fields): string | undefined {
  return asText(host[PATH]) || asText(host[OLD_PATH]) || undefined;
}

export function getFileIndex(host: Fields): number {
  return Number(host[INDEX] ?? host[OLD_INDEX] ?? 0);
}

/** The absolute directory of the object's package, which only `kpt fn render` gives. */
export function getPackagePath(host: Fields): string | undefined {
  return asText(host[PACKAGE_PATH]);
}

export function isFromKustomize(host: Fields): boolean {
  return host[KUSTOMIZE_ID] !== undefined;
}

/** The annotations that put a new object in a file, in the same package as `neighbour`. */
export function placeAt(path: string, index: number, neighbour: Fields): Fields {
  return {
    [PATH]: path,
    [OLD_PATH]: path,
    [INDEX]: String(index),
    [OLD_INDEX]: String(index),
    [PACKAGE_PATH]: neighbour[PACKAGE_PATH],
  };
}

/**
 * Drops an object's ids. With them, kpt would restore the old key order and put list comments
 * back by position, which is wrong once entries have moved. kustomize needs them to know its own.
 */
export function withoutIds(host: Fields): Fields {
  if (isFromKustomize(host) || getFilePath(host) === undefined) return host;
  return { ...host, ...Object.fromEntries(IDS.map((key) => [key, undefined])) };
}

export function isSelected(host: Fields): boolean {
  return SELECTED.some((key) => host[key] !== undefined);
}

/** An internal annotation of kpt's whose meaning is not known here, if the item has one. */
export function findUnknownAnnotation({ host, object }: Item): string | undefined {
  for (const key in host) {
    if (!ORDINARY.has(key) && key.startsWith("internal.")) return key;
  }
  for (const key in getAnnotations(object)) {
    if (key.startsWith("internal.kpt.dev/") && !ORDINARY.has(key)) return key;
  }
  return undefined;
}

/** The object as the host gets it back. */
export function withHost({ object, host, fragment }: Item): Fields {
  if (Object.keys(host).length === 0) return object;
  // In what was read, the host's keys go first so that a new annotation is added at the very end.
  const user = getAnnotations(object);
  const annotations = fragment ? { ...host, ...user } : { ...user, ...host };
  return setIn(object, ["metadata", "annotations"], annotations);
}
