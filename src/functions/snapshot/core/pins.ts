// Pointing the user's references at snapshots and copies, with the record that undoes it.
import * as z from "zod/mini";
import { type Change, type Fields, nonEmpty, own, type StringMap } from "../../../data/mod.ts";
import { type Context, type JsonRecord, readRecord } from "../../../engine/mod.ts";
import { marshal } from "../../../go/mod.ts";
import {
  annotationText,
  hashedName,
  nonEmptyText,
  type Resource,
  withAnnotation,
  withoutAnnotation,
} from "../../../kube/mod.ts";
import { isOutput, LOCAL_SOURCE, PINS } from "./annotations.ts";
import { indexTargets, isTemplate, specPath } from "./kinds.ts";
import { isGeneratedName, isNamedAfter, nameStem } from "./names.ts";
import { withNames } from "./references/patches.ts";
import {
  findAllTargets,
  isExternal,
  isToConfigMap,
  type TargetReference,
} from "./references/targets.ts";
import type { Settings } from "./settings.ts";

/** A reference, and the name that it is to have. */
export type Pin = readonly [reference: TargetReference, name: string];

/** From each name that was put in to the name that it replaced. */
export const PINS_RECORD: JsonRecord<StringMap> = {
  key: PINS,
  schema: z.record(z.string(), nonEmptyText),
  ifDamaged: "must be a JSON object from each pinned name to the name it replaced; " +
    "restore it, or remove it and put the original names back",
};

export function pin(context: Context, resource: Resource, wanted: readonly Pin[]): void {
  const pins = wanted.filter(([reference, name]) => reference.name !== name);
  if (pins.length === 0) return;
  const added = Object.fromEntries(pins.map(([reference, name]) => [name, reference.name]));
  rewrite(context, resource, pins, { ...readRecord(resource, PINS_RECORD), ...added });
}

/**
 * Puts back the names that pins replaced, except where the source may only be hidden. Returns the
 * objects that were pinned, each with the record that it had.
 */
export function unpinAll(
  context: Context<Settings>,
  resources: readonly Resource[],
  incomplete: ReadonlySet<Resource>,
): Map<Resource, StringMap> {
  const pinned = new Map<Resource, StringMap>();
  for (const resource of resources) {
    const record = readRecord(resource, PINS_RECORD);
    if (record) pinned.set(resource, record);
  }
  if (pinned.size === 0) return pinned;
  const index = indexTargets(
    context.visible,
    context.defaultNamespace,
  );

  for (const [resource, record] of pinned) {
    if (incomplete.has(resource)) continue;
    const restored: Pin[] = [];
    const kept: [string, string][] = [];
    const references = findAllTargets(resource, specPath(resource));
    for (const reference of references) {
      const name = own(record, reference.name);
      if (name === undefined) continue;
      const output = index.resolve(reference);
      // A template's copy stands in for its ConfigMap, and the run pins it again.
      const hasStandIn = output && isOutput(output) && isTemplate(resource) &&
        isToConfigMap(reference);
      // One that kustomize has named after its content is its own only version.
      const isOwnVersion = output && !isOutput(output) && hashedName(output) !== undefined;
      const isHidden = !hasStandIn && !index.resolve({ ...reference, name }) &&
        (isOwnVersion || mayLackSourceOf(output, context));
      if (isHidden) kept.push([reference.name, name]);
      else restored.push([reference, name]);
    }
    const dangling = references.filter((reference) =>
      own(record, reference.name) === undefined && isGeneratedName(reference.name) &&
      !index.resolve(reference) && !isExternal(reference, context.settings)
    );
    const repaired = context.mayLack("applied")
      ? []
      : repairDanglingPins(context, resource, dangling, restored);
    rewrite(context, resource, [...restored, ...repaired], Object.fromEntries(kept));
  }
  return pinned;
}

/**
 * A Git merge can bring in a reference to a version that is gone. This points it back at its source,
 * but only if the object has a valid pin to that source too. Otherwise it may be a rollback by hand.
 */
function repairDanglingPins(
  context: Context,
  resource: Resource,
  dangling: readonly TargetReference[],
  valid: readonly Pin[],
): Pin[] {
  return dangling.flatMap((gone): Pin[] => {
    const siblings = valid.filter(([{ kind, name }, source]) =>
      kind === gone.kind && nameStem(name) === nameStem(gone.name) && isNamedAfter(name, source)
    );
    const [source, rival] = new Set(siblings.map(([, name]) => name));
    if (source === undefined || rival !== undefined) return [];
    context.info(resource, `${gone.name} is gone, so this follows ${source} again`, gone.path);
    return [[gone, source]];
  });
}

/** Whether the source of `output` can still exist, although the input does not hold it. */
export function mayLackSourceOf(output: Resource | undefined, { mayLack }: Context): boolean {
  // With the output absent too, the input is just some of the files.
  const mayBeLocal = output === undefined || annotationText(output, LOCAL_SOURCE) !== undefined;
  return mayLack(mayBeLocal ? "local-config" : "applied");
}

/** Returns the object with the names that its author wrote. Throws an InputError if it cannot tell. */
export function withoutPins(resource: Resource): Fields {
  const record = readRecord(resource, PINS_RECORD);
  if (!record) return resource.object;
  const changes = findAllTargets(resource, specPath(resource)).flatMap(
    ({ path, name }): Change[] => {
      const original = own(record, name);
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
