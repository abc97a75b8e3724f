// The files that a chart's objects depend on, found without running helm.
import { joinPaths, orElse } from "../../data/mod.ts";
import type { FileSystem } from "../../io/mod.ts";
import type { Checkout } from "../checkout.ts";
import { findLocalDependencies } from "./dependencies.ts";
import { listChart } from "./files.ts";
import type { ChartOptions } from "./options.ts";
import { findValuesFile } from "./values.ts";

const SUBCHART = /^(charts\/[^/]+\/)*/;
/** The files that helm loads by their name or their place, from the top of a chart or a subchart. */
const LOADED =
  /^(templates|crds)\/|^((Chart|requirements)\.(yaml|lock)|values\.(yaml|schema\.json)|charts\/.*)$/;
/** These are for `--values`, and no part of the chart. */
const VALUES = /(^|\/)(ci\/.*|[^/]*values[^/]*)\.ya?ml$/;

/** Files of a chart that are not for `--values`. */
export interface ChartInputs {
  /** Those that helm loads, or that are named where the chart uses `.Files`. */
  readonly sure: readonly string[];
  /** A chart at the root of a repository has all of the repository among these. */
  readonly doubtful: readonly string[];
}

/** Returns real paths. `settings` are among them, as are the values files that `options` name. */
export function listInputs(
  fs: FileSystem,
  checkout: Checkout,
  options: ChartOptions,
  settings: readonly string[],
): ChartInputs {
  const { valueFiles = [], fileParameters = [] } = options;
  const given = [...valueFiles, ...fileParameters.map(([, name]) => name)]
    .flatMap((name) => orElse(() => findValuesFile(fs, checkout, name), () => []));
  const dirs = [checkout.appDir, ...findLocalDependencies(checkout, checkout.appDir)];
  return listChartInputs(checkout, dirs, [...given, ...settings]);
}

/** Returns the real paths of the files of the charts in `dirs`. `others` are added to the sure ones. */
export function listChartInputs(
  checkout: Checkout,
  dirs: readonly string[],
  others: readonly string[],
): ChartInputs {
  const files = dirs.flatMap((dir) => [...listChart(checkout, dir).targets]).map((
    [file, target],
  ) => ({ name: file.replace(SUBCHART, ""), target, real: joinPaths(checkout.root, target) }));
  const loaded = files.filter(({ name }) => LOADED.test(name));
  const rest = files.filter(({ name }) => !LOADED.test(name) && !VALUES.test(name));
  const readers = loaded.filter(({ name }) => !/^(crds|charts)\//.test(name))
    .map(({ target }) => orElse(() => checkout.read(target), () => ""))
    .filter((text) => text.includes(".Files"));
  const named = rest.filter(({ name }) =>
    readers.some((text) => text.includes(`"${name.split("/")[0]}`))
  );
  const sure = [...[...loaded, ...named].map(({ real }) => real), ...others];
  const doubtful = new Set(rest.map(({ real }) => real)).difference(new Set(sure));
  return { sure, doubtful: [...doubtful] };
}
