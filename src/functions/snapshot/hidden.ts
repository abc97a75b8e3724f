// A source that is absent was not always deleted. Part of a package can lack anything, and rendered
// output that is fed back in has lost its local-config ConfigMaps.
import { filterFields, withChanges } from "../../data/mod.ts";
import { type Context, PRECAST_PREFIX, type View } from "../../engine/mod.ts";
import {
  annotationText,
  getAnnotations,
  LOCAL_CONFIG,
  type ObjectIndex,
  type Resource,
} from "../../kube/mod.ts";
import { CHOICE, LOCAL_SOURCE, SNAPSHOT_NAME, snapshotNamesOn } from "./annotations.ts";
import { indexTargets, isTemplate } from "./kinds.ts";
import { labelsBeforeCopy } from "./manifests.ts";
import { copyName, isGeneratedName, lineage } from "./names.ts";
import type { FreezeScope } from "./parse.ts";
import { findAllTargets, isExternal, isToConfigMap } from "./references.ts";
import { isSource } from "./selection.ts";
import { NAMINGS, type Settings } from "./settings.ts";

/** Whether the source of `output` can still exist, although the input does not hold it. */
export function mayBeHidden(output: Resource | undefined, view: View): boolean {
  if (view !== "list") return view === "selection";
  // With the output absent too, the input is just some of the files.
  return output === undefined || annotationText(output, LOCAL_SOURCE) !== undefined;
}

/** Lets a template's last copy of a hidden ConfigMap stand in for it, so that its name holds. */
export function standIns({ view }: Context, index: ObjectIndex): FreezeScope["standIn"] {
  const made = new Map<Resource, Resource>();
  return (source, reference) => {
    const last = annotationText(source, SNAPSHOT_NAME);
    if (last === undefined) return undefined;
    const copy = NAMINGS.map((naming) =>
      index.get({ ...reference, name: copyName(last, reference.name, naming) })
    )
      .find((found) => found !== undefined);
    if (!copy || !mayBeHidden(copy, view)) return undefined;
    return made.getOrInsertComputed(copy, () => asSource(copy, reference.name));
  };
}

function asSource(copy: Resource, name: string): Resource {
  const annotations = getAnnotations(copy.object);
  const object = withChanges(copy.object, [
    [["metadata", "labels"], labelsBeforeCopy(copy)],
    [["metadata", "annotations"], {
      ...filterFields(annotations, (key) => !key.startsWith(PRECAST_PREFIX)),
      [CHOICE]: "true",
      [LOCAL_CONFIG]: annotations[LOCAL_SOURCE],
    }],
  ]);
  return { ...copy, name, object };
}

/**
 * The templates whose last snapshot has frozen something that the input now lacks, with no copy to
 * stand in for it, and those that call them. A new snapshot would use that live, so they keep theirs.
 */
export function findHeldTemplates(context: Context<Settings>): Set<Resource> {
  const { view, settings, resources, readOnly, defaultNamespace } = context;
  const held = new Set<Resource>();
  if (view !== "selection") return held;
  const index = indexTargets([...readOnly, ...resources], defaultNamespace);
  const callers = new Map<Resource, Resource[]>();
  for (const [template, name] of snapshotNamesOn(resources.filter(isTemplate))) {
    const snapshot = isSource(template, settings) && index.get({ ...template, name });
    for (const reference of snapshot ? findAllTargets(snapshot) : []) {
      if (!isGeneratedName(reference.name) || isExternal(reference, settings)) continue;
      const output = index.resolve(reference);
      if (output && isToConfigMap(reference)) continue;
      const called = output && index.get(lineage(output).original);
      if (called) callers.getOrInsert(called, []).push(template);
      else held.add(template);
    }
  }
  for (const template of held) callers.get(template)?.forEach((caller) => held.add(caller));
  return held;
}
