// The files that the layers of a kustomization name. Only these are copied, or count as read.
import { joinPaths, LIMITS, type Value } from "../../data/mod.ts";
import type { Checkout } from "../checkout.ts";
import { readManifests } from "../manifests.ts";
import { readObjects } from "../settings.ts";
import { type Layer, PLUGIN_KEYS } from "./layers.ts";

/** A file that a layer names. Both paths start at the root of the checkout. */
export interface NamedFile {
  readonly layer: Layer;
  /** Where kustomize will look for it. */
  readonly path: string;
  /** Where it is, once links are followed. */
  readonly target: string;
}

/**
 * Any text that leads to a file counts, in a kustomization or in the settings of a plugin. That
 * needs no list of kustomize's fields, and a file too many does no harm.
 */
export function findNamedFiles(checkout: Checkout, layers: readonly Layer[]): NamedFile[] {
  const stringsInFiles = (files: readonly NamedFile[]) =>
    files.flatMap(({ target }) => readObjects(checkout, target).items)
      .flatMap(({ object }) => listStrings(object));
  const ownFiles = (layer: Layer) => resolve(checkout, layer, listStrings(layer.kustomization));
  // A plugin's paths start at the layer that uses it, wherever its settings are kept.
  const shared = stringsInFiles(layers.filter(({ isPlugins }) => isPlugins).flatMap(ownFiles));

  return layers.flatMap((layer) => {
    const entries = PLUGIN_KEYS.flatMap((key) => listStrings(layer.kustomization[key]));
    const inline = entries.flatMap((text) =>
      readManifests(text, layer.file, LIMITS.inputBytes).items
    );
    const ofPlugins = entries.length === 0 ? [] : [
      ...shared,
      ...inline.flatMap(({ object }) => listStrings(object)),
      ...stringsInFiles(resolve(checkout, layer, entries)),
    ];
    return [...ownFiles(layer), ...resolve(checkout, layer, ofPlugins)];
  });
}

function resolve(checkout: Checkout, layer: Layer, texts: readonly string[]): NamedFile[] {
  // A generator names a file as `key=path`.
  const names = new Set(texts.flatMap((text) => [text, text.slice(text.indexOf("=") + 1)]));
  return [...names].flatMap((name) => {
    const { type, path: target } = checkout.find(layer.dir, name);
    // Git keeps credentials there.
    const isGits = target.split("/").includes(".git");
    return type === "file" && !isGits ? { layer, path: joinPaths(layer.dir, name), target } : [];
  });
}

function listStrings(value: Value | undefined): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null
    ? Object.values(value).flatMap(listStrings)
    : [];
}
