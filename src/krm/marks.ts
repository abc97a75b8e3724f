// The annotations by which precast knows its own work. Users store them in Git, so their names
// and formats are fixed for good.
import { asText, type Fields } from "../data/value.ts";
import { annotationsOf } from "../kube/object.ts";
import { type Resource, typeOf } from "./resource.ts";

/** The prefix of every annotation that precast reads or writes. */
export const PRECAST_PREFIX = "precast.dev/";

/** On a generated object: the function that made it. */
export const GENERATED_BY = "precast.dev/generated-by";

/** On a generated object: its source, as `Kind.group/name` or `Kind.group/namespace/name`. */
export const SOURCE = "precast.dev/source";

/** On a source: the function that added the local-config mark, and will remove it. */
export const CONSUMED_BY = "precast.dev/consumed-by";

/** In a subpackage: it was the pipeline of a package above that generated or consumed this. */
export const RENDERED_BY_PARENT = "precast.dev/rendered-by-parent";

/** The function that generated this object, if one did. */
export function generatorOf(object: Fields): string | undefined {
  return asText(annotationsOf(object)[GENERATED_BY]);
}

/** The functions that generated or consumed this object. */
export function ownersOf(object: Fields): string[] {
  const annotations = annotationsOf(object);
  return [annotations[GENERATED_BY], annotations[CONSUMED_BY]].filter((name) =>
    typeof name === "string"
  );
}

/**
 * The note that names `source` on an output in `namespace`. A shared namespace is left out, so the
 * note still holds after a later function has moved both.
 */
export function sourceNote(source: Resource, namespace: string | undefined): string {
  const place = source.namespace === namespace ? "" : `${source.namespace ?? ""}/`;
  return `${typeOf(source)}/${place}${source.name}`;
}

/** Gives a look-up from a generated object to its source among `resources`. */
export function sourceFinder<T extends Resource>(
  resources: readonly T[],
): (output: Resource) => T | undefined {
  const byNote = new Map<string, T>();
  const add = (resource: T, name: string) =>
    byNote.set(`${typeOf(resource)}/${resource.namespace ?? ""}/${name}`, resource);
  for (const resource of resources) resource.formerNames.forEach((name) => add(resource, name));
  for (const resource of resources) add(resource, resource.name);

  return (output) => {
    const note = asText(annotationsOf(output.object)[SOURCE]) ?? "";
    const [type, name, ...more] = note.split("/");
    return byNote.get(more.length > 0 ? note : `${type}/${output.namespace ?? ""}/${name}`);
  };
}

/** Whether an annotation says how an object is rendered or stored, and so is no part of it. */
export function isBookkeeping(key: string): boolean {
  return /^(precast\.dev|([\w.]+\.)?config\.(kubernetes|k8s)\.io|internal\.kpt\.dev)\//.test(key) ||
    key === "kubectl.kubernetes.io/last-applied-configuration";
}
