// The files that the layers of a kustomization name. Only these are copied, or count as read.
import { LIMITS, listStrings } from "../../data/mod.ts";
import type { Checkout } from "../checkout.ts";
import { readManifests } from "../manifests.ts";
import { readObjects } from "../settings.ts";
import { type Layer, PLUGIN_KEYS } from "./layers.ts";
import { findFilesNamedIn, type NamedFile } from "./names.ts";

/** Returns the files that each layer names, itself or in the settings of a plugin. */
export function findNamedFiles(
  checkout: Checkout,
  layers: readonly Layer[],
): Map<Layer, readonly NamedFile[]> {
  const itemsIn = (files: readonly NamedFile[]) =>
    files.flatMap(({ target }) => readObjects(checkout, target).items);
  // A plugin's paths start at the layer that uses it, wherever its settings are kept.
  const shared = itemsIn(layers.flatMap(({ isPlugins, files }) => isPlugins ? files : []));

  return new Map(layers.map((layer) => {
    const entries = PLUGIN_KEYS.flatMap((key) => listStrings(layer.kustomization[key]));
    if (entries.length === 0) return [layer, layer.files];
    const settings = [
      ...shared,
      ...entries.flatMap((text) => readManifests(text, layer.file, LIMITS.inputBytes).items),
      ...itemsIn(findFilesNamedIn(checkout, layer.dir, entries)),
    ].map(({ object }) => object);
    return [layer, [...layer.files, ...findFilesNamedIn(checkout, layer.dir, settings)]];
  }));
}
