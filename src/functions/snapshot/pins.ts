// Pointing the user's references at snapshots and copies, with the record that undoes it.
import * as z from "zod/mini";
import {
  type Change,
  type Fields,
  InputError,
  nonEmpty,
  own,
  type StringMap,
} from "../../data/mod.ts";
import type { Context } from "../../engine/mod.ts";
import { marshal } from "../../go/mod.ts";
import {
  converted,
  getAnnotations,
  nonEmptyText,
  type Resource,
  validate,
  withAnnotation,
  withoutAnnotation,
} from "../../kube/mod.ts";
import { isJson } from "../../yaml/mod.ts";
import { PINS } from "./annotations.ts";
import { mayBeHidden } from "./hidden.ts";
import { indexTargets, isTemplate, specPath } from "./kinds.ts";
import { withNames } from "./patches.ts";
import { findAllTargets, isToConfigMap, type TargetReference } from "./references.ts";

/** A reference, and the name that it is to have. */
export type Pin = readonly [reference: TargetReference, name: string];

export function pin(context: Context, resource: Resource, pins: readonly Pin[]): void {
  if (pins.length === 0) return;
  const added = Object.fromEntries(pins.map(([reference, name]) => [name, reference.name]));
  rewrite(context, resource, pins, { ...readPins(context, resource), ...added });
}

/** Puts back the names that pins replaced, except where the source may only be hidden. */
export function unpinAll(context: Context): void {
  const pinned = context.resources.filter(({ object }) =>
    getAnnotations(object)[PINS] !== undefined
  );
  if (pinned.length === 0) return;
  const index = indexTargets(
    [...context.readOnly, ...context.resources],
    context.defaultNamespace,
  );

  for (const resource of pinned) {
    const record = readPins(context, resource);
    if (!record) continue;
    const restored: Pin[] = [];
    const kept: [string, string][] = [];
    for (const reference of findAllTargets(resource, specPath(resource))) {
      const name = own(record, reference.name);
      if (name === undefined) continue;
      const output = index.resolve(reference);
      // A template's copy stands in for its ConfigMap, and the run pins it again.
      const hasStandIn = output && isTemplate(resource) && isToConfigMap(reference);
      const isHidden = !hasStandIn && !index.resolve({ ...reference, name }) &&
        mayBeHidden(output, context.view);
      if (isHidden) kept.push([reference.name, name]);
      else restored.push([reference, name]);
    }
    rewrite(context, resource, restored, Object.fromEntries(kept));
  }
}

/** The object with the names that its author wrote, as far as its record can be read. */
export function withoutPins(resource: Resource): Fields {
  const record = validate(recordSchema, getAnnotations(resource.object)[PINS]);
  if (!record.ok || !nonEmpty(record.value)) return resource.object;
  const changes = findAllTargets(resource, specPath(resource)).flatMap(
    ({ path, name }): Change[] => {
      const original = own(record.value, name);
      return original === undefined ? [] : [[path, original]];
    },
  );
  return withNames(resource.object, changes);
}

function rewrite(
  context: Context,
  resource: Resource,
  pins: readonly Pin[],
  record: StringMap,
): void {
  const changes = pins.map(([{ path }, name]): Change => [path, name]);
  context.edit(resource, (object) => {
    const renamed = context.attempt(resource, () => withNames(object, changes)) ?? object;
    return nonEmpty(record)
      ? withAnnotation(renamed, PINS, marshal(record))
      : withoutAnnotation(renamed, PINS);
  });
}

const names = z.record(z.string(), nonEmptyText);

const recordSchema = z.prefault(
  converted(z.string(), (text) => {
    const checked = isJson(text) ? validate(names, JSON.parse(text)) : undefined;
    if (checked?.ok) return checked.value;
    throw new InputError(
      "must be a JSON object from each pinned name to the name it replaced; " +
        "restore it, or remove it and put the original names back",
    );
  }),
  "{}",
);

function readPins(context: Context, resource: Resource): StringMap | undefined {
  return context.parse(resource, recordSchema, ["metadata", "annotations", PINS]);
}
