// A source that is absent was not always deleted. A kpt selector can hide anything, and rendered
// output that is fed back in has lost its local-config ConfigMaps.
import { setIn } from "../../data/mod.ts";
import type { Context, View } from "../../engine/mod.ts";
import {
  annotationText,
  getAnnotations,
  LOCAL_CONFIG,
  type ObjectIndex,
  type Resource,
  SYNC_WAVE,
} from "../../kube/mod.ts";
import { CHOICE, LOCAL_SOURCE, SNAPSHOT_NAME } from "./annotations.ts";
import { SYNC_OPTIONS } from "./manifests.ts";
import { copyName } from "./names.ts";
import type { FreezeScope } from "./parse.ts";

/** Whether the source of `output` can still exist, although the input does not hold it. */
export function mayBeHidden(output: Resource | undefined, view: View): boolean {
  if (view !== "list") return view === "selection";
  return output !== undefined && annotationText(output, LOCAL_SOURCE) !== undefined;
}

/** Lets a template's last copy of a hidden ConfigMap stand in for it, so that its name holds. */
export function standIns({ view }: Context, index: ObjectIndex): FreezeScope["standIn"] {
  const made = new Map<Resource, Resource>();
  return (source, reference) => {
    const last = annotationText(source, SNAPSHOT_NAME);
    if (last === undefined) return undefined;
    const copy = index.get({ ...reference, name: copyName(last, reference.name) });
    if (!copy || !mayBeHidden(copy, view)) return undefined;
    return made.getOrInsertComputed(copy, () => asSource(copy, reference.name));
  };
}

function asSource(copy: Resource, name: string): Resource {
  const annotations = getAnnotations(copy.object);
  const object = setIn(copy.object, ["metadata", "annotations"], {
    [CHOICE]: "true",
    [LOCAL_CONFIG]: annotations[LOCAL_SOURCE],
    [SYNC_WAVE]: annotations[SYNC_WAVE],
    [SYNC_OPTIONS]: annotations[SYNC_OPTIONS],
  });
  return { ...copy, name, object };
}
