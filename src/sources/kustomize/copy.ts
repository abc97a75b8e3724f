// The throwaway copy that kustomize builds. It has no links, and no file that a layer does not name.
import {
  InputError,
  isFields,
  isList,
  isWithin,
  joinPaths,
  presentEntries,
  type Value,
} from "../../data/mod.ts";
import { writeYaml } from "../../yaml/mod.ts";
import type { Checkout } from "../checkout.ts";
import { findNamedFiles } from "./files.ts";
import { type Layer, PLUGIN_KEYS } from "./layers.ts";
import { DATA_KEYS } from "./names.ts";

/** The content of each file, by its path from the root of the checkout. */
export type Copy = ReadonlyMap<string, Uint8Array>;

/**
 * Every kustomization is written anew from what was checked, so kustomize cannot find anything in
 * one that was not seen. Throws an InputError if a file is too large, or is one that may not be used.
 *
 * kustomize loads a file only from the directory of the kustomization that names it. Flux lifts that
 * restriction, and unless `isRestricted`, so does this, as far as the checkout goes.
 */
export function copyLayers(
  checkout: Checkout,
  layers: readonly Layer[],
  isRestricted: boolean,
): Copy {
  const copy = new Map<string, Uint8Array>();
  const byLayer = findNamedFiles(checkout, layers);
  const kustomizations = layers.map((layer) => {
    const moved = new Map<string, string>();
    for (const { path, target } of byLayer.get(layer) ?? []) {
      if (isRestricted && !isInside(target, layer.dir)) {
        throw new InputError(
          `${layer.file} names ${target}, and kustomize's load restriction allows no file outside ` +
            "the directory of a kustomization; move the file there",
        );
      }
      const bytes = checkout.readBytes(target);
      copy.set(path, bytes);
      if (isInside(path, layer.dir)) continue;
      moved.set(path, joinPaths(OUTSIDE, path));
      copy.set(joinPaths(layer.dir, OUTSIDE, path), bytes);
    }
    return [layer.file, withMovedFiles(layer, moved)] as const;
  });
  for (const [file, kustomization] of kustomizations) copy.set(file, encode(kustomization));
  return copy;
}

function encode(kustomization: Value): Uint8Array {
  return new TextEncoder().encode(writeYaml(kustomization));
}

/** The directory, inside a layer's, for the files that it takes from elsewhere. */
export const OUTSIDE = ".precast-outside";

function isInside(path: string, dir: string): boolean {
  return dir === "." || isWithin(path, dir);
}

/** The keys under which a kustomization has paths. Any other text is data, and must not change. */
const PATH_KEYS = new Set([
  ...PLUGIN_KEYS,
  "additionalvaluesfiles",
  "bases",
  "configurations",
  "crds",
  "env",
  "envs",
  "files",
  "patchesstrategicmerge",
  "path",
  "resources",
  "valuesfile",
]);

function withMovedFiles({ dir, kustomization }: Layer, moved: ReadonlyMap<string, string>): Value {
  const rewrite = (value: Value, key: string): Value => {
    if (isList(value)) return value.map((entry) => rewrite(entry, key));
    if (isFields(value) && !DATA_KEYS.test(key)) {
      return Object.fromEntries(
        presentEntries(value).map(([key, child]) => [key, rewrite(child, key.toLowerCase())]),
      );
    }
    if (typeof value !== "string" || !PATH_KEYS.has(key)) return value;
    const start = key === "files" ? value.indexOf("=") + 1 : 0;
    const path = moved.get(joinPaths(dir, value.slice(start)));
    return path === undefined ? value : value.slice(0, start) + path;
  };
  return moved.size === 0 ? kustomization : rewrite(kustomization, "");
}
