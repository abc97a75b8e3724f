// Runs `helm template` on a copy of a chart, as Argo CD's own Helm source does.
import { joinPaths } from "../../data/mod.ts";
import { type FileSystem, inTempDir } from "../../io/mod.ts";
import { readBuilt } from "../built.ts";
import type { Checkout } from "../checkout.ts";
import type { Manifests } from "../manifests.ts";
import { listDependencies, withDependencies, withLocalDependencies } from "./dependencies.ts";
import { type ChartFiles, isArchive, readChart, under } from "./files.ts";
import { Helm, type HelmFailure } from "./helm.ts";
import type { ChartOptions } from "./options.ts";
import { withoutOpenSchemas } from "./schemas.ts";
import { STAND_IN, standInsFor } from "./stand-ins.ts";
import { valuesFlags } from "./values.ts";

const MISSING_DEPENDENCY = ".yaml, but missing in charts";
/** A schema is applied before any template is read, and may need the defaults of a dependency. */
const BAD_VALUES = "specifications of the schema";

/** Returns the objects of the checkout's chart. Throws an InputError with helm's message if it fails. */
export async function build(
  fs: FileSystem,
  checkout: Checkout,
  namespace: string,
  options: ChartOptions,
): Promise<Manifests> {
  const isLeftOver = (file: string) =>
    isArchive(file) &&
    ["charts", file].some((path) =>
      options.isUnversioned?.(joinPaths(checkout.root, checkout.appDir, path))
    );
  const files = new Map(
    [...readChart(checkout, checkout.appDir)].filter(([file]) => !isLeftOver(file)),
  );
  const built = await inTempDir(async (scratch) => {
    const helm = new Helm(scratch);
    const flags = [
      `--namespace=${namespace}`,
      ...releaseFlags(options),
      ...valuesFlags(helm, fs, checkout, options),
    ];
    const template = async (files: ChartFiles, copy: string) => {
      const dir = joinPaths(scratch, copy);
      helm.write(under(dir, await withoutOpenSchemas(files)));
      // Argo CD gives the name by `--name-template`, where it could read the environment.
      return helm.attempt("template", [...flags, "--", options.releaseName ?? "release-name", dir]);
    };
    const result = await templateWhole(helm, checkout, files, template);
    if (typeof result === "string") return result;
    throw result.toError();
  });
  return readBuilt(built, "helm template");
}

/** Calls `template` with more of the chart's dependencies, until it has those that it needs. */
async function templateWhole(
  helm: Helm,
  checkout: Checkout,
  files: ChartFiles,
  template: (files: ChartFiles, copy: string) => Promise<string | HelmFailure>,
): Promise<string | HelmFailure> {
  const asItIs = await template(files, "chart");
  if (typeof asItIs === "string" || !asItIs.says(MISSING_DEPENDENCY)) return asItIs;

  const standIns = standInsFor(listDependencies(files));
  if (standIns.size > 0) {
    const local = await withLocalDependencies(helm, checkout, files);
    const offline = await template(new Map([...local, ...standIns]), "offline/chart");
    if (typeof offline === "string") return offline;
    if (!offline.says(STAND_IN) && !offline.says(BAD_VALUES)) return offline;
  }
  return template(await withDependencies(helm, checkout, files), "whole/chart");
}

function releaseFlags(options: ChartOptions): string[] {
  const { kubeVersion, apiVersions = [], skipCrds, skipTests, skipSchemaValidation } = options;
  return [
    ...kubeVersion ? [`--kube-version=${kubeVersion}`] : [],
    ...apiVersions.map((version) => `--api-versions=${version}`),
    ...skipCrds ? [] : ["--include-crds"],
    ...skipTests ? ["--skip-tests"] : [],
    ...skipSchemaValidation ? ["--skip-schema-validation"] : [],
  ];
}
