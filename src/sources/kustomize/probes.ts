// Keeps through a build what kustomize shows to its transformers, and leaves out of its output.
import { type Fields, isList, setIn } from "../../data/mod.ts";
import { type Item, NOWHERE, PREVIOUS_NAMES, readItem } from "../../engine/mod.ts";
import { getAnnotations, LOCAL_CONFIG } from "../../kube/mod.ts";
import { writeJson, writeYaml } from "../../yaml/mod.ts";
import type { Layer } from "./layers.ts";

export function withProbes(layer: Layer): Layer {
  const own = layer.kustomization.transformers ?? [];
  // What is not a list stays, for kustomize to refuse.
  const transformers = isList(own) ? [...own, ...PROBES] : own;
  return { ...layer, kustomization: { ...layer.kustomization, transformers } };
}

// As a transformer, precast sees local-config objects and the names that objects had. The end of a
// build drops both, so two built-in patches save them under other keys, and they are put back after.
const SAVED = "saved.precast.dev/";

/** The last transformers of the build. Before any patch, kustomize records each object's name. */
const PROBES: readonly string[] = [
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

/** Returns an object from the build as it stood before the probes. */
export function withoutProbes({ object }: Item): Item {
  const annotations = Object.entries(getAnnotations(object))
    .map(([key, value]) => [key.startsWith(SAVED) ? key.slice(SAVED.length) : key, value]);
  const value = setIn(object, ["metadata", "annotations"], Object.fromEntries(annotations));
  return readItem({ value, text: undefined, hasDash: false }, NOWHERE);
}
