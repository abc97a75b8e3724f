// Which snapshots and copies are still needed. Rendering and `precast prune` both decide it here.
import type { Path } from "../data/path.ts";
import type { Resource } from "../krm/resource.ts";
import { Catalog } from "./catalog.ts";
import { openPatches } from "./patches.ts";
import { type Reference, referencesOf, type Target } from "./references.ts";
import { withChanges } from "./tree.ts";

/** As much of a reference as tells what it means. */
export type Mention = Target & Pick<Reference, "isUnsettled">;

/** Every reference in an object, with those in its patches. */
export function allReferencesOf(resource: Resource, path: Path = []): Reference[] {
  const { opened } = openPatches(resource, path);
  return referencesOf(resource, withChanges(resource.object, opened), path);
}

/** Gives a look-up of the `candidates` that a reference may mean. */
export function usageFinder<T extends Resource>(
  candidates: readonly T[],
  defaultNamespace?: string,
): (reference: Mention) => readonly T[] {
  const catalog = new Catalog(candidates, defaultNamespace);
  const namesakes = Map.groupBy(candidates, ({ kind, name }) => `${kind}/${name}`);
  return (reference) => {
    if (reference.isUnsettled) return namesakes.get(`${reference.kind}/${reference.name}`) ?? [];
    const target = catalog.resolve(reference);
    return target ? [target] : [];
  };
}
