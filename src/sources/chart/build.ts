// Runs `helm template` on a copy of a chart, as Argo CD's own Helm source does.
import { InputError, joinPaths } from "../../data/mod.ts";
import { type FileSystem, inTempDir } from "../../io/mod.ts";
import { readBuilt } from "../built.ts";
import type { Checkout } from "../checkout.ts";
import type { Manifests } from "../manifests.ts";
import { listDependencies, withDependencies, withLocalDependencies } from "./dependencies.ts";
import { type ChartFiles, isArchive, readChart, under } from "./files.ts";
import { Helm } from "./helm.ts";
import type { ChartOptions } from "./options.ts";
import { withoutOpenSchemas } from "./schemas.ts";
import { STAND_IN, standInsFor } from "./stand-ins.ts";
import { valuesFlags } from "./values.ts";

const MISSING_DEPENDENCY = /found in (Chart|requirements)\.yaml, but missing in charts/;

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
      return helm.run("template", [...flags, "--", options.releaseName ?? "release-name", dir]);
    };
    const asItIs = await template(files, "chart").catch(asRefusal);
    if (typeof asItIs === "string") return asItIs;
    if (!MISSING_DEPENDENCY.test(asItIs.message)) throw asItIs;

    const standIns = standInsFor(listDependencies(files));
    const templateOffline = async () => {
      const local = await withLocalDependencies(helm, checkout, files);
      return template(new Map([...local, ...standIns]), "offline/chart");
    };
    const offline = standIns.size > 0 ? await templateOffline().catch(asRefusal) : undefined;
    if (typeof offline === "string") return offline;
    const whole = await withDependencies(helm, checkout, files).catch((error: unknown) => {
      // A mistake in the chart itself says more than a fetch that it may not need.
      throw offline && !offline.message.includes(STAND_IN) ? offline : error;
    });
    return template(whole, "whole/chart");
  });
  return readBuilt(built, "helm template");
}

/** Returns an InputError. Any other error is a bug, and is thrown again. */
function asRefusal(error: unknown): InputError {
  if (error instanceof InputError) return error;
  throw error;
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
