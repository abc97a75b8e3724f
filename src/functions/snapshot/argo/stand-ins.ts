// A source that is absent was not always deleted. Part of a package can lack anything, and rendered
// output that is fed back in has lost its local-config ConfigMaps.
import { filterFields, memoized, type StringMap, withChanges } from "../../../data/mod.ts";
import { type Context, PRECAST_PREFIX } from "../../../engine/mod.ts";
import {
  annotationText,
  getAnnotations,
  LOCAL_CONFIG,
  type ObjectIndex,
  type Resource,
} from "../../../kube/mod.ts";
import {
  CHOICE,
  copyName,
  findAllTargets,
  indexTargets,
  isExternal,
  isGeneratedName,
  isOutput,
  isSource,
  isTemplate,
  isToConfigMap,
  labelsBeforeCopy,
  lineage,
  LOCAL_SOURCE,
  mayLackSourceOf,
  NAMINGS,
  type Settings,
  SNAPSHOT_NAME,
  SNAPSHOT_OF,
  snapshotNamesOn,
} from "../core/mod.ts";
import type { FreezeOptions } from "./parse.ts";

/**
 * Lets a template's last copy of a hidden ConfigMap stand in for it, so that its name holds.
 * `earlierPins` has the record that each template had before it was undone.
 */
export function standIns(
  context: Context,
  index: ObjectIndex,
  earlierPins: ReadonlyMap<Resource, StringMap>,
): FreezeOptions["standIn"] {
  const made = new Map<Resource, Resource>();
  const namedBy = memoized(findAllTargets);
  return (source, reference) => {
    const last = annotationText(source, SNAPSHOT_NAME);
    if (last === undefined || !isToConfigMap(reference)) return undefined;
    const snapshot = index.get({ ...source, name: last });
    const find = (name: string) => index.get({ ...reference, name }) ?? [];
    const pinned = Object.entries(earlierPins.get(source) ?? {})
      .flatMap(([name, original]) => original === reference.name ? find(name) : []);
    const others = [
      ...NAMINGS.map((naming) => copyName(last, reference.name, naming)),
      ...(snapshot ? namedBy(snapshot) : []).map(({ name }) => name),
    ].flatMap(find).filter((copy) => annotationText(copy, SNAPSHOT_OF) === reference.name);
    const copy = [...pinned, ...others].find(isOutput);
    if (!copy || !mayLackSourceOf(copy, context)) return undefined;
    return made.getOrInsertComputed(copy, asSource);
  };
}

function asSource(copy: Resource): Resource {
  const annotations = getAnnotations(copy.object);
  const object = withChanges(copy.object, [
    [["metadata", "labels"], labelsBeforeCopy(copy)],
    [["metadata", "annotations"], {
      ...filterFields(annotations, (key) => !key.startsWith(PRECAST_PREFIX)),
      [CHOICE]: "true",
      [LOCAL_CONFIG]: annotations[LOCAL_SOURCE],
    }],
  ]);
  return { ...copy, name: lineage(copy).original.name, object };
}

/**
 * The templates whose last snapshot has frozen something that the input now lacks, with no copy to
 * stand in for it, and those that call them. A new snapshot would use that live, so they keep theirs.
 */
export function findIncompleteTemplates(context: Context<Settings>): Set<Resource> {
  const { settings, resources, visible, defaultNamespace, mayLack } = context;
  const incomplete = new Set<Resource>();
  if (!mayLack("applied")) return incomplete;
  const index = indexTargets(visible, defaultNamespace);
  const callers = new Map<Resource, Resource[]>();
  for (const [template, name] of snapshotNamesOn(resources.filter(isTemplate))) {
    const snapshot = isSource(template, settings) && index.get({ ...template, name });
    for (const reference of snapshot ? findAllTargets(snapshot) : []) {
      if (!isGeneratedName(reference.name) || isExternal(reference, settings)) continue;
      const output = index.resolve(reference);
      if (output && isToConfigMap(reference)) continue;
      const called = output && index.get(lineage(output).original);
      if (called) callers.getOrInsert(called, []).push(template);
      else incomplete.add(template);
    }
  }
  for (const template of incomplete) {
    callers.get(template)?.forEach((caller) => incomplete.add(caller));
  }
  return incomplete;
}
