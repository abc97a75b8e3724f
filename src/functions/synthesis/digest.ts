// Eno names each synthesis at random. A render must repeat itself, so here its content names it.
import {
  type Fields,
  filterFields,
  nonEmpty,
  setIn,
  sha256,
  unsetIn,
  type Value,
  withoutNulls,
} from "../../data/mod.ts";
import { isBookkeeping } from "../../engine/mod.ts";
import { marshal } from "../../go/mod.ts";
import { getAnnotations, getLabels, type Resource } from "../../kube/mod.ts";
import type { Synthesis } from "./inputs.ts";

/** Returns it in hex. `workload` must lack the name and the UUID, which are made from the digest. */
export function synthesisDigest({ synthesizer, inputs }: Synthesis, workload: Fields): string {
  return sha256(marshal({
    workload: hashedContent(workload),
    command: synthesizer.spec.command,
    inputs: inputs.map(({ ref: { key, resource: { group, kind } }, namespace, name, resource }) => (
      { key, group, kind, namespace, name, content: resource && contentHash(resource) }
    )),
  })).toHex();
}

/** `synthesis-<Composition>-<digest>`. A Job's name becomes a label, so 63 characters is the most. */
export function workloadName(composition: string, digest: string): string {
  const stem = `synthesis-${composition}`.slice(0, 52).replace(/[-.]+$/, "");
  return `${stem}-${digest.slice(0, 10)}`;
}

/** Returns the start of the digest, if `workloadName` made this name. */
export function digestInName(name: string): string | undefined {
  return /^synthesis-.*-([\da-f]{10})$/.exec(name)?.[1];
}

/** Version 8 is the one that RFC 9562 keeps for UUIDs made from a hash of one's own. */
export function derivedUuid(digest: string): string {
  return digest.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "$1-$2-8$3-8$4-$5");
}

/** Thousands of Compositions may share one large input. */
const hashes = new WeakMap<Fields, string>();

function contentHash({ object }: Resource): string {
  return hashes.getOrInsertComputed(object, () => sha256(marshal(hashedContent(object))).toHex());
}

const SERVER_FIELDS = [
  ["status"],
  ...["creationTimestamp", "generation", "managedFields", "resourceVersion", "selfLink", "uid"]
    .map((key) => ["metadata", key]),
];

/** Returns what the object's author wrote, less what a host or an API server has added. */
function hashedContent(object: Fields): Value {
  const written = SERVER_FIELDS.reduce(unsetIn, withoutBookkeeping(object));
  const bare = nonEmpty(getLabels(written)) ? written : unsetIn(written, ["metadata", "labels"]);
  return withoutNulls(bare);
}

/** The object without the annotations that only say how it is rendered or stored. */
export function withoutBookkeeping(object: Fields): Fields {
  const path = ["metadata", "annotations"];
  const kept = nonEmpty(filterFields(getAnnotations(object), (key) => !isBookkeeping(key)));
  return kept ? setIn(object, path, kept) : unsetIn(object, path);
}
