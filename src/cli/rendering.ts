// What the commands that render files have in common: their options, and printing what came of it.
import type { Command } from "@commander-js/extra-typings";
import {
  hasErrors,
  orderResults,
  type Outcome,
  type Override,
  type Result,
} from "../engine/mod.ts";
import { type Rendering, type RenderOptions, renderPaths, writeManifests } from "../hosts/mod.ts";
import { DISK, print, printMessage, printResults, runProgram } from "../io/mod.ts";
import { parseNamespace, parseOverride } from "./command.ts";
import { EXIT } from "./exit.ts";

export type RenderFlags = {
  config?: string;
  set?: Override[];
  namespace?: string;
  allowExec?: true;
};

export const PATHS = "Files, directories, or - for stdin; by default, the current directory";

export function withRenderOptions(command: Command): Command<[], RenderFlags> {
  return command
    .option(
      "--config <file>",
      "The settings: a Precast or a ConfigMap. By default, those that each Kptfile gives precast, " +
        "or else the one Precast among the files",
    )
    .option(
      "--set <key=value>",
      "One setting, over the others, as in snapshot.pin=false. Repeatable",
      parseOverride,
    )
    .option(
      "-n, --namespace <name>",
      "The namespace assumed for objects that have none, unless the settings say",
      parseNamespace,
    )
    .option("--allow-exec", "Let the settings ask for a program to be run");
}

export function renderOptions({ config, set, namespace, allowExec }: RenderFlags): RenderOptions {
  return {
    configFile: config,
    overrides: set,
    namespace: namespace || undefined,
    exec: allowExec && runProgram,
  };
}

/** Renders `paths`; by default, the current directory. */
export function renderFiles(
  paths: readonly string[],
  flags: RenderFlags,
  view?: "full",
): Promise<Rendering> {
  return renderPaths(DISK, paths.length > 0 ? paths : ["."], renderOptions(flags), view);
}

/** Prints the results, and gives whether the command may go on. */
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

/** Prints the messages and, unless they fail the run, the objects to apply. Gives the exit code. */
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
