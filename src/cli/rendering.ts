// What the commands that render files have in common: their options, and paths to an outcome.
import type { Item } from "../krm/item.ts";
import { repeatedObjects } from "../krm/manifests.ts";
import { renderTree } from "../krm/packages.ts";
import { hasErrors, orderResults, type Result, resultOf } from "../krm/result.ts";
import type { Outcome } from "../krm/run.ts";
import { dnsLabelFault } from "../kube/names.ts";
import { FUNCTIONS } from "../pipeline.ts";
import { runProgram } from "./exec.ts";
import { UsageError } from "./exit.ts";
import { loadConfig, loadHiddenConfigs, loadPaths } from "./load.ts";
import { printMessage, printResults } from "./stdio.ts";

export const RENDER_OPTIONS = {
  config: { type: "string" },
  set: { type: "string", multiple: true },
  namespace: { type: "string", short: "n" },
  "allow-exec": { type: "boolean" },
} as const;

export const RENDER_OPTIONS_HELP = `\
  --config FILE        The settings: a Precast or a ConfigMap. By default, those that each
                       Kptfile gives precast, or else the one Precast among the files
  --set KEY=VALUE      One setting, over the others, as in snapshot.pin=false. Repeatable
  -n, --namespace NS   The namespace assumed for objects that have none, unless the settings say
  --allow-exec         Let the settings ask for a program to be run`;

export interface RenderFlags {
  readonly config?: string;
  readonly set?: readonly string[];
  readonly namespace?: string;
  readonly "allow-exec"?: boolean;
  readonly isUnattended?: boolean;
}

export interface Rendering extends Outcome {
  /** What the files held. */
  readonly inputs: readonly Item[];
}

/** Reads and renders `paths`; by default, the current directory. */
export async function renderPaths(
  paths: readonly string[],
  flags: RenderFlags,
  view: "full" | "list" = "list",
): Promise<Rendering> {
  const overrides = overridesOf(flags.set);
  const namespace = flags.namespace || undefined;
  const namespaceFault = namespace && dnsLabelFault(namespace);
  if (namespaceFault) throw new UsageError(`--namespace: ${namespaceFault}`);

  const { items: inputs, results: ofFiles } = loadPaths(paths.length > 0 ? paths : ["."]);
  const configs = flags.config === undefined ? loadHiddenConfigs(inputs) : loadConfig(flags.config);
  const ofReading = [...ofFiles, ...configs.results];
  // With a file unread, the functions would only add complaints about what is missing.
  if (hasErrors(ofReading)) return { inputs, items: [], results: ofReading };
  // It may be all that a failed command before a pipe has left.
  if (inputs.length === 0) ofReading.push(resultOf("warning", "the input has no objects"));

  const { items, results } = await renderTree(FUNCTIONS, inputs, {
    ...flags.config === undefined ? { hiddenConfigs: configs.items } : { config: configs.items[0] },
    overrides,
    namespace,
    view,
    isUnattended: flags.isUnattended,
    exec: flags["allow-exec"] ? runProgram : undefined,
  });
  return { inputs, items, results: [...ofReading, ...results, ...repeatedObjects(items)] };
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

/** The keys and values of `--set`. */
export function overridesOf(assignments: readonly string[] = []): [string, string][] {
  return assignments.map((assignment) => {
    const equals = assignment.indexOf("=");
    if (equals < 1) throw new UsageError(`--set needs KEY=VALUE, not "${assignment}"`);
    return [assignment.slice(0, equals), assignment.slice(equals + 1)];
  });
}
