// What the commands that talk to a cluster have in common: options, settings, connection and tables.
import type { Command } from "@commander-js/extra-typings";
import { type ClusterSettings, snapshotSettings } from "../cluster/mod.ts";
import { errorMessage, printable } from "../data/mod.ts";
import { hasErrors, infoResult, type Override, withoutIgnored } from "../engine/mod.ts";
import { parseMilliseconds } from "../go/mod.ts";
import {
  Api,
  defaultWaitOptions,
  loadKubeContext,
  type NamespaceScope,
  transportFor,
} from "../io/kubernetes/mod.ts";
import { DISK, print, printResults } from "../io/mod.ts";
import { loadConfig } from "../sources/mod.ts";
import { outputOption, parseNamespace, parseOverride } from "./command.ts";
import { UsageError } from "./exit.ts";

export type ClusterFlags = {
  output: "table" | "json";
  namespace?: string;
  allNamespaces?: true;
  kubeconfig?: string;
  context?: string;
  config?: string;
  set?: Override[];
};

export function withClusterOptions(command: Command): Command<[], ClusterFlags> {
  return command
    .addOption(outputOption(["table", "json"], "table or json"))
    .option(
      "-n, --namespace <name>",
      "The namespace; by default, that of the context",
      parseNamespace,
    )
    .option("-A, --all-namespaces", "Every namespace, and ClusterWorkflowTemplates")
    .option(
      "--kubeconfig <file>",
      "By default $KUBECONFIG, else ~/.kube/config, else the Pod's credentials",
    )
    .option("--context <name>", "The context in the kubeconfig; by default, the current one")
    .option("--config <file>", "The settings: a Precast or a ConfigMap")
    .option(
      "--set <key=value>",
      "One setting, over the others, as in snapshot.templateQuiet=1m. Repeatable",
      parseOverride,
    );
}

/** The settings of snapshot. If they are wrong, prints why and returns undefined. */
export function readSettings(flags: ClusterFlags): ClusterSettings | undefined {
  const { items = [], results: ofFile = [] } = flags.config === undefined
    ? {}
    : loadConfig(DISK, flags.config);
  const { settings, ignored = [], results = [] } = hasErrors(ofFile)
    ? {}
    : snapshotSettings({ config: items[0], overrides: flags.set });
  printResults(withoutIgnored([...ofFile, ...results], items, ignored));
  return settings && { settings, ignored };
}

export async function connect(flags: ClusterFlags): Promise<{ api: Api; scope: NamespaceScope }> {
  const context = await loadKubeContext(flags);
  const scope = flags.allNamespaces ? undefined : flags.namespace || context.namespace;
  const wait = defaultWaitOptions((message) => printResults([infoResult(message)]));
  return { api: new Api(transportFor(context, wait)), scope };
}

/** The value of an option such as `--timeout 5m`, in milliseconds. */
export function parseDurationOption(flag: string, text: string): number {
  try {
    return parseMilliseconds(text);
  } catch (error) {
    throw new UsageError(`${flag}: ${errorMessage(error)}`);
  }
}

export function printJson(value: object): void {
  print(`${JSON.stringify(value, null, 2)}\n`);
}

/** Rows in columns, as kubectl prints them. An empty cell shows a dash. */
export function formatTable(rows: readonly (readonly (string | undefined)[])[]): string {
  const cells = rows.map((row) => row.map((cell) => printable(cell || "-")));
  const widths: number[] = [];
  for (const row of cells) {
    row.forEach((cell, i) => widths[i] = Math.max(widths[i] ?? 0, cell.length));
  }
  return cells
    .map((row) => `${row.map((cell, i) => cell.padEnd(widths[i] ?? 0)).join("   ").trimEnd()}\n`)
    .join("");
}
