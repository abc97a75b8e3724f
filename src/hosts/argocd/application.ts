// What an Application says. Argo CD gives a plugin none of a source's `directory` and `helm` fields,
// so parameters of the same names stand for them.
import { InputError } from "../../data/mod.ts";
import type { Override } from "../../engine/mod.ts";
import { getEnv } from "../../io/mod.ts";
import { validateDnsLabel } from "../../kube/mod.ts";
import type { Assignment, ChartOptions } from "../../sources/mod.ts";
import { PARAMETERS, Parameters } from "./parameters.ts";

export interface Application {
  readonly namespace: string | undefined;
  readonly overrides: readonly Override[];
  readonly strict: boolean;
  readonly directory: DirectoryOptions;
  /** Only what the parameters say. The paths are as they have them. */
  readonly helm: HelmOptions;
  /** What Argo CD tells a chart unless the parameters say otherwise. */
  readonly release: ChartOptions;
}

export interface DirectoryOptions {
  readonly recurse?: boolean;
  readonly include?: string;
  readonly exclude?: string;
}

export interface HelmOptions extends ChartOptions {
  readonly ignoreMissingValueFiles?: boolean;
}

/** Throws an InputError if a variable is not as Argo CD would set it. */
export function readApplication(): Application {
  const namespace = getEnv("ARGOCD_APP_NAMESPACE") || undefined;
  const fault = namespace && validateDnsLabel(namespace);
  if (fault) throw new InputError(`the destination namespace: ${fault}`);

  const parameters = new Parameters(getEnv(PARAMETERS) ?? "");
  const strict = parameters.boolean("strict") ?? false;
  const directory = {
    recurse: parameters.boolean("recurse"),
    include: parameters.string("include"),
    exclude: parameters.string("exclude"),
  };
  const helm = readHelmOptions(parameters);
  const release = {
    // Outside Argo CD's own namespace, an Application is called `namespace_name`.
    releaseName: getEnv("ARGOCD_APP_NAME")?.replace(/^[^_]*_/, "") || undefined,
    kubeVersion: getEnv("KUBE_VERSION") || undefined,
    apiVersions: getEnv("KUBE_API_VERSIONS")?.split(",").filter((version) => version !== ""),
  };
  return { namespace, strict, directory, helm, release, overrides: parameters.overrides() };
}

function readHelmOptions(parameters: Parameters): HelmOptions {
  const assignments = (name: string) => {
    const map = parameters.map(name);
    return map && Object.entries(map).map(([key, text]): Assignment => [key, expand(text)]);
  };
  return {
    releaseName: parameters.string("releaseName"),
    valueFiles: parameters.array("valueFiles")?.map(expand),
    ignoreMissingValueFiles: parameters.boolean("ignoreMissingValueFiles"),
    values: parameters.string("values"),
    parameters: assignments("parameters"),
    stringParameters: assignments("stringParameters"),
    fileParameters: assignments("fileParameters"),
    kubeVersion: parameters.string("kubeVersion"),
    apiVersions: parameters.array("apiVersions"),
    skipCrds: parameters.boolean("skipCrds"),
    skipTests: parameters.boolean("skipTests"),
    skipSchemaValidation: parameters.boolean("skipSchemaValidation"),
  };
}

/**
 * Puts in the variables of Argo CD's build environment, and `$` for `$$`. Argo CD would drop any other
 * name in silence, which cuts a password short or loses another source's `$values/` file.
 */
function expand(text: string): string {
  return text.replace(/\$(?:\$|\{(\w+)\}|(\w+))/g, (_, braced?: string, bare?: string) => {
    const name = braced ?? bare;
    if (name === undefined) return "$";
    const value = name.startsWith("ARGOCD_APP_") && name !== PARAMETERS ? getEnv(name) : undefined;
    if (value !== undefined) return value;
    throw new InputError(
      "a parameter for the chart has a $ that names no variable of Argo CD's build environment; " +
        "write $$ for a dollar sign. A plugin cannot read the files of another source",
    );
  });
}
