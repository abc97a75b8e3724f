// The host for Argo CD: what its config management plugin discovers and generates.
import { findAncestor, joinPaths, parentDir } from "../../data/mod.ts";
import { hasErrors, type Item, type Outcome, PRECAST } from "../../engine/mod.ts";
import { FUNCTION_NAMES } from "../../functions/mod.ts";
import { DISK, exists, getEnv } from "../../io/mod.ts";
import { isKind } from "../../kube/mod.ts";
import { renderFiles } from "../directory/render.ts";
import { isKptfile, readMutators } from "../kpt/kptfile.ts";
import { outsidePipelines, withPackages } from "../kpt/pipelines.ts";
import { readPackages } from "../kpt/subpackages.ts";
import { Checkout } from "../kustomize/checkout.ts";
import { kustomizationFiles, readLayers } from "../kustomize/layers.ts";
import { renderKustomization } from "../kustomize/render.ts";
import { looseSettings, MENTIONS_PRECAST, readObjects } from "../kustomize/settings.ts";
import type { Manifests } from "../manifests.ts";
import type { Application } from "./application.ts";
import { findApplicationFiles } from "./directory.ts";

/** Argo CD does not say where the repository's root is, only where the working directory is in it. */
export function openCheckout(): Checkout {
  const dir = DISK.realPath(".");
  const path = joinPaths(getEnv("ARGOCD_APP_SOURCE_PATH") ?? "");
  // The path may go through links.
  const root = findAncestor(
    dir,
    (above) => exists(DISK, `${above}/${path}`) && DISK.realPath(`${above}/${path}`) === dir,
  );
  return new Checkout(DISK, root ?? partialRoot(dir, path), dir);
}

/** Argo CD may have sent just a part of the repository, which starts as far up as the paths agree. */
function partialRoot(dir: string, path: string): string {
  let root = dir;
  for (const step of path.split("/").reverse()) {
    if (!root.endsWith(`/${step}`)) break;
    root = parentDir(root);
  }
  return root;
}

export function generate(
  checkout: Checkout,
  { namespace, overrides }: Application,
): Promise<Outcome> {
  const options = { namespace, overrides, appliedBy: "argocd", isUnattended: true } as const;
  if (isKustomization(checkout)) return renderKustomization(checkout, options);
  const { refusals, skipped, ...found } = findApplicationFiles(checkout);
  // The marker keeps a Precast from Argo CD, not from precast.
  const { items: marked } = findSettings(checkout, skipped);
  const isOnlyMarked = marked.length === 1 &&
    findSettings(checkout, found.files).items.length === 0;
  const config = isOnlyMarked ? { items: marked, results: [] } : undefined;
  const results = [...found.results, ...refusals];
  return renderFiles(DISK, { ...found, results }, { ...options, config });
}

function isKustomization(checkout: Checkout): boolean {
  return kustomizationFiles(checkout, checkout.appDir).length > 0;
}

/**
 * Whether the Application's directory has settings for precast. Broken ones count: a directory that
 * no plugin claims is applied as it is, and all that precast had made of it would be pruned.
 */
export function usesPrecast(checkout: Checkout): boolean {
  const { items, results } = looseSettings(checkout);
  if (items.length + results.length > 0) return true;
  const kptfile = checkout.find(checkout.appDir, "Kptfile").type === "file" ? ["./Kptfile"] : [];
  const listed = findSettings(checkout, kptfile);
  if (listed.items.length > 0 || listed.isBroken) return true;
  return isKustomization(checkout)
    ? readLayers(checkout).layers.some(({ passes }) => passes.length > 0)
    : hasSettingsBelow(checkout);
}

/** They count if they serve the whole directory. Otherwise they are other Applications'. */
function hasSettingsBelow(checkout: Checkout): boolean {
  const { files, skipped, refusals } = findApplicationFiles(checkout);
  if (refusals.length > 0) return false;
  const { items, isBroken } = findSettings(checkout, files);
  if (isBroken) return true;
  if (items.length === 0) return findSettings(checkout, skipped).items.length === 1;

  const all = withPackages(files.flatMap((file) => readFile(checkout, file).items));
  const loose = outsidePipelines(all, readPackages(all, FUNCTION_NAMES));
  return loose.length === 0 || loose.filter((item) => isKind(item, PRECAST)).length === 1;
}

/** The Precasts and the Kptfiles that run precast, and whether a file that seems to be one has a fault. */
function findSettings(
  checkout: Checkout,
  files: readonly string[],
): { items: Item[]; isBroken: boolean } {
  const read = files.map((file) =>
    readFile(checkout, file, file.endsWith("/Kptfile") ? /precast|functions\// : MENTIONS_PRECAST)
  );
  const isSettings = (item: Item) =>
    isKind(item, PRECAST) ||
    isKptfile(item) && readMutators(item, FUNCTION_NAMES).some(({ isPrecast }) => isPrecast);
  return {
    items: read.flatMap(({ items }) => items).filter(isSettings),
    // A file that is not even text has no size here, and nothing says that it is ours.
    isBroken: read.some(({ results, size }) => size > 0 && hasErrors(results)),
  };
}

function readFile(checkout: Checkout, file: string, wanted?: RegExp): Manifests {
  return readObjects(checkout, joinPaths(checkout.appDir, file), wanted);
}
