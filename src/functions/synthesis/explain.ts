// What `diff` and `graph` are told of a synthesis.
import { asText } from "../../data/mod.ts";
import { getSource, type Lineage } from "../../engine/mod.ts";
import {
  COMPOSITION,
  getLabels,
  isKind,
  type ObjectIndex,
  objectRef,
  type Resource,
  SYNTHESIZER,
  validate,
} from "../../kube/mod.ts";
import { compositionSchema, ENO_PREFIX, synthesizerSpecSchema } from "./api.ts";
import { digestInName } from "./digest.ts";
import { findInput } from "./inputs.ts";

export function lineage(output: Resource): Lineage | undefined {
  const digest = digestInName(output.name);
  if (digest === undefined) return undefined;
  const uuid = asText(getLabels(output.object)[`${ENO_PREFIX}synthesis-uuid`]);
  return {
    original: getSource(output),
    namedAfter: "inputs",
    // A synthesis that is in flight in a cluster has a UUID of its own.
    derivedId: uuid?.startsWith(digest.slice(0, 8)) ? uuid : undefined,
  };
}

/** A Composition's Synthesizer and its bound objects. Its Pod names none of them. */
export function inputs(source: Resource, index: ObjectIndex): Resource[] {
  const composition = isKind(source, COMPOSITION) && validate(compositionSchema, source.object);
  if (!composition || !composition.ok) return [];
  const { synthesizer: { name }, bindings } = composition.value.spec;
  const synthesizer = index.resolve(objectRef(SYNTHESIZER, undefined, name));
  const spec = validate(synthesizerSpecSchema, synthesizer?.object.spec);
  if (!synthesizer || !spec.ok) return [];
  const bound = spec.value.refs.flatMap((ref) => {
    const { name = "", namespace } = bindings.findLast(({ key }) => key === ref.key)?.resource ??
      ref.resource;
    return findInput(index, ref, name, [namespace, undefined]) ?? [];
  });
  return [synthesizer, ...bound];
}
