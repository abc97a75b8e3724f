// What the user's paths hold: kustomizations and charts, each rendered by itself, and the files outside them.
import { joinPaths } from "../data/mod.ts";
import type { FileSystem } from "../io/mod.ts";
import { chartSource, isLibraryChart } from "./chart/mod.ts";
import { checkoutAround } from "./checkout.ts";
import { filesSource } from "./files/source.ts";
import { findFiles } from "./files/walk.ts";
import { LayerReader } from "./kustomize/reader.ts";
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
  const charts = (found.charts ?? []).flatMap((dir) => {
    const checkout = checkoutAround(fs, dir);
    const isPart = !named.has(dir) && isLibraryChart(checkout);
    return isPart ? [] : chartSource(fs, checkout, joinPaths(dir), named.has(dir));
  });
  // In a cycle each is a part of another, and that is for kustomize to report.
  const sources = [...(whole.length > 0 ? whole : built).map(toSource), ...charts];
  const hasFiles = found.files.length + found.results.length > 0 || sources.length === 0;
  return hasFiles ? [filesSource(fs, paths, found), ...sources] : sources;
}

/** Returns the real paths of the layers that are not deployed by themselves. */
function findParts(fs: FileSystem, dir: string): string[] {
  const checkout = checkoutAround(fs, dir);
  return new LayerReader(checkout).read(checkout.appDir).layers
    .filter((layer) => layer.dir !== checkout.appDir || layer.kustomization.kind === "Component")
    .map((layer) => joinPaths(checkout.root, layer.dir));
}
