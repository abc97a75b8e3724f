// What a diff compares, and the fields in which two versions differ.
import {
  asFields,
  type Fields,
  isFields,
  isList,
  presentEntries,
  presentKeys,
  type Value,
} from "../../data/mod.ts";
import { PRECAST_PREFIX } from "../../engine/mod.ts";
import { compareUtf8 } from "../../go/mod.ts";
import { getAnnotations, type Resource, withoutAnnotation } from "../../kube/mod.ts";

/** The object without precast's own annotations, which no controller reads. */
export function comparedContent({ object }: Resource): Fields {
  const keys = presentKeys(getAnnotations(object)).filter((key) => key.startsWith(PRECAST_PREFIX));
  const content = keys.reduce(withoutAnnotation, object);
  // Hosts drop an empty map of annotations, so it must not count.
  const { annotations, ...metadata } = asFields(content.metadata);
  return presentKeys(asFields(annotations)).length > 0 ? content : { ...content, metadata };
}

/** The keys of either version, sorted. */
export function allKeys(before: Fields, after: Fields): string[] {
  return [...new Set([...presentKeys(before), ...presentKeys(after)])].sort(compareUtf8);
}

/** A list or a map with each member passed through `change`. Any other value as it is. */
export function mapMembers(
  value: Value,
  change: (child: Value, step: string | number) => Value,
): Value {
  if (isList(value)) return value.map(change);
  if (!isFields(value)) return value;
  return Object.fromEntries(presentEntries(value).map(([key, child]) => [key, change(child, key)]));
}
