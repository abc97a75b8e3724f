import { isKptfile, mutatorsOf } from "../../krm/kptfile.ts";
import type { Checkout } from "./checkout.ts";
import { readLayers } from "./layers.ts";
import { FUNCTION_NAMES, looseSettings, objectsOf } from "./settings.ts";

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
  const { items, results } = objectsOf(checkout, path, /precast|functions\//);
  return results.some(({ severity }) => severity === "error") ||
    items.filter(isKptfile).flatMap((kptfile) => mutatorsOf(kptfile, FUNCTION_NAMES))
      .some(({ isPrecast }) => isPrecast);
}
