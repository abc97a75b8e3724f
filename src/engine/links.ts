// What precast writes can name an object that kustomize has renamed.
import { setIn } from "../data/mod.ts";
import {
  isLocalConfig,
  ObjectIndex,
  type Reference,
  REFERENCE_FIELDS,
  referenceFinder,
  ROLE,
  TEXT_FIELDS,
} from "../kube/mod.ts";
import type { Item } from "./item.ts";
import { findSource } from "./ownership.ts";

/** A reference that leads to an object in the input. */
export interface Link extends Reference {
  readonly from: Item;
  readonly to: Item;
}

/** Points the references in precast's work at the present names, once kustomize has finished. */
export function withPresentNames(items: readonly Item[]): Item[] {
  const stale = findLinks(items).filter(({ name, to, isInText }) => name !== to.name && !isInText);
  const staleIn = Map.groupBy(stale, ({ from }) => from);
  return items.map((item) => ({
    ...item,
    object: (staleIn.get(item) ?? [])
      .reduce((object, { path, to }) => setIn(object, path, to.name), item.object),
  }));
}

/** kustomize knows where a binding names its Role. */
const findReferences = referenceFinder([
  ...REFERENCE_FIELDS.filter(({ target }) => target !== ROLE),
  ...TEXT_FIELDS,
]);

/** The references of each applied object that precast has generated, edited or generated from. */
export function findLinks(items: readonly Item[]): Link[] {
  const index = new ObjectIndex(items);
  const touched = items.filter(({ object, original }) => object !== original);
  const involved = new Set([
    ...touched,
    ...touched.flatMap((item) => findSource(item, index) ?? []),
  ]);
  return [...involved].filter(({ object }) => !isLocalConfig(object)).flatMap((from) =>
    findReferences(from, ["spec"]).flatMap((reference) => {
      const to = index.resolveAll(reference).at(-1);
      return to ? { ...reference, from, to } : [];
    })
  );
}
