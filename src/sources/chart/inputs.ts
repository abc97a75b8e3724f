// The files that a chart's objects depend on, found without running helm.
import { joinPaths, orElse } from "../../data/mod.ts";
import type { FileSystem } from "../../io/mod.ts";
import type { Checkout } from "../checkout.ts";
import { findLocalDependencies } from "./dependencies.ts";
import { listChart } from "./files.ts";
import type { ChartOptions } from "./options.ts";
import { findValuesFile } from "./values.ts";

/** The YAML that helm loads by its name or its place, in a chart or in a subchart. */
const LOADED = /^(charts\/[^/]+\/)*(templates\/|crds\/|(Chart|requirements|values)\.yaml$)/;
const VALUES = /(^|\/)(ci\/|[^/]*values[^/]*$)/;

/** Returns real paths. The values files that `options` do not name are not among them. */
export function listInputs(fs: FileSystem, checkout: Checkout, options: ChartOptions): string[] {
  const { valueFiles = [], fileParameters = [] } = options;
  const given = [...valueFiles, ...fileParameters.map(([, name]) => name)]
    .flatMap((name) => orElse(() => findValuesFile(fs, checkout, name), () => []));
  const dirs = [checkout.appDir, ...findLocalDependencies(checkout, checkout.appDir)];
  const own = dirs.flatMap((dir) => listChartInputs(checkout, dir));
  return [...own.map((path) => joinPaths(checkout.root, path)), ...given];
}

/**
 * Returns the paths in the checkout of the files that helm loads from a chart. Other YAML is most
 * likely an environment's values, so it counts only if a template reads files.
 */
export function listChartInputs(checkout: Checkout, dir: string): string[] {
  const files = [...listChart(checkout, dir).targets];
  const { loaded = [], other = [] } = Object.groupBy(
    files,
    ([file]) => LOADED.test(file) || !/\.ya?ml$/.test(file) ? "loaded" : "other",
  );
  const candidates = other.filter(([file]) => !VALUES.test(file));
  const readsFiles = candidates.length > 0 &&
    files.some(([file, target]) =>
      /(^|\/)templates\//.test(file) &&
      orElse(() => checkout.read(target), () => "").includes(".Files")
    );
  return [...loaded, ...readsFiles ? candidates : []].map(([, target]) => target);
}
