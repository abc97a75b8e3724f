// What the user's paths hold: kustomizations, each rendered by itself, and the files outside them.
import { relative } from "node:path";
import { InputError, joinPaths } from "../data/mod.ts";
import { errorResult } from "../engine/mod.ts";
import type { FileSystem } from "../io/mod.ts";
import { renderFiles, type Rendering, type RenderOptions } from "./directory/render.ts";
import { findFiles, type FoundFiles } from "./directory/walk.ts";
import { type Checkout, checkoutAround } from "./kustomize/checkout.ts";
import { readLayers } from "./kustomize/layers.ts";
import { renderKustomization } from "./kustomize/render.ts";

/** Objects that are rendered together, and deployed together. */
export type Environment = PlainFiles | Kustomization;

interface PlainFiles extends FoundFiles {
  readonly type: "files";
  readonly fs: FileSystem;
}

interface Kustomization {
  readonly type: "kustomization";
  readonly fs: FileSystem;
  readonly dir: string;
  /** Whether it is one of the paths, rather than further down. */
  readonly isNamed: boolean;
}

/** A kustomization further down counts unless it is a component, or another one builds on it. */
export function findEnvironments(
  fs: FileSystem,
  paths: readonly string[],
  prefersKustomize?: boolean,
): Environment[] {
  const found = findFiles(fs, paths, prefersKustomize);
  const named = new Set(paths);
  const built = found.kustomizations.filter(({ isBuilt }) => isBuilt).map((
    { dir },
  ): Kustomization => ({ type: "kustomization", fs, dir, isNamed: named.has(dir) }));
  const parts = new Set(built.every(({ isNamed }) => isNamed) ? [] : built.flatMap(findParts));
  const whole = built.filter(({ dir, isNamed }) => isNamed || !parts.has(fs.realPath(dir)));
  const hasFiles = found.files.length + found.results.length > 0 || built.length === 0;
  // In a cycle each is a part of another, and that is for kustomize to report.
  const kustomizations = whole.length > 0 ? whole : built;
  return hasFiles ? [{ type: "files", fs, ...found }, ...kustomizations] : kustomizations;
}

/** The real paths of the layers that are not deployed by themselves. */
function findParts({ fs, dir }: Kustomization): string[] {
  const checkout = checkoutAround(fs, dir);
  return readLayers(checkout).layers
    .filter((layer) => layer.dir !== checkout.appDir || layer.kustomization.kind === "Component")
    .map((layer) => joinPaths(checkout.root, layer.dir));
}

/** A kustomization is rendered as the Argo CD plugin renders it. `view` is for plain files. */
export async function renderEnvironment(
  environment: Environment,
  options: RenderOptions,
  view?: "full",
): Promise<Rendering> {
  if (environment.type === "files") return renderFiles(environment.fs, environment, options, view);
  const { fs, dir } = environment;
  try {
    const checkout = checkoutAround(fs, dir);
    const outcome = await renderKustomization(checkout, { ...options, appliedBy: "argocd" });
    const results = outcome.results.map((result) => {
      const path = result.file?.path;
      const isOfConfig = options.config?.results.includes(result) ||
        (path !== undefined && path === options.config?.items[0]?.file);
      return isOfConfig ? result : { ...result, file: { path: userPath(checkout, dir, path) } };
    });
    const items = outcome.items.map((item) => ({ ...item, file: joinPaths(dir) }));
    return { ...outcome, inputs: [], items, results };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const results = [errorResult(error.message, { file: joinPaths(dir) })];
    return { inputs: [], items: [], results };
  }
}

/** A file of the checkout by way of `dir`, as the user named that. What was built is in `dir`. */
function userPath(checkout: Checkout, dir: string, file: string | undefined): string {
  const isInCheckout = file !== undefined && checkout.find(".", file).type === "file";
  return joinPaths(dir, isInCheckout ? relative(`/${checkout.appDir}`, `/${file}`) : ".");
}
