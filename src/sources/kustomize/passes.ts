// Chooses the settings for a kustomization. precast runs once the whole build is done, so settings
// from a base serve only where that comes to the same.
import { asList, presentKeys } from "../../data/mod.ts";
import { errorResult, itemSubject, type Result } from "../../engine/mod.ts";
import type { Checkout } from "../checkout.ts";
import { findSettingsBeside } from "../settings.ts";
import { INERT_KEYS, type Layer } from "./layers.ts";
import { isSamePass, toPass, type Transformer } from "./transformers.ts";

/** What these do to precast's output, they also do to it by way of its sources. */
const RENAMING_KEYS = [
  "namespace",
  "nameprefix",
  "namesuffix",
  "configmapgenerator",
  "secretgenerator",
  "generatoroptions",
  "configurations",
  "sortoptions",
];

/** `top` is the layer being rendered. There are no passes if no layer has settings. */
export function choosePasses(
  checkout: Checkout,
  top: Layer,
  layers: readonly Layer[],
): { passes: readonly Transformer[]; results: Result[] } {
  const own = top.passes.length > 0 ? { passes: top.passes, results: [] } : passBeside(checkout);
  const passes = own.passes.length > 0 ? own.passes : inheritedPasses(top, layers);
  const cure = passes.length > 0
    ? `its settings must be the same as in ${passes[0]?.config.file}; take it out here`
    : `${top.file} adds to or changes this base; list precast there instead`;
  const misfits = layers.flatMap((layer) => layer.passes)
    .filter((pass) => !passes.some((chosen) => isSamePass(pass, chosen)))
    .map(({ config }) =>
      errorResult(`precast runs after the whole build here, and ${cure}`, itemSubject(config))
    );
  return { passes, results: [...own.results, ...misfits] };
}

function passBeside(checkout: Checkout): { passes: Transformer[]; results: Result[] } {
  const { items: [config, ...others], errors } = findSettingsBeside(checkout);
  const message = `${config?.file} has settings too; list one of them under "transformers"`;
  return {
    passes: config ? [toPass(config) ?? { config, command: undefined }] : [],
    results: [...errors, ...others.map((other) => errorResult(message, itemSubject(other)))],
  };
}

/** The passes of the nearest base that has any, if all above it only rename it. */
function inheritedPasses(top: Layer, layers: readonly Layer[]): readonly Transformer[] {
  const below = new Map(layers.filter((layer) => layer !== top).map((layer) => [layer.dir, layer]));
  let layer: Layer | undefined = top;
  while (layer && layer.passes.length === 0 && onlyRenames(layer)) {
    const [base = ""]: readonly string[] = layer.bases;
    layer = below.get(base);
    // A cycle is for kustomize to report.
    below.delete(base);
  }
  return layer?.passes ?? [];
}

function onlyRenames({ kustomization }: Layer): boolean {
  return asList(kustomization.resources).length + asList(kustomization.bases).length === 1 &&
    presentKeys(kustomization).every((key) =>
      INERT_KEYS.includes(key) || RENAMING_KEYS.includes(key)
    );
}
