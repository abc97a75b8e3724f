// What the commands that render files have in common: their options, and printing what came of it.
import type { Command } from "@commander-js/extra-typings";
import {
  hasErrors,
  orderResults,
  type Outcome,
  type Override,
  type Result,
} from "../engine/mod.ts";
import { writeManifests } from "../hosts/mod.ts";
import { DISK, print, printMessage, printResults, runProgram } from "../io/mod.ts";
import { hideInResults } from "../secrets/mod.ts";
import {
  findSources,
  loadConfig,
  type Rendering,
  type RenderOptions,
  type Source,
} from "../sources/mod.ts";
import { type ChartFlags, chartOptions, withChartOptions } from "./charts.ts";
import { parseNamespace, parseOverride } from "./command.ts";
import { EXIT, UsageError } from "./exit.ts";

export type RenderFlags = {
  config?: string;
  set?: Override[];
  namespace?: string;
  allowExec?: true;
};

export type PathFlags = RenderFlags & ChartFlags & { kustomize?: true };

export const PATHS =
  "Files, directories, kustomizations, charts, or - for stdin; by default, the current directory";

export function withRenderOptions(command: Command): Command<[], RenderFlags> {
  return command
    .option(
      "--config <file>",
      "The settings: a Precast or a ConfigMap. By default, those that each Kptfile gives precast, " +
        "or else the one Precast among the files",
    )
    .option(
      "--set <key=value>",
      "One setting, over the others, as in snapshot.naming=source. Repeatable",
      parseOverride,
    )
    .option(
      "-n, --namespace <name>",
      "The namespace assumed for objects that have none, unless the settings say",
      parseNamespace,
    )
    .option("--allow-exec", "Let the settings ask for a program to be run");
}

/** For the commands that take paths, which may be kustomizations or charts. */
export function withPathOptions(command: Command): Command<[], PathFlags> {
  return withChartOptions(
    withRenderOptions(command)
      .option("--kustomize", "Build a directory's kustomization even if it also has a Kptfile"),
  );
}

export function renderOptions(flags: PathFlags): RenderOptions {
  const { config, set, namespace, allowExec } = flags;
  return {
    config: config === undefined ? undefined : loadConfig(DISK, config),
    overrides: set,
    namespace: namespace || undefined,
    exec: allowExec && runProgram,
    enableHelm: flags.enableHelm,
    chart: chartOptions(flags),
  };
}

/** Returns the sources under `paths`; by default, the current directory. */
export function sourcesIn(paths: readonly string[], flags: PathFlags): readonly Source[] {
  const sources = findSources(DISK, paths.length > 0 ? paths : ["."], flags.kustomize);
  // To a user of kubectl, -f names the manifests.
  if (chartOptions(flags) && !flags.enableHelm && !sources.some(({ type }) => type === "chart")) {
    throw new UsageError(
      "there are options for a chart, but no path is a directory with a Chart.yaml",
    );
  }
  return sources;
}

/** Renders each source by itself, and returns all that came of them. */
export async function renderAll(
  sources: readonly Source[],
  flags: PathFlags,
  more: RenderOptions = {},
): Promise<Rendering> {
  const options = { ...renderOptions(flags), ...more };
  const renderings: Rendering[] = [];
  for (const source of sources) renderings.push(await source.render(options));
  const inputs = renderings.flatMap(({ inputs }) => inputs);
  const items = renderings.flatMap(({ items }) => items);
  const results = renderings.flatMap(({ results }) => results);
  return {
    inputs,
    items,
    // Each source has hidden only its own secrets.
    results: sources.length > 1 ? hideInResults(results, [...inputs, ...items]) : results,
    ignored: renderings.flatMap(({ ignored = [] }) => ignored),
  };
}

/** Prints the results, and returns whether the command may go on. */
export function reportResults(
  results: readonly Result[],
  { strict }: { readonly strict?: boolean } = {},
): boolean {
  printResults(orderResults(results));
  if (hasErrors(results)) return false;
  if (!strict || results.every(({ severity }) => severity !== "warning")) return true;
  printMessage("error: there are warnings, and --strict is set");
  return false;
}

/** Prints the messages and, unless they fail the run, the objects to apply. Returns the exit code. */
export function printManifests(
  { items, results }: Outcome,
  format: "yaml" | "json",
  flags: { readonly strict?: boolean },
): number {
  const written = writeManifests(items, format);
  if (!reportResults([...results, ...written.results], flags)) return EXIT.failed;
  print(written.output);
  return EXIT.ok;
}
