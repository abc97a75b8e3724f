// The setting `references`: the user's own field specs, beside those in kube/references.ts.
//
// A workload records the paths that hold for it. So whatever reads it later, to undo a pin or to
// draw a graph, follows them with no settings, and after the field spec has been removed.
import { asFields, formatPath, getIn } from "../../../../data/mod.ts";
import type { Context } from "../../../../engine/mod.ts";
import {
  annotationText,
  CONFIG_MAP,
  getAnnotations,
  type GroupKind,
  type Reference,
  referenceFinder,
  type Resource,
  withAnnotation,
  withoutAnnotation,
} from "../../../../kube/mod.ts";
import { PINS, REFERENCES } from "../annotations.ts";
import type { UserFieldSpec } from "../settings.ts";

/** The field specs that hold for an object's kind. */
export function matchingFieldSpecs(
  { group, kind }: GroupKind,
  specs: readonly UserFieldSpec[],
): UserFieldSpec[] {
  return specs.filter((spec) => spec.kind === kind && (spec.group ?? group) === group);
}

/** The references that the field specs find in an object, whether or not it has recorded them. */
export function findByFieldSpecs(resource: Resource, specs: readonly UserFieldSpec[]): Reference[] {
  return matchingFieldSpecs(resource, specs).flatMap(({ path }) => findAtPath(resource, path));
}

/** Records the paths that find a name in the workload, beside any that a kept pin still needs. */
export function recordFieldSpecs(
  context: Context,
  workload: Resource,
  specs: readonly UserFieldSpec[],
): void {
  const paths = matchingFieldSpecs(workload, specs).map(({ path }) => path)
    .filter((path) => findAtPath(workload, path).length > 0);
  if (paths.length === 0) return;
  const record = [...new Set([...paths, ...recordedPaths(workload)])].sort().join();
  context.edit(workload, (object) => withAnnotation(object, REFERENCES, record));
}

/** To be called once pins are undone. */
export function forgetFieldSpecs(context: Context, resources: readonly Resource[]): void {
  for (const resource of resources) {
    const annotations = getAnnotations(resource.object);
    if (annotations[REFERENCES] === undefined || annotations[PINS] !== undefined) continue;
    context.edit(resource, (object) => withoutAnnotation(object, REFERENCES));
  }
}

/** `found`, with the references at the paths that the object has recorded. */
export function withRecordedFieldSpecs(resource: Resource, found: Reference[]): Reference[] {
  const paths = recordedPaths(resource);
  if (paths.length === 0) return found;
  const all = [...found, ...paths.flatMap((path) => findAtPath(resource, path))];
  return [...new Map(all.map((reference) => [formatPath(reference.path), reference])).values()];
}

function recordedPaths(resource: Resource): string[] {
  return annotationText(resource, REFERENCES)?.split(",") ?? [];
}

/** As in kustomize, a path may also end at a map with a `name`. */
function findAtPath(resource: Resource, path: string): Reference[] {
  const specs = [path, `${path}/name`].map((path) => ({
    target: CONFIG_MAP,
    referrer: resource,
    path,
  }));
  return referenceFinder(specs)(resource).filter((reference) => {
    if (reference.path.at(-1) !== "name") return true;
    // Flux's `valuesFrom`, for one, lists Secrets and ConfigMaps alike.
    const { kind, namespace } = asFields(getIn(resource.object, reference.path.slice(0, -1)));
    return (kind ?? CONFIG_MAP.kind) === CONFIG_MAP.kind &&
      (!namespace || namespace === resource.namespace);
  });
}
