// What a diff compares, and what it may show.
import { getIn, type Path, setIn } from "../data/path.ts";
import {
  asFields,
  entriesOf,
  equal,
  type Fields,
  isFields,
  isList,
  keysOf,
  type Value,
} from "../data/value.ts";
import { PRECAST_PREFIX } from "../krm/marks.ts";
import type { Resource } from "../krm/resource.ts";
import { annotationsOf, withoutAnnotation } from "../kube/object.ts";

/** The object without precast's notes to itself, which no controller reads. */
export function contentOf({ object }: Resource): Fields {
  const notes = keysOf(annotationsOf(object)).filter((key) => key.startsWith(PRECAST_PREFIX));
  const content = notes.reduce(withoutAnnotation, object);
  // Hosts drop an empty map of annotations, so it must not count.
  const { annotations, ...metadata } = asFields(content.metadata);
  return keysOf(asFields(annotations)).length > 0 ? content : { ...content, metadata };
}

const LAST_APPLIED = [
  "metadata",
  "annotations",
  "kubectl.kubernetes.io/last-applied-configuration",
];

/** Hides the values of every Secret in `value`, but not whether `other` has the same there. */
export function masked(value: Value, other: Value | undefined, version: "old" | "new"): Value {
  const inner = (child: Value, step: string | number) =>
    masked(child, getIn(other, [step]), version);
  if (isList(value)) return value.map(inner);
  if (!isFields(value)) return value;
  if (value.kind !== "Secret") {
    return Object.fromEntries(entriesOf(value).map(([key, child]) => [key, inner(child, key)]));
  }
  return secretPaths(value).reduce((secret, path) => {
    const [mine, theirs] = [getIn(value, path), getIn(other, path)];
    if (mine === undefined) return secret;
    const isChanged = theirs !== undefined && !equal(mine, theirs);
    return setIn(secret, path, isChanged ? `hidden (${version})` : "hidden");
  }, value);
}

function secretPaths(secret: Fields): Path[] {
  const values = ["data", "stringData"].flatMap((field) => {
    const map = secret[field];
    return isFields(map) ? keysOf(map).map((key) => [field, key]) : [[field]];
  });
  return [...values, LAST_APPLIED];
}
