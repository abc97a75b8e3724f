// A kustomization's `helmCharts`. kustomize hands helm whatever these say, and lets it read anywhere.
// So each chart is fetched and checked here, and kustomize finds it in a directory of precast's.
import {
  asList,
  asText,
  type Fields,
  InputError,
  joinPaths,
  nonEmpty,
  presentEntries,
} from "../../data/mod.ts";
import { type ChartFiles, pullChart, readChart, under, withoutOpenSchemas } from "../chart/mod.ts";
import type { Checkout, CheckoutEntry } from "../checkout.ts";
import { withFoldedKeys } from "../go-keys.ts";
import type { Copy } from "./copy.ts";
import type { Layer } from "./layers.ts";

/** The `chartHome` of every layer in the copy. */
const CHART_HOME = ".precast-charts";

/** Returns the entries of `helmCharts`, with lower-case keys. */
function chartsOf({ kustomization }: Layer): Fields[] {
  return asList(kustomization.helmcharts).map(withFoldedKeys);
}

export function hasCharts(layer: Layer): boolean {
  return chartsOf(layer).length > 0;
}

/** Returns the directories of the charts that the layers have in the checkout. */
export function findChartDirs(checkout: Checkout, layers: readonly Layer[]): string[] {
  return layers.flatMap((layer) => chartsOf(layer).map((chart) => locate(checkout, layer, chart)))
    .flatMap(({ type, path }) => type === "directory" ? path : []);
}

/** The way from `chartHome` to a chart, as kustomize has it. */
function chartPath(chart: Fields): string {
  const [name, version, repo] = [chart.name, chart.version, chart.repo].map(asText);
  return version && repo ? `${name}-${version}/${name}` : name ?? "";
}

function locate(checkout: Checkout, layer: Layer, chart: Fields): CheckoutEntry {
  const home = asText(withFoldedKeys(layer.kustomization.helmglobals).charthome) || "charts";
  return checkout.find(layer.dir, `${home}/${chartPath(chart)}`);
}

/**
 * Returns the files of all charts, by their paths in the copy. Throws an InputError if one cannot be
 * had, or if a layer could make helm do more than build them.
 */
export async function readCharts(checkout: Checkout, layers: readonly Layer[]): Promise<Copy> {
  const copy = new Map<string, Uint8Array>();
  for (const layer of layers) {
    const other = ["generators", "helmchartinflationgenerator"].find((key) =>
      nonEmpty(asList(layer.kustomization[key]))
    );
    if (other) {
      throw new InputError(
        `${layer.file}: "${other}" cannot be used in a build that has helmCharts, as it could ` +
          "name charts that precast has not checked",
      );
    }
    for (const [i, chart] of chartsOf(layer).entries()) {
      const fault = validateChart(checkout, layer, chart);
      if (fault) throw new InputError(`${layer.file}: helmCharts[${i}]: ${fault}`);
      const files = await withoutOpenSchemas(await fetchChart(checkout, layer, chart));
      const dir = joinPaths(layer.dir, CHART_HOME, chartPath(chart));
      for (const [path, bytes] of under(dir, files)) copy.set(path, bytes);
    }
  }
  return copy;
}

function validateChart(checkout: Checkout, layer: Layer, chart: Fields): string | undefined {
  const { name, version = "", nametemplate, valuesfile, additionalvaluesfiles } = chart;
  if (!/^\w[\w.-]*$/.test(asText(name) ?? "")) {
    return "the name must be that of a chart, not a path";
  }
  if (typeof version !== "string" || version.includes("/")) {
    return "the version must be a string with no /";
  }
  const words = presentEntries(chart).flatMap(([, value]) => [value, ...asList(value)]);
  if (words.some((word) => asText(word)?.startsWith("-"))) {
    return "no field can start with a dash, as helm would take it for an option";
  }
  if (asText(nametemplate)?.includes("{{")) {
    return "nameTemplate cannot have {{ in it, as it could read the environment; use releaseName";
  }
  for (
    const file of [valuesfile, ...asList(additionalvaluesfiles)].flatMap((file) =>
      asText(file) || []
    )
  ) {
    if (file.includes("://")) return "a values file cannot be a URL; commit it to the repository";
    if (checkout.find(layer.dir, file).type !== "file") {
      return `${file} is no file of the repository`;
    }
    // helm would take what follows for the path of another file.
    if (`${layer.dir}/${file}`.includes(",")) return `the path of ${file} has a comma in it`;
  }
  return undefined;
}

async function fetchChart(checkout: Checkout, layer: Layer, chart: Fields): Promise<ChartFiles> {
  const { type, path } = locate(checkout, layer, chart);
  if (type === "directory") return readChart(checkout, path);
  const [name = "", version, repo] = [chart.name, chart.version, chart.repo].map(asText);
  if (repo) return await pullChart({ repo, name, version, devel: chart.devel === true });
  const fault = type === "outside"
    ? "is outside the repository"
    : `is not in ${path}, and has no repo`;
  throw new InputError(`${layer.file}: the chart ${name} ${fault}`);
}

/** Returns a layer as it was checked. It has no `configHome`, which could hold plugins. */
export function withChartHome(layer: Layer): Layer {
  if (!hasCharts(layer)) return layer;
  // With `debug`, a failure prints all that was rendered.
  const helmcharts = chartsOf(layer).map((chart) => ({ ...chart, debug: false }));
  const helmglobals = { chartHome: CHART_HOME };
  return { ...layer, kustomization: { ...layer.kustomization, helmcharts, helmglobals } };
}

/** Adds the charts to a copy of the layers, and lets no file of those lie among them. */
export function withCharts(copy: Copy, charts: Copy): Copy {
  const others = [...copy].filter(([path]) => !path.toLowerCase().split("/").includes(CHART_HOME));
  return new Map([...others, ...charts]);
}
