// What precast writes can name an object that kustomize has renamed, or that an overlay will.
import { setIn } from "../data/path.ts";
import { isLocalConfig } from "../kube/object.ts";
import { CLUSTER_KINDS, type Reference, referencesIn } from "../kube/references.ts";
import { isFromKustomize } from "./host.ts";
import { type Item, subjectOf } from "./item.ts";
import { sourceFinder } from "./marks.ts";
import { type Result, resultOf, type Severity } from "./result.ts";

/** A reference that leads to an object in sight. */
interface Link extends Reference {
  readonly from: Item;
  readonly to: Item;
}

/** Points the references in precast's work at the present names, once kustomize has finished. */
export function withPresentNames(items: readonly Item[]): Item[] {
  const stale = linksOf(items).filter(({ name, to, isInText }) => name !== to.name && !isInText);
  const staleIn = Map.groupBy(stale, ({ from }) => from);
  return items.map((item) => ({
    ...item,
    object: (staleIn.get(item) ?? [])
      .reduce((object, { path, to }) => setIn(object, path, to.name), item.object),
  }));
}

/** The references that kustomize may leave dangling, and what to tell the user of each sort. */
const HAZARDS: readonly {
  readonly severity: Severity;
  readonly applies: (link: Link) => boolean;
  readonly message: (target: string) => string;
}[] = [
  {
    severity: "warning",
    applies: ({ name, from, to }) => name !== to.name && from.namespace !== to.namespace,
    message: (target) =>
      `kustomize has renamed ${target}, and updates references only within a namespace; ` +
      'write the new name here, or set "namespace" in the kustomization',
  },
  {
    severity: "info",
    applies: ({ from, isInText }) => !isInText && from.group.includes("."),
    message: (target) =>
      `if kustomize renames ${target}, it updates this reference only when "configurations" ` +
      "lists precast's deploy/kustomize/name-references.yaml",
  },
  {
    severity: "info",
    applies: ({ isInText }) => isInText,
    message: (target) =>
      `kustomize cannot update the name of ${target} here, so run precast in the last overlay ` +
      "that renames objects",
  },
];

/**
 * Under kustomize, one message for each sort of hazard. They cannot be more definite: a function
 * sees neither the kustomization's `configurations` nor the overlays above it.
 */
export function renameNotes(items: readonly Item[]): Result[] {
  if (!items.some(({ host }) => isFromKustomize(host))) return [];
  const links = linksOf(items);
  return HAZARDS.flatMap(({ severity, applies, message }) => {
    const link = links.find(applies);
    if (!link) return [];
    const target = `the ${link.kind} "${link.name}"`;
    return resultOf(severity, message(target), subjectOf(link.from, link.path));
  });
}

/** The links from what precast has made, edited or made something from, if that will be applied. */
function linksOf(items: readonly Item[]): Link[] {
  const keyOf = (kind: string, namespace: string | undefined, name: string) =>
    `${kind}/${CLUSTER_KINDS.has(kind) ? "" : namespace ?? ""}/${name}`;
  const byName = new Map<string, Item>();
  const add = (item: Item, name: string) =>
    byName.set(keyOf(item.kind, item.namespace, name), item);
  for (const item of items) item.formerNames.forEach((name) => add(item, name));
  for (const item of items) add(item, item.name);

  const touched = items.filter(({ object, original }) => object !== original);
  const sourceOf = sourceFinder(items);
  const involved = new Set([...touched, ...touched.flatMap((item) => sourceOf(item) ?? [])]);
  return [...involved].filter(({ object }) => !isLocalConfig(object)).flatMap((from) =>
    referencesIn(from.object.spec, ["spec"]).flatMap((reference) => {
      const to = byName.get(keyOf(reference.kind, from.namespace, reference.name));
      return to ? { ...reference, from, to } : [];
    })
  );
}
