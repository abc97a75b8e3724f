// A chart as an Application's source.
import { InputError, joinPaths, orElse, relativePath } from "../../data/mod.ts";
import { DISK } from "../../io/mod.ts";
import {
  type Assignment,
  type ChartOptions,
  chartSource,
  type Checkout,
} from "../../sources/mod.ts";
import type { Application } from "./application.ts";
import { HAS_PRECAST } from "./directory.ts";

/** Throws an InputError if the parameters name a file that is not one of the checkout. */
export function chartOptions(checkout: Checkout, { helm, release }: Application): ChartOptions {
  const { ignoreMissingValueFiles, valueFiles = [], fileParameters = [] } = helm;
  const isWanted = (path: string) =>
    !ignoreMissingValueFiles || checkout.find(checkout.appDir, path).type !== "absent";
  return {
    ...helm,
    releaseName: helm.releaseName ?? release.releaseName,
    kubeVersion: helm.kubeVersion ?? release.kubeVersion,
    apiVersions: helm.apiVersions ?? release.apiVersions,
    // As in Argo CD, a file that is listed twice counts where it is first.
    valueFiles: [...new Set(valueFiles.map((name) => resolve(checkout, name)))].filter(isWanted),
    fileParameters: fileParameters.map(([key, name]): Assignment => [key, resolve(checkout, name)]),
  };
}

/** Returns the way to a file from the chart. As in Argo CD, `/` is the root of the repository. */
function resolve(checkout: Checkout, name: string): string {
  const refuse = (fault: string) => new InputError(`the values file ${name} ${fault}`);
  if (/^[a-z][\w+.-]*:\/\//i.test(name)) {
    // It may have a password in it.
    throw new InputError("a values file cannot be a URL; commit the file to the repository");
  }
  if (/[*?[]/.test(name)) throw refuse("is a pattern; list the files");
  const path = name.startsWith("/") ? joinPaths(".", name) : joinPaths(checkout.appDir, name);
  if (checkout.find(".", path).type === "outside") throw refuse("is outside the repository");
  return relativePath(checkout.appDir, path);
}

/** Whether a template or the values of the chart hold a Precast. Discovery does not run helm. */
export function mayRenderPrecast(
  checkout: Checkout,
  application: Application | undefined,
): boolean {
  const options = orElse(() => application && chartOptions(checkout, application), () => undefined);
  const files = chartSource(DISK, checkout, checkout.appDir).files(options)
    .filter((path) => /\.(ya?ml|json|tpl)$/.test(path));
  const read = (path: string) =>
    orElse(() => checkout.read(relativePath(checkout.root, path)), () => "");
  return HAS_PRECAST.test(options?.values ?? "") ||
    files.some((path) => HAS_PRECAST.test(read(path)));
}
