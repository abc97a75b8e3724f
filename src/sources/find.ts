// What the user's paths hold: kustomizations, each rendered by itself, and the files outside them.
import { joinPaths } from "../data/mod.ts";
import type { FileSystem } from "../io/mod.ts";
import { checkoutAround } from "./checkout.ts";
import { filesSource } from "./files/source.ts";
import { findFiles } from "./files/walk.ts";
import { readLayers } from "./kustomize/layers.ts";
import { kustomizationSource } from "./kustomize/source.ts";
import type { Source } from "./source.ts";

/** A kustomization further down counts unless it is a component, or another one builds on it. */
export function findSources(
  fs: FileSystem,
  paths: readonly string[],
  prefersKustomize?: boolean,
): Source[] {
  const found = findFiles(fs, paths, prefersKustomize);
  const named = new Set(paths);
  const toSource = (dir: string) =>
    kustomizationSource(checkoutAround(fs, dir), joinPaths(dir), named.has(dir));

  const built = found.kustomizations.filter(({ isBuilt }) => isBuilt).map(({ dir }) => dir);
  const areAllNamed = built.every((dir) => named.has(dir));
  const parts = new Set(areAllNamed ? [] : built.flatMap((dir) => findParts(fs, dir)));
  const whole = built.filter((dir) => named.has(dir) || !parts.has(fs.realPath(dir)));
  const hasFiles = found.files.length + found.results.length > 0 || built.length === 0;
  // In a cycle each is a part of another, and that is for kustomize to report.
  const kustomizations = (whole.length > 0 ? whole : built).map(toSource);
  return hasFiles ? [filesSource(fs, paths, found), ...kustomizations] : kustomizations;
}

/** Returns the real paths of the layers that are not deployed by themselves. */
function findParts(fs: FileSystem, dir: string): string[] {
  const checkout = checkoutAround(fs, dir);
  return readLayers(checkout).layers
    .filter((layer) => layer.dir !== checkout.appDir || layer.kustomization.kind === "Component")
    .map((layer) => joinPaths(checkout.root, layer.dir));
}
