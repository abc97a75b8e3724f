// The host for Argo CD: what its config management plugin discovers and generates.
import { findAncestor, joinPaths, parentDir } from "../../data/mod.ts";
import { type Outcome, PRECAST } from "../../engine/mod.ts";
import { FUNCTION_NAMES } from "../../functions/mod.ts";
import { DISK, exists, getEnv } from "../../io/mod.ts";
import { isKind } from "../../kube/mod.ts";
import { outsidePipelines, readPackages, withPackages } from "../../sources/kpt/mod.ts";
import {
  Checkout,
  filesSource,
  findSettings,
  findSettingsBeside,
  type FoundSettings,
  kustomizationFiles,
  kustomizationSource,
  readObjects,
} from "../../sources/mod.ts";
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
  if (isKustomization(checkout)) {
    return kustomizationSource(checkout, checkout.appDir).render(options);
  }
  const { refusals, skipped, ...found } = findApplicationFiles(checkout);
  // The marker keeps a Precast from Argo CD, not from precast.
  const { items: marked } = settingsIn(checkout, skipped);
  const isOnlyMarked = marked.length === 1 &&
    settingsIn(checkout, found.files).items.length === 0;
  const config = isOnlyMarked ? { items: marked, results: [] } : undefined;
  const results = [...found.results, ...refusals];
  return filesSource(DISK, ["."], { ...found, results }).render({ ...options, config });
}

function isKustomization(checkout: Checkout): boolean {
  return kustomizationFiles(checkout, checkout.appDir).length > 0;
}

/**
 * Whether the Application's directory has settings for precast. Broken ones count: a directory that
 * no plugin claims is applied as it is, and all that precast had made of it would be pruned.
 */
export function usesPrecast(checkout: Checkout): boolean {
  const kptfile = checkout.find(checkout.appDir, "Kptfile").type === "file" ? ["./Kptfile"] : [];
  if (hasAny(settingsIn(checkout, kptfile))) return true;
  return isKustomization(checkout)
    ? hasAny(kustomizationSource(checkout, checkout.appDir).settings())
    : hasAny(findSettingsBeside(checkout)) || hasSettingsBelow(checkout);
}

/** They count if they serve the whole directory. Otherwise they are other Applications'. */
function hasSettingsBelow(checkout: Checkout): boolean {
  const { files, skipped, refusals } = findApplicationFiles(checkout);
  if (refusals.length > 0) return false;
  const { items, errors } = settingsIn(checkout, files);
  if (errors.length > 0) return true;
  if (items.length === 0) return settingsIn(checkout, skipped).items.length === 1;

  const all = withPackages(
    files.flatMap((file) => readObjects(checkout, joinPaths(checkout.appDir, file)).items),
  );
  const loose = outsidePipelines(all, readPackages(all, FUNCTION_NAMES));
  return loose.length === 0 || loose.filter((item) => isKind(item, PRECAST)).length === 1;
}

/** `files` start at the Application's directory. */
function settingsIn(checkout: Checkout, files: readonly string[]): FoundSettings {
  return findSettings(checkout, files.map((file) => joinPaths(checkout.appDir, file)));
}

function hasAny({ items, errors }: FoundSettings): boolean {
  return items.length + errors.length > 0;
}
