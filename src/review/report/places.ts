// Words for the objects that something applies to, and for where they lie.
import { counted } from "../../data/mod.ts";
import { displayName } from "../../kube/mod.ts";

/** Makes the user's text safe to stand in a sentence. */
export type Quote = (text: string) => string;

/** An object, with the file or the source that it is in. */
export interface Placed {
  readonly kind: string;
  readonly namespace: string | undefined;
  readonly name: string;
  /** Undefined where the user has named the only place that there is. */
  readonly place: string | undefined;
}

/** Past this, objects and places are only counted. JSON has them all. */
const MOST_NAMED = 20;
/** What reaches more kinds is a label or the like, and then the names tell little. */
const MOST_KINDS = 4;

export function describePlaces(objects: readonly Placed[], quote: Quote): string {
  const places = [...new Set(objects.flatMap(({ place }) => place ?? []))];
  const rest = places.length > MOST_NAMED ? ` and ${places.length - MOST_NAMED} more` : "";
  return places.length > 0 ? ` in ${places.slice(0, MOST_NAMED).map(quote).join(", ")}${rest}` : "";
}

/** Gathers the copies that several environments have of one object, whatever their namespaces. */
export function groupCopies<T extends Placed>(objects: readonly T[]): T[][] {
  const byName = Map.groupBy(objects, ({ kind, name }) => `${kind} ${name}`);
  return [...byName.values()].flatMap((copies) =>
    new Set(copies.map(({ place }) => place)).size === copies.length
      ? [copies]
      : [...Map.groupBy(copies, ({ namespace }) => namespace).values()]
  );
}

/** The name of one such group, with its namespace if all have the same. */
export function nameCopies(copies: readonly Placed[], quote: Quote, hasKind = true): string {
  const [first = { kind: "", name: "", namespace: undefined }] = copies;
  const isShared = copies.every(({ namespace }) => namespace === first.namespace);
  const name = displayName({ ...first, namespace: isShared ? first.namespace : undefined });
  return quote(hasKind ? name : name.slice(first.kind.length + 1));
}

/** `Deployment ci/web, ci/api, Service ci/web in app`, or `43 objects (7 Service, ...) in app`. */
export function describeObjects(objects: readonly Placed[], quote: Quote): string {
  const groups = groupCopies(objects);
  const where = describePlaces(objects, quote);
  const byKind = Map.groupBy(groups, ([first]) => first?.kind);
  if (groups.length <= MOST_NAMED && byKind.size <= MOST_KINDS) {
    // Only the first of each kind has that before its name.
    const names = [...byKind.values()].flatMap((ofKind) =>
      ofKind.map((copies, i) => nameCopies(copies, quote, i === 0))
    );
    return names.join(", ") + where;
  }
  const kinds = [...Map.groupBy(objects, ({ kind }) => kind)]
    .map(([kind, { length }]) => `${length} ${quote(kind)}`);
  return `${counted(objects.length, "object")} (${kinds.join(", ")})${where}`;
}
