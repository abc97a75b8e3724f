// What precast writes can name an object that kustomize has renamed, or that an overlay will.
import { setIn } from "../../data/mod.ts";
import {
  type Finding,
  findSource,
  info,
  type Item,
  itemSubject,
  type Result,
  toResult,
  warning,
} from "../../engine/mod.ts";
import {
  isLocalConfig,
  ObjectIndex,
  type Reference,
  referenceFields,
  referenceFinder,
} from "../../kube/mod.ts";
import { isFromKustomize } from "../annotations.ts";

/** A reference that leads to an object in the input. */
interface Link extends Reference {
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

/** The references that kustomize may leave dangling, and what to tell the user of each sort. */
const RENAME_RISKS: readonly {
  readonly applies: (link: Link) => boolean;
  readonly describe: (target: string) => Finding;
}[] = [
  {
    applies: ({ name, from, to }) => name !== to.name && from.namespace !== to.namespace,
    describe: (target) =>
      warning(
        "kustomize/renamed-across-namespaces",
        `kustomize has renamed ${target}, and updates references only within a namespace; ` +
          'write the new name here, or set "namespace" in the kustomization',
      ),
  },
  {
    applies: ({ from, isInText }) => !isInText && from.group.includes("."),
    describe: (target) =>
      info(
        `if kustomize renames ${target}, it updates this reference only when "configurations" ` +
          "lists precast's deploy/kustomize/name-references.yaml",
      ),
  },
  {
    applies: ({ isInText }) => isInText,
    describe: (target) =>
      info(
        `kustomize cannot update the name of ${target} here, so run precast in the last overlay ` +
          "that renames objects",
      ),
  },
];

/**
 * Under kustomize, one message for each sort of risk. They cannot be more definite: a function
 * sees neither the kustomization's `configurations` nor the overlays above it.
 */
export function checkRenames(items: readonly Item[]): Result[] {
  if (!items.some(({ host }) => isFromKustomize(host))) return [];
  const links = findLinks(items);
  return RENAME_RISKS.flatMap(({ applies, describe }) => {
    const link = links.find(applies);
    if (!link) return [];
    const target = `the ${link.kind} "${link.name}"`;
    return toResult(describe(target), itemSubject(link.from, link.path));
  });
}

/** The references of each applied object that precast has generated, edited or generated from. */
function findLinks(items: readonly Item[]): Link[] {
  const index = new ObjectIndex(items);
  const findReferences = referenceFinder(referenceFields("kustomize"));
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
