// The options that say how to build a chart. They have Helm's names, but for `--set`, which is taken.
import type { Command } from "@commander-js/extra-typings";
import type { Assignment, ChartOptions } from "../sources/mod.ts";
import { assignmentParser } from "./command.ts";

export type ChartFlags = {
  releaseName?: string;
  values?: string[];
  setValue?: Assignment[];
  setString?: Assignment[];
  setFile?: Assignment[];
  kubeVersion?: string;
  apiVersions?: string[];
  skipCrds?: true;
  skipTests?: true;
  enableHelm?: true;
};

export function withChartOptions(command: Command): Command<[], ChartFlags> {
  return command
    .optionsGroup("Options for a chart:")
    .option("--release-name <name>", "By default release-name, as for helm template")
    .option("-f, --values <file>", "A values file. Repeatable", parseList)
    .option("--set-value <key=value>", "Helm's --set. Repeatable", assignmentParser("--set-value"))
    .option("--set-string <key=value>", "The same, for a string", assignmentParser("--set-string"))
    .option("--set-file <key=file>", "The same, for a file's text", assignmentParser("--set-file"))
    .option("--kube-version <version>", "The version of Kubernetes that the chart sees")
    .option("--api-versions <version>", "An API that the chart sees. Repeatable", parseList)
    .option("--skip-crds", "Leave out the chart's crds/")
    .option("--skip-tests", "Leave out the chart's test hooks")
    .option("--enable-helm", "Let a kustomization have helmCharts")
    .optionsGroup("Options:");
}

function parseList(entries: string, earlier: readonly string[] = []): string[] {
  return [...earlier, ...entries.split(",")];
}

/** Returns undefined if no flag for a chart itself was given. */
export function chartOptions(flags: ChartFlags): ChartOptions | undefined {
  const { releaseName, kubeVersion, apiVersions, skipCrds, skipTests } = flags;
  const options = {
    releaseName,
    valueFiles: flags.values,
    parameters: flags.setValue,
    stringParameters: flags.setString,
    fileParameters: flags.setFile,
    kubeVersion,
    apiVersions,
    skipCrds,
    skipTests,
  };
  return Object.values(options).some((value) => value !== undefined) ? options : undefined;
}
