// Pointing the user's references at snapshots and copies, with the record that undoes it.
import * as z from "zod/mini";
import { InputError } from "../data/error.ts";
import { nonEmpty, own, type StringMap } from "../data/value.ts";
import { marshal } from "../go/json.ts";
import type { Context } from "../krm/function.ts";
import type { Resource } from "../krm/resource.ts";
import { annotationsOf, withAnnotation, withoutAnnotation } from "../kube/object.ts";
import { converted, nonEmptyText } from "../kube/schema.ts";
import { validate } from "../kube/validate.ts";
import { isJson } from "../yaml/read.ts";
import { PINS } from "./annotations.ts";
import { Catalog } from "./catalog.ts";
import { type Reference, referencesOf } from "./references.ts";
import { mayBeHidden } from "./sight.ts";
import { type Change, withChanges } from "./tree.ts";

/** A reference, and the name that it is to have. */
export type Pin = readonly [reference: Reference, name: string];

export function pin(context: Context, resource: Resource, pins: readonly Pin[]): void {
  if (pins.length === 0) return;
  const added = Object.fromEntries(pins.map(([reference, name]) => [name, reference.name]));
  rewrite(context, resource, pins, { ...recordOf(context, resource), ...added });
}

/** Puts back the names that pins replaced, except where the source is only out of sight. */
export function unpinAll(context: Context): void {
  const pinned = context.resources.filter(({ object }) =>
    annotationsOf(object)[PINS] !== undefined
  );
  if (pinned.length === 0) return;
  const catalog = new Catalog(
    [...context.readOnly, ...context.resources],
    context.defaultNamespace,
  );

  for (const resource of pinned) {
    const record = recordOf(context, resource);
    if (!record) continue;
    const restored: Pin[] = [];
    const kept: [string, string][] = [];
    for (const reference of referencesOf(resource)) {
      const name = own(record, reference.name);
      if (name === undefined) continue;
      const isHidden = !catalog.resolve({ ...reference, name }) &&
        mayBeHidden(catalog.resolve(reference), context.view);
      if (isHidden) kept.push([reference.name, name]);
      else restored.push([reference, name]);
    }
    rewrite(context, resource, restored, Object.fromEntries(kept));
  }
}

function rewrite(
  context: Context,
  resource: Resource,
  pins: readonly Pin[],
  record: StringMap,
): void {
  const changes = pins.map(([{ path }, name]): Change => [path, name]);
  context.edit(resource, (object) => {
    const renamed = withChanges(object, changes);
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

function recordOf(context: Context, resource: Resource): StringMap | undefined {
  return context.parse(resource, recordSchema, ["metadata", "annotations", PINS]);
}
