// The host for Argo CD: what its config management plugin discovers and generates.
import { joinPaths, parentDir } from "../../data/mod.ts";
import type { Outcome } from "../../engine/mod.ts";
import { FUNCTION_NAMES } from "../../functions/mod.ts";
import { DISK, getEnv } from "../../io/mod.ts";
import { renderPaths } from "../directory/render.ts";
import { isKptfile, readMutators } from "../kpt/kptfile.ts";
import { Checkout } from "../kustomize/checkout.ts";
import { kustomizationFiles, readLayers } from "../kustomize/layers.ts";
import { renderKustomization } from "../kustomize/render.ts";
import { looseSettings, readObjects } from "../kustomize/settings.ts";
import type { Application } from "./application.ts";

/**
 * Argo CD does not say where the repository's root is, only where the working directory is in it.
 * It may have sent just a part of the repository, so the root is as far up as the two paths agree.
 */
export function openCheckout(): Checkout {
  const dir = DISK.realPath(".");
  let root = dir;
  for (const step of joinPaths(getEnv("ARGOCD_APP_SOURCE_PATH") ?? "").split("/").reverse()) {
    if (!root.endsWith(`/${step}`)) break;
    root = parentDir(root);
  }
  return new Checkout(DISK, root, dir);
}

export function generate(
  checkout: Checkout,
  { namespace, overrides }: Application,
): Promise<Outcome> {
  const options = { namespace, overrides, appliedBy: "argocd", isUnattended: true } as const;
  return kustomizationFiles(checkout, checkout.appDir).length > 0
    ? renderKustomization(checkout, options)
    : renderPaths(DISK, ["."], options);
}

/**
 * Whether the Application's directory has settings for precast. Broken ones count: a directory that
 * no plugin claims is applied as it is, and all that precast had made of it would be pruned.
 */
export function usesPrecast(checkout: Checkout): boolean {
  const { items, results } = looseSettings(checkout);
  return items.length + results.length > 0 || kptfileUsesPrecast(checkout) ||
    readLayers(checkout).layers.some(({ passes }) => passes.length > 0);
}

function kptfileUsesPrecast(checkout: Checkout): boolean {
  const { type, path } = checkout.find(checkout.appDir, "Kptfile");
  if (type !== "file") return false;
  const { items, results } = readObjects(checkout, path, /precast|functions\//);
  return results.some(({ severity }) => severity === "error") ||
    items.filter(isKptfile).flatMap((kptfile) => readMutators(kptfile, FUNCTION_NAMES))
      .some(({ isPrecast }) => isPrecast);
}
