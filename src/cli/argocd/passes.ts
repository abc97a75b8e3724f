// Chooses the settings for a kustomization. precast runs once the whole build is done, so settings
// from a base serve only where that comes to the same.
import { asList, keysOf } from "../../data/value.ts";
import { subjectOf } from "../../krm/item.ts";
import { type Result, resultOf } from "../../krm/result.ts";
import type { Checkout } from "./checkout.ts";
import { INERT_KEYS, type Layer } from "./layers.ts";
import { isSamePass, looseSettings, type Pass, passOf } from "./settings.ts";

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

/** `top` is the Application's own layer. */
export function choosePasses(
  checkout: Checkout,
  top: Layer,
  layers: readonly Layer[],
): { passes: readonly Pass[]; results: Result[] } {
  const own = top.passes.length > 0 ? { passes: top.passes, results: [] } : loosePass(checkout);
  const passes = own.passes.length > 0 ? own.passes : inheritedPasses(top, layers);
  const cure = passes.length > 0
    ? `its settings must be the same as in ${passes[0]?.config.file}; take it out here`
    : `${top.file} adds to or changes this base; list precast there instead`;
  const misfits = layers.flatMap((layer) => layer.passes)
    .filter((pass) => !passes.some((chosen) => isSamePass(pass, chosen)))
    .map(({ config }) =>
      resultOf("error", `precast runs after the whole build here, and ${cure}`, subjectOf(config))
    );
  const results = [...own.results, ...misfits];
  if (passes.length === 0 && results.length === 0) {
    const message = "there are no settings; put a Precast in this directory";
    results.push(resultOf("error", message, { file: top.file }));
  }
  return { passes, results };
}

function loosePass(checkout: Checkout): { passes: Pass[]; results: Result[] } {
  const { items: [config, ...others], results } = looseSettings(checkout);
  const message = `${config?.file} has settings too; list one of them under "transformers"`;
  return {
    passes: config ? [passOf(config) ?? { config, command: undefined }] : [],
    results: [...results, ...others.map((other) => resultOf("error", message, subjectOf(other)))],
  };
}

/** The passes of the nearest base that has any, if all above it only rename it. */
function inheritedPasses(top: Layer, layers: readonly Layer[]): readonly Pass[] {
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
    keysOf(kustomization).every((key) => INERT_KEYS.includes(key) || RENAMING_KEYS.includes(key));
}
