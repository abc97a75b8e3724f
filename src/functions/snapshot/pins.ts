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
import { isGeneratedName, isNamedAfter, nameStem } from "./names.ts";
import { withNames } from "./patches.ts";
import { findAllTargets, isExternal, isToConfigMap, type TargetReference } from "./references.ts";
import type { Settings } from "./settings.ts";

/** A reference, and the name that it is to have. */
export type Pin = readonly [reference: TargetReference, name: string];

export function pin(context: Context, resource: Resource, pins: readonly Pin[]): void {
  if (pins.length === 0) return;
  const added = Object.fromEntries(pins.map(([reference, name]) => [name, reference.name]));
  rewrite(context, resource, pins, { ...readPins(context, resource), ...added });
}

/**
 * Puts back the names that pins replaced, except where the source may only be hidden. Gives the
 * objects that were pinned.
 */
export function unpinAll(
  context: Context<Settings>,
  resources: readonly Resource[],
  held: ReadonlySet<Resource>,
): Resource[] {
  const pinned = resources.filter(({ object }) => getAnnotations(object)[PINS] !== undefined);
  if (pinned.length === 0) return [];
  const index = indexTargets(
    [...context.readOnly, ...context.resources],
    context.defaultNamespace,
  );

  for (const resource of pinned) {
    const record = readPins(context, resource);
    if (!record || held.has(resource)) continue;
    const restored: Pin[] = [];
    const kept: [string, string][] = [];
    const references = findAllTargets(resource, specPath(resource));
    for (const reference of references) {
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
    const strays = references.filter((reference) =>
      own(record, reference.name) === undefined && isGeneratedName(reference.name) &&
      !index.resolve(reference) && !isExternal(reference, context.settings)
    );
    const mended = context.view === "selection" ? [] : mend(context, resource, strays, restored);
    rewrite(context, resource, [...restored, ...mended], Object.fromEntries(kept));
  }
  return pinned;
}

/**
 * A merge can bring in a reference that another branch pinned to a version which is now gone. Its
 * name tells the source. That the object has a sound pin to that source too tells it from a rollback
 * by hand, which must stay.
 */
function mend(
  context: Context,
  resource: Resource,
  strays: readonly TargetReference[],
  sound: readonly Pin[],
): Pin[] {
  return strays.flatMap((stray): Pin[] => {
    const siblings = sound.filter(([{ kind, name }, source]) =>
      kind === stray.kind && nameStem(name) === nameStem(stray.name) && isNamedAfter(name, source)
    );
    const [source, rival] = new Set(siblings.map(([, name]) => name));
    if (source === undefined || rival !== undefined) return [];
    context.info(resource, `${stray.name} is gone, so this follows ${source} again`, stray.path);
    return [[stray, source]];
  });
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

export function readPins(context: Context, resource: Resource): StringMap | undefined {
  return context.parse(resource, recordSchema, ["metadata", "annotations", PINS]);
}
