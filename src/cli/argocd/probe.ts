// As a transformer, precast sees local-config objects and the names that objects had. The end of a
// build drops both, so two built-in patches save them under other keys, and they are put back after.
import { setIn } from "../../data/path.ts";
import type { Fields } from "../../data/value.ts";
import { PREVIOUS_NAMES } from "../../krm/host.ts";
import { type Item, NOWHERE, readItem } from "../../krm/item.ts";
import { annotationsOf, LOCAL_CONFIG } from "../../kube/object.ts";
import { writeJson, writeYaml } from "../../yaml/write.ts";

const SAVED = "saved.precast.dev/";

/** The last transformers of the build. Before any patch, kustomize notes each object's name. */
export const PROBES: readonly string[] = [
  saving("copy", PREVIOUS_NAMES, { name: ".*" }),
  saving("move", LOCAL_CONFIG, { annotationSelector: LOCAL_CONFIG }),
];

function saving(op: "copy" | "move", key: string, target: Fields): string {
  const pointerTo = (key: string) => `/metadata/annotations/${key.replaceAll("/", "~1")}`;
  return writeYaml({
    apiVersion: "builtin",
    kind: "PatchTransformer",
    metadata: { name: `precast-${op}` },
    target,
    patch: writeJson([{ op, from: pointerTo(key), path: pointerTo(SAVED + key) }]),
  });
}

/** An object from the build, as it stood before the probes. */
export function restored({ object }: Item): Item {
  const annotations = Object.entries(annotationsOf(object))
    .map(([key, value]) => [key.startsWith(SAVED) ? key.slice(SAVED.length) : key, value]);
  const value = setIn(object, ["metadata", "annotations"], Object.fromEntries(annotations));
  return readItem({ value, text: undefined, hasDash: false }, NOWHERE);
}
