// Tells which object of one render is which of another, even where its content has renamed it.
import { asFields, asText } from "../../data/mod.ts";
import { type Item, SOURCE } from "../../engine/mod.ts";
import { getLineage } from "../../functions/mod.ts";
import { marshal } from "../../go/mod.ts";
import {
  annotationText,
  CONFIG_MAP,
  isAnyOf,
  objectId,
  type Resource,
  SECRET,
} from "../../kube/mod.ts";
import { clusterIdentity } from "./identity.ts";

/** An object in two renders. One that was added has no `before`, and one removed no `after`. */
export type Pair =
  | { readonly before: Item; readonly after: Item }
  | { readonly before: Item; readonly after?: undefined }
  | { readonly before?: undefined; readonly after: Item };

/** The newer version, if there is one. */
export function latest({ before, after }: Pair): Item {
  return after ? after : before;
}

/** In the order of `afters`, and then what was removed. */
export function pairUp(befores: readonly Item[], afters: readonly Item[]): Pair[] {
  const identify = clusterIdentity([...befores, ...afters]);
  // The ways to match two versions, surest first. Two files may have the same object.
  const keys: readonly ((item: Item) => string | undefined)[] = [
    (item) => item.name ? `${objectId(item)} ${item.file}` : marshal(item.object),
    (item) => item.name ? identify(item) : undefined,
    (item) => item.name ? seriesId(item) : objectId({ ...item, name: shownName(item) }),
  ];
  const unpaired = new Set(befores);
  const partners = new Map<Item, Item>();
  for (const key of keys) {
    const waiting = Map.groupBy([...unpaired].reverse(), key);
    waiting.delete(undefined);
    for (const after of afters.filter((after) => !partners.has(after))) {
      const before = waiting.get(key(after))?.pop();
      if (before && unpaired.delete(before)) partners.set(after, before);
    }
  }
  return [
    ...afters.map((after): Pair => {
      const before = partners.get(after);
      return before ? { before, after } : { after };
    }),
    ...[...unpaired].map((before) => ({ before })),
  ];
}

/** The object's name, or for one that the server will name, its `generateName` and a star. */
export function shownName({ name, object }: Resource): string {
  return name || `${asText(asFields(object.metadata).generateName) ?? ""}*`;
}

export function isRenamed({ before, after }: Pair): boolean {
  return before !== undefined && after !== undefined && before.name !== after.name;
}

/** What kustomize's generators add to a name. It is hexadecimal, with five digits swapped for letters. */
const GENERATOR_HASH = /-[24-9bcdfghkmt]{10}$/;

/** The name that all versions of a content-named object stand for. Any other object's own. */
export function stableName(resource: Resource): string {
  const name = getLineage(resource)?.original.name ?? resource.name;
  return isAnyOf(resource, [CONFIG_MAP, SECRET]) ? name.replace(GENERATOR_HASH, "") : name;
}

/** What all versions of a content-named object share. Undefined for any other object. */
function seriesId(resource: Resource): string | undefined {
  const name = stableName(resource);
  if (name === resource.name) return undefined;
  const source = annotationText(resource, SOURCE)?.replace(GENERATOR_HASH, "");
  return objectId({ ...resource, name: `${source} ${name}` });
}
