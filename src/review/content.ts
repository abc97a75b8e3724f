// What a diff compares, what it may show, and the fields in which two versions differ.
import {
  asFields,
  equal,
  type Fields,
  formatPath,
  getIn,
  isFields,
  isList,
  own,
  type Path,
  presentEntries,
  presentKeys,
  setIn,
  type Value,
} from "../data/mod.ts";
import { PRECAST_PREFIX } from "../engine/mod.ts";
import { compareUtf8 } from "../go/mod.ts";
import { getAnnotations, type Resource, withoutAnnotation } from "../kube/mod.ts";

/** The object without precast's own annotations, which no controller reads. */
export function comparedContent({ object }: Resource): Fields {
  const keys = presentKeys(getAnnotations(object)).filter((key) => key.startsWith(PRECAST_PREFIX));
  const content = keys.reduce(withoutAnnotation, object);
  // Hosts drop an empty map of annotations, so it must not count.
  const { annotations, ...metadata } = asFields(content.metadata);
  return presentKeys(asFields(annotations)).length > 0 ? content : { ...content, metadata };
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
    return Object.fromEntries(
      presentEntries(value).map(([key, child]) => [key, inner(child, key)]),
    );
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
    return isFields(map) ? presentKeys(map).map((key) => [field, key]) : [[field]];
  });
  return [...values, LAST_APPLIED];
}

/** The deepest paths that differ, each after `base`. A list whose length has changed counts as one. */
export function changedPaths(
  before: Value | undefined,
  after: Value | undefined,
  base: Path = [],
): Path[] {
  if (isList(before) && isList(after) && before.length === after.length) {
    return before.flatMap((item, i) => changedPaths(item, after[i], [...base, i]));
  }
  if (!isFields(before) || !isFields(after)) return equal(before, after) ? [] : [base];
  return [...new Set([...presentKeys(before), ...presentKeys(after)])].sort(compareUtf8).flatMap((
    key,
  ) => changedPaths(own(before, key), own(after, key), [...base, key]));
}

const DATA_FIELDS: Path = ["data", "binaryData", "stringData"];

/** A field as people speak of it: an entry of a ConfigMap goes by its key alone. */
export function fieldName(path: Path): string {
  const [head = "", key] = path;
  return path.length === 2 && DATA_FIELDS.includes(head) ? String(key) : formatPath(path);
}
