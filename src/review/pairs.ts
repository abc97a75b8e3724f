// Tells which object of one render is which of another, even where its content has renamed it.
import { asFields, asText } from "../data/value.ts";
import { marshal } from "../go/json.ts";
import { generatorOf, SOURCE } from "../krm/marks.ts";
import { identityOf, type Resource } from "../krm/resource.ts";
import { annotationOf } from "../kube/object.ts";
import { allReferencesOf } from "../snapshot/usage.ts";

/** An object in two renders. One that was added has no `before`, and one removed no `after`. */
export type Pair<T> =
  | { readonly before: T; readonly after: T }
  | { readonly before: T; readonly after?: undefined }
  | { readonly before?: undefined; readonly after: T };

/** The newer version, if there is one. */
export function latest<T extends Resource>({ before, after }: Pair<T>): T {
  return after ? after : before;
}

type KeyOf = (resource: Resource) => string | undefined;

/** The ways to know an object again, surest first. Each is given all the objects of one side. */
const KEYS: readonly ((side: readonly Resource[]) => KeyOf)[] = [
  () => (resource) => resource.name ? identityOf(resource) : marshal(resource.object),
  () => (resource) => resource.name ? undefined : identityOf({ ...resource, ...named(resource) }),
  lineages,
];

/** In the order of `afters`, and then what was removed. */
export function pairUp<T extends Resource>(befores: readonly T[], afters: readonly T[]): Pair<T>[] {
  const unpaired = new Set(befores);
  const partners = new Map<T, T>();
  for (const keyFor of KEYS) {
    const waiting = Map.groupBy([...unpaired].reverse(), keyFor(befores));
    waiting.delete(undefined);
    const keyOf = keyFor(afters);
    for (const after of afters.filter((after) => !partners.has(after))) {
      const before = waiting.get(keyOf(after))?.pop();
      if (before && unpaired.delete(before)) partners.set(after, before);
    }
  }
  return [
    ...afters.map((after): Pair<T> => {
      const before = partners.get(after);
      return before ? { before, after } : { after };
    }),
    ...[...unpaired].map((before) => ({ before })),
  ];
}

/** The object's name, or for one that the server will name, its `generateName` and a star. */
export function named({ name, object }: Resource): { name: string } {
  return { name: name || `${asText(asFields(object.metadata).generateName) ?? ""}*` };
}

/** Whether precast has made its name from its content. */
export function isContentNamed({ object, name }: Resource): boolean {
  const generator = generatorOf(object);
  return generator === "snapshot" ||
    (generator === "synthesis" && /^synthesis-.*-[\da-f]{10}$/.test(name));
}

/** The kind and name of what a generated object was made from. */
export function sourceOf({ object }: Resource): { kind: string; name: string } {
  const parts = asText(annotationOf(object, SOURCE))?.split("/") ?? [];
  return { kind: parts[0]?.split(".")[0] ?? "", name: parts.at(-1) ?? "" };
}

/** Gives a look-up from the copy of a ConfigMap to the one snapshot that it was made for. */
export function ownerFinder(side: readonly Resource[]): (copy: Resource) => Resource | undefined {
  const snapshots = side.filter(({ object }) => generatorOf(object) === "snapshot" && object.spec);
  const owners = new Map(
    snapshots.flatMap((snapshot) =>
      allReferencesOf(snapshot).filter(({ name }) => name.startsWith("act-")).map((
        { name },
      ) => [name, snapshot])
    ),
  );
  return ({ name }) => owners.get(name);
}

/** What all versions of a content-named object share. */
function lineages(side: readonly Resource[]): KeyOf {
  const ownerOf = ownerFinder(side);
  return (resource) => {
    if (!isContentNamed(resource)) return undefined;
    const owner = ownerOf(resource);
    const name = `${annotationOf(resource.object, SOURCE)} ${owner ? sourceOf(owner).name : ""}`;
    return identityOf({ ...resource, name });
  };
}
