// As a transformer, precast sees local-config objects, and the names that objects had. The end of a
// build drops both. So a second build, with probes added, saves them under other keys.
//
// A probe is a patch, and a patch can change what kustomize makes of an object. That is why the
// objects to apply never come from that build.
import {
  asList,
  asText,
  type Fields,
  InputError,
  mapNumbers,
  presentEntries,
  setIn,
} from "../../data/mod.ts";
import {
  type Item,
  NEEDS_HASH_SUFFIX,
  NOWHERE,
  PREVIOUS_NAMES,
  readItem,
} from "../../engine/mod.ts";
import {
  displayName,
  getAnnotations,
  isLocalConfig,
  LOCAL_CONFIG,
  objectId,
} from "../../kube/mod.ts";
import { writeJson, writeYaml } from "../../yaml/mod.ts";
import type { Copy } from "./copy.ts";
import type { Layer } from "./layers.ts";

const SAVED = "saved.precast.dev/";
const NAME = `${SAVED}name`;

const pointerTo = (key: string): string => `/metadata/annotations/${key.replaceAll("/", "~1")}`;

/** Unlike a PatchTransformer, this kind does not count as a change of name for those that it meets. */
function probe(key: string, ...patch: Fields[]): string {
  return writeYaml({
    apiVersion: "builtin",
    kind: "PatchJson6902Transformer",
    metadata: { name: `precast-${key.split("/").at(-1)}` },
    target: { name: ".*", annotationSelector: key },
    jsonOp: writeJson(patch),
  });
}

function save(op: "copy" | "move", key: string): Fields {
  return { op, from: pointerTo(key), path: pointerTo(SAVED + key) };
}

const PROBES: readonly string[] = [
  probe(PREVIOUS_NAMES, save("copy", PREVIOUS_NAMES)),
  // The hash is added to the name after the last transformer.
  probe(NEEDS_HASH_SUFFIX, save("copy", NEEDS_HASH_SUFFIX), {
    op: "copy",
    from: "/metadata/name",
    path: pointerTo(NAME),
  }),
  probe(LOCAL_CONFIG, save("move", LOCAL_CONFIG)),
];

/** Returns `layers` with the probes as the last transformers of the last. */
export function withProbes(layers: readonly Layer[]): Layer[] {
  return layers.map((layer) => {
    if (layer !== layers.at(-1)) return layer;
    const transformers = [...asList(layer.kustomization.transformers), ...PROBES];
    return { ...layer, kustomization: { ...layer.kustomization, transformers } };
  });
}

/**
 * Whether a second build could tell anything. kustomize itself updates the names in Kubernetes' own
 * kinds, and an object is local-config only if some file says so. A remote one cannot be seen.
 */
export function needsProbes(built: readonly Item[], copy: Copy): boolean {
  const isCustom = ({ group }: Item) => group.includes(".") && !group.endsWith(".k8s.io");
  const mayHide = /local-config|^\s*- ["']?(\w+:\/\/|git@|[\w-]+(\.[\w-]+)+\/)/m;
  return built.some(isCustom) ||
    copy.values().some((bytes) => mayHide.test(new TextDecoder().decode(bytes)));
}

/** Returns the objects of the plain build with their former names, and the local-config ones among them. */
export function withProbed(plain: readonly Item[], probed: readonly Item[]): Item[] {
  const unmatched = new Map(plain.map((item) => [objectId(item), item]));
  const merged = probed.map(restore).flatMap((found) => {
    if (isLocalConfig(found.object)) return checkNumbers(found);
    const item = unmatched.get(objectId(found));
    unmatched.delete(objectId(found));
    const { formerNames, hasHashSuffix } = found;
    return item ? { ...item, formerNames, hasHashSuffix } : [];
  });
  return [...merged, ...unmatched.values()];
}

/** Returns an object from the second build as a transformer would have seen it. */
function restore({ object }: Item): Item {
  const { [NAME]: name, ...saved } = getAnnotations(object);
  const annotations: Fields = Object.fromEntries(
    presentEntries(saved).map(([key, value]) => [key.replace(SAVED, ""), value]),
  );
  const names = [annotations[PREVIOUS_NAMES], name].flatMap((text) => asText(text) ?? []).join();
  const value = setIn(object, ["metadata", "annotations"], {
    ...annotations,
    ...names && { [PREVIOUS_NAMES]: names },
  });
  return readItem({ value, text: undefined, hasDash: false }, NOWHERE);
}

/** kustomize's patches round whole numbers to 53 bits. */
function checkNumbers(item: Item): Item {
  mapNumbers(item.object, (number) => {
    if (Math.abs(Number(number)) <= Number.MAX_SAFE_INTEGER) return number;
    throw new InputError(
      `${displayName(item)} is local-config and has a number too large for kustomize to pass on ` +
        "exactly; put it in quotes, or take the mark off",
    );
  });
  return item;
}
