// Tells which object of one render is which of another, even where its content has renamed it.
import { asFields, asText } from "../data/value.ts";
import { marshal } from "../go/json.ts";
import type { Item } from "../krm/item.ts";
import { generatorOf, SOURCE } from "../krm/marks.ts";
import { identityOf, type Resource } from "../krm/resource.ts";
import { noteOf, SNAPSHOT_OF } from "../snapshot/annotations.ts";

/** An object in two renders. One that was added has no `before`, and one removed no `after`. */
export type Pair =
  | { readonly before: Item; readonly after: Item }
  | { readonly before: Item; readonly after?: undefined }
  | { readonly before?: undefined; readonly after: Item };

/** The newer version, if there is one. */
export function latest({ before, after }: Pair): Item {
  return after ? after : before;
}

/** The ways to know an object again, surest first. */
const KEYS: readonly ((item: Item) => string | undefined)[] = [
  (item) => item.name ? identityOf(item) : marshal(item.object),
  (item) => item.name ? lineageOf(item) : identityOf({ ...item, name: nameOf(item) }),
];

/** In the order of `afters`, and then what was removed. */
export function pairUp(befores: readonly Item[], afters: readonly Item[]): Pair[] {
  const unpaired = new Set(befores);
  const partners = new Map<Item, Item>();
  for (const keyOf of KEYS) {
    const waiting = Map.groupBy([...unpaired].reverse(), keyOf);
    waiting.delete(undefined);
    for (const after of afters.filter((after) => !partners.has(after))) {
      const before = waiting.get(keyOf(after))?.pop();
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
export function nameOf({ name, object }: Resource): string {
  return name || `${asText(asFields(object.metadata).generateName) ?? ""}*`;
}

/** The kind and name of what a generated object was made from. */
export function sourceOf(output: Resource): { kind: string; name: string } {
  const parts = noteOf(output, SOURCE)?.split("/") ?? [];
  return { kind: parts[0]?.split(".")[0] ?? "", name: parts.at(-1) ?? "" };
}

/** What a content-named object stands for. The source of a copy may be the template that uses it. */
export function originalOf(output: Resource): { kind: string; name: string } {
  const name = noteOf(output, SNAPSHOT_OF);
  return name === undefined ? sourceOf(output) : { kind: output.kind, name };
}

/** What all versions of a content-named object share. Undefined for any other object. */
function lineageOf(resource: Resource): string | undefined {
  const generator = generatorOf(resource.object);
  const isContentNamed = generator === "snapshot" ||
    (generator === "synthesis" && /^synthesis-.*-[\da-f]{10}$/.test(resource.name));
  const name = `${noteOf(resource, SOURCE)} ${originalOf(resource).name}`;
  return isContentNamed ? identityOf({ ...resource, name }) : undefined;
}
