// A kustomization: kustomize builds it without precast, and then precast runs.
import { joinPaths } from "../../data/mod.ts";
import {
  errorResult,
  hasErrors,
  type Outcome,
  type Pass,
  type Result,
  withPresentNames,
} from "../../engine/mod.ts";
import { asSeenFrom, failure, reportNoSettings } from "../built.ts";
import { type ChartInputs, listChartInputs } from "../chart/mod.ts";
import type { Checkout } from "../checkout.ts";
import { renderManifests } from "../render.ts";
import { findSettingsBeside, type FoundSettings } from "../settings.ts";
import type { RenderOptions, Source } from "../source.ts";
import { build } from "./build.ts";
import { findChartDirs, hasCharts, readCharts, withChartHome, withCharts } from "./charts.ts";
import { copyLayers } from "./copy.ts";
import { findNamedFiles } from "./files.ts";
import type { Layer, Layers } from "./layers.ts";
import { choosePasses } from "./passes.ts";
import { needsProbes, withProbed, withProbes } from "./probes.ts";
import { LayerReader } from "./reader.ts";

/**
 * `name` is how the user would name the checkout's directory, and how messages do. The sources of
 * one repository may share a `reader`.
 */
export function kustomizationSource(
  checkout: Checkout,
  name: string,
  isNamed = true,
  reader = new LayerReader(checkout),
): Source {
  const read = () => reader.read(checkout.appDir);
  let listed: ChartInputs | undefined;
  const inputs = () => listed ??= listFiles(checkout, read());
  return {
    type: "kustomization",
    name,
    isNamed,
    files: () => [...inputs().sure, ...inputs().doubtful],
    doubtfulFiles: () => [...inputs().doubtful],
    settings: () => findSettingsOf(checkout, read().layers),
    async render(options) {
      const outcome = await renderBuild(checkout, read(), options).catch(failure);
      return asSeenFrom(checkout, name, outcome, options.config);
    },
  };
}

function findSettingsOf(checkout: Checkout, layers: readonly Layer[]): FoundSettings {
  const { items, errors } = findSettingsBeside(checkout);
  const listed = layers.flatMap(({ passes }) => passes).map(({ config }) => config);
  return { items: [...items, ...listed], errors };
}

/** Returns the real paths of the kustomizations, and of the files that they name. */
function listFiles(checkout: Checkout, { layers, results }: Layers): ChartInputs {
  const paths = [
    ...layers.map(({ file }) => checkout.find(".", file).path),
    ...results.flatMap(({ file }) => file?.path ?? []),
    ...findSettingsOf(checkout, layers).items.flatMap(({ file }) => file ?? []),
    ...[...findNamedFiles(checkout, layers).values()].flat().map(({ target }) => target),
  ];
  const named = paths.map((path) => joinPaths(checkout.root, path));
  return listChartInputs(checkout, findChartDirs(checkout, layers), named);
}

/** Throws an InputError if kustomize fails. */
async function renderBuild(
  checkout: Checkout,
  { layers, results: ofLayers }: Layers,
  { config, enableHelm, chart = {}, isInPlace: _, ...options }: RenderOptions,
): Promise<Outcome> {
  const top = layers.at(-1);
  if (!top || ofLayers.length > 0) return { items: [], results: ofLayers };
  const { passes, results: ofSettings } = config
    ? { passes: [{ ...options, config: config.items[0] }], results: config.results }
    : ownPasses(checkout, top, layers, options);
  if (hasErrors(ofSettings)) return { items: [], results: ofSettings };

  const withHelm = layers.find(hasCharts);
  if (withHelm && !enableHelm) {
    const cure = options.isUnattended
      ? "the owner of the sidecar must add --enable-helm to the command in plugin.yaml"
      : "give --enable-helm";
    const message = `to build these, ${cure}`;
    return {
      items: [],
      results: [errorResult(message, { file: withHelm.file, path: ["helmCharts"] })],
    };
  }
  const charts = withHelm && await readCharts(checkout, layers);
  const helm = withHelm && chart;

  const copyOf = (layers: readonly Layer[]) => {
    // Argo CD keeps kustomize's restriction, unless its owner lifts it.
    const copy = copyLayers(checkout, layers.map(withChartHome), options.isUnattended ?? false);
    return charts ? withCharts(copy, charts) : copy;
  };
  const copy = copyOf(layers);
  const read = await build(copy, checkout.appDir, helm);
  if (hasErrors(read.results)) return { items: [], results: read.results };
  const probed = passes.length > 0 && needsProbes(read.items, copy)
    ? await build(copyOf(withProbes(layers)), checkout.appDir, helm)
    : undefined;
  if (probed && hasErrors(probed.results)) return { items: [], results: probed.results };

  const outcome = await renderManifests({
    items: probed ? withProbed(read.items, probed.items) : read.items,
    passes: passes.map((pass) => ({ ...pass, view: "list" })),
    results: [...ofSettings, ...read.results],
  });
  return { ...outcome, items: withPresentNames(outcome.items) };
}

type Settings = Omit<Pass, "view">;

/** The kustomization's own settings. */
function ownPasses(
  checkout: Checkout,
  top: Layer,
  layers: readonly Layer[],
  options: Settings,
): { passes: Settings[]; results: Result[] } {
  const chosen = choosePasses(checkout, top, layers);
  if (hasErrors(chosen.results)) return { passes: [], results: chosen.results };
  const passes = chosen.passes.map((pass) => ({ ...options, ...pass, baseDir: checkout.root }));
  if (passes.length > 0) return { passes, results: [] };
  if (options.overrides?.length) return { passes: [options], results: [] };
  return { passes, results: reportNoSettings(top.file, options) };
}
