// Which of the kustomizations and charts under a directory are deployed by themselves.
import { joinPaths, memoized, orElse, parentDir } from "../../data/mod.ts";
import { type FileSystem, findRepository } from "../../io/mod.ts";
import { Checkout, checkoutAround } from "../checkout.ts";
import { type FoundFiles, isKustomizationFile } from "../files/walk.ts";
import { kustomizationFiles } from "../kustomize/layers.ts";
import { kustomizationSource } from "../kustomize/source.ts";
import type { Source } from "../source.ts";

/** Each is by its directory, as the walk has named that. */
export interface BuiltSources {
  readonly built: Map<string, Source>;
  /** The kustomizations that others build on. */
  readonly parts: Map<string, Source>;
  /** The Components that none uses, and the kustomizations that the walk has passed over. */
  readonly unused: Map<string, Source>;
}

export function findBuilt(fs: FileSystem, top: string, found: FoundFiles): BuiltSources {
  const sorted: BuiltSources = { built: new Map(), parts: new Map(), unused: new Map() };
  const root = found.kustomizations.length > 0 && findRepository(fs.realPath(top));
  const candidates = found.kustomizations.flatMap(({ dir, isBuilt }) => {
    const real = fs.realPath(dir);
    const checkout = root ? new Checkout(fs, root, real) : checkoutAround(fs, dir);
    const text = readKustomization(checkout);
    // Flux's object of that name is often in a file of that name.
    if (/^apiVersion:\W*kustomize\.toolkit\.fluxcd\.io\//m.test(text)) return [];
    const source = kustomizationSource(checkout, joinPaths(dir), dir === top);
    const isWhole = isBuilt && (dir === top || !/^kind:\W*Component\b/m.test(text));
    return { dir, real, isWhole, source: { ...source, files: once(source.files) } };
  });

  const layersBelow = (above: typeof candidates) =>
    new Set(
      above.flatMap(({ real, source }) =>
        source.files().filter(isKustomizationFile).map(parentDir).filter((dir) => dir !== real)
      ),
    );
  const wholes = candidates.filter(({ isWhole }) => isWhole);
  const named = layersBelow(wholes);
  // In a cycle each is a part of another and of nothing outside, and that is for kustomize to report.
  const parts = layersBelow(wholes.filter(({ dir, real }) => dir === top || !named.has(real)));
  for (const { dir, real, isWhole, source } of candidates) {
    const role = dir !== top && parts.has(real) ? "parts" : isWhole ? "built" : "unused";
    sorted[role].set(dir, source);
  }
  return sorted;
}

/** What is wrong with it is for the render to say. */
function readKustomization(checkout: Checkout): string {
  const [file = ""] = kustomizationFiles(checkout, checkout.appDir);
  const { type, path } = checkout.find(".", file);
  return type === "file" ? orElse(() => checkout.read(path), () => "") : "";
}

function once<T>(compute: () => T): () => T {
  const get = memoized(compute);
  return () => get(undefined);
}
