// A source that is absent was not always deleted. A kpt selector can hide anything, and rendered
// output that is fed back in has lost its local-config ConfigMaps.
import { setIn } from "../data/path.ts";
import type { Context, View } from "../krm/function.ts";
import type { Resource } from "../krm/resource.ts";
import { annotationsOf, LOCAL_CONFIG } from "../kube/object.ts";
import { CHOICE, LOCAL_SOURCE, noteOf, SNAPSHOT_NAME } from "./annotations.ts";
import type { Scene } from "./capture.ts";
import type { Catalog } from "./catalog.ts";
import { SYNC_OPTIONS, SYNC_WAVE } from "./content.ts";
import { copyName } from "./names.ts";

/** Whether the absent source of `output`, which may be absent itself, can still exist. */
export function mayBeHidden(output: Resource | undefined, view: View): boolean {
  if (view !== "list") return view === "selection";
  return output !== undefined && noteOf(output, LOCAL_SOURCE) !== undefined;
}

/** Lets a template's last copy of a hidden ConfigMap stand in for it, so that its name holds. */
export function standIns({ view }: Context, catalog: Catalog): Scene["standIn"] {
  const made = new Map<Resource, Resource>();
  return (source, reference) => {
    const last = noteOf(source, SNAPSHOT_NAME);
    if (last === undefined) return undefined;
    const copy = catalog.named({ ...reference, name: copyName(last, reference.name) });
    if (!copy || !mayBeHidden(copy, view)) return undefined;
    return made.getOrInsertComputed(copy, () => asSource(copy, reference.name));
  };
}

function asSource(copy: Resource, name: string): Resource {
  const annotations = annotationsOf(copy.object);
  const object = setIn(copy.object, ["metadata", "annotations"], {
    [CHOICE]: "true",
    [LOCAL_CONFIG]: annotations[LOCAL_SOURCE],
    [SYNC_WAVE]: annotations[SYNC_WAVE],
    [SYNC_OPTIONS]: annotations[SYNC_OPTIONS],
  });
  return { ...copy, name, object };
}
