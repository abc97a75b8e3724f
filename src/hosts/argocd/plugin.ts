// The host for Argo CD: what its config management plugin discovers and generates.
import { findAncestor, InputError, joinPaths, orElse, parentDir } from "../../data/mod.ts";
import { type Outcome, PRECAST } from "../../engine/mod.ts";
import { FUNCTION_NAMES } from "../../functions/mod.ts";
import { DISK, exists, getEnv } from "../../io/mod.ts";
import { isKind } from "../../kube/mod.ts";
import { outsidePipelines, readPackages, withPackages } from "../../sources/kpt/mod.ts";
import {
  chartSource,
  Checkout,
  filesSource,
  findSettings,
  findSettingsBeside,
  type FoundSettings,
  isChart,
  kustomizationFiles,
  kustomizationSource,
  readObjects,
  type Source,
} from "../../sources/mod.ts";
import { type Application, type DirectoryOptions, readApplication } from "./application.ts";
import { chartOptions, mayRenderPrecast } from "./chart.ts";
import { askWhetherToRecurse, findApplicationFiles } from "./directory.ts";

/** Argo CD does not say where the repository's root is, only where the working directory is in it. */
export function openCheckout(): Checkout {
  const dir = DISK.realPath(".");
  const path = joinPaths(getEnv("ARGOCD_APP_SOURCE_PATH") ?? "");
  // The path may go through links.
  const root = findAncestor(
    dir,
    (above) => exists(DISK, `${above}/${path}`) && DISK.realPath(`${above}/${path}`) === dir,
  );
  return new Checkout(DISK, root ?? partialRoot(dir, path), dir);
}

/** Argo CD may have sent just a part of the repository, which starts as far up as the paths agree. */
function partialRoot(dir: string, path: string): string {
  let root = dir;
  for (const step of path.split("/").reverse()) {
    if (!root.endsWith(`/${step}`)) break;
    root = parentDir(root);
  }
  return root;
}

/** `enableHelm` is for the sidecar's owner to give. Throws an InputError for a bad parameter. */
export async function generate(
  checkout: Checkout,
  application: Application,
  enableHelm: boolean,
): Promise<Outcome> {
  const { namespace, overrides, directory, release } = application;
  const options = { namespace, overrides, appliedBy: "argocd", isUnattended: true } as const;
  const type = sourceType(checkout);
  checkParameters(application, type);
  if (type === "kustomization") {
    const source = kustomizationSource(checkout, checkout.appDir);
    return await source.render({ ...options, enableHelm, chart: release });
  }
  if (type === "chart") {
    const chart = chartOptions(checkout, application);
    return await chartSource(DISK, checkout, checkout.appDir).render({ ...options, chart });
  }

  const files = findApplicationFiles(checkout, directory);
  const { found, skipped, refusals } = files;
  const question = directory.recurse === undefined ? askWhetherToRecurse(checkout, files) : [];
  const errors = question.length > 0 ? question : refusals;
  if (errors.length > 0) return { items: [], results: errors };
  // The marker and the patterns keep a Precast from Argo CD, not from precast.
  const { items: marked } = settingsIn(checkout, skipped);
  const isOnlyMarked = marked.length === 1 &&
    settingsIn(checkout, found.files).items.length === 0;
  const config = isOnlyMarked ? { items: marked, results: [] } : undefined;
  return await filesSource(DISK, ["."], found).render({ ...options, config });
}

/** As in Argo CD, a kustomization wins over a chart in the same directory. */
function sourceType(checkout: Checkout): Source["type"] {
  if (kustomizationFiles(checkout, checkout.appDir).length > 0) return "kustomization";
  return isChart(checkout, checkout.appDir) ? "chart" : "files";
}

/** A parameter that did nothing would deploy what the user meant to change, or to leave out. */
function checkParameters({ helm, directory }: Application, type: Source["type"]): void {
  const refuseAny = (parameters: object, owner: string) => {
    const [name] = Object.entries(parameters).find(([, value]) => value) ?? [];
    if (name) throw new InputError(`the parameter "${name}" is only for ${owner}`);
  };
  if (type !== "chart") refuseAny(helm, "a directory with a Chart.yaml and no kustomization");
  if (type !== "files") {
    refuseAny({ ...directory, recurse: false }, "a directory of plain manifests");
  }
}

/**
 * Whether the Application has settings for precast. Broken ones count: a directory that no plugin
 * claims is applied as it is, and all that precast had made of it would be pruned.
 */
export function usesPrecast(checkout: Checkout): boolean {
  // What is wrong with the parameters is for `generate` to say. They may also be another plugin's.
  const application = orElse(readApplication, () => undefined);
  if (application?.overrides.some(([key]) => key === "functions")) return true;
  const kptfile = checkout.find(checkout.appDir, "Kptfile").type === "file" ? ["./Kptfile"] : [];
  if (hasAny(settingsIn(checkout, kptfile))) return true;
  switch (sourceType(checkout)) {
    case "kustomization":
      return hasAny(kustomizationSource(checkout, checkout.appDir).settings());
    case "chart":
      return hasAny(chartSource(DISK, checkout, checkout.appDir).settings()) ||
        mayRenderPrecast(checkout, application);
    case "files":
      return hasAny(findSettingsBeside(checkout)) ||
        orElse(() => hasSettingsBelow(checkout, application?.directory ?? {}), () => true);
  }
}

/** They count if they serve the whole directory. Otherwise they are other Applications'. */
function hasSettingsBelow(checkout: Checkout, options: DirectoryOptions): boolean {
  const { found: { files }, skipped, refusals } = findApplicationFiles(checkout, options);
  if (refusals.length > 0) return false;
  const { items, errors } = settingsIn(checkout, files);
  if (errors.length > 0) return true;
  if (items.length === 0) return settingsIn(checkout, skipped).items.length === 1;

  const all = withPackages(
    files.flatMap((file) => readObjects(checkout, joinPaths(checkout.appDir, file)).items),
  );
  const loose = outsidePipelines(all, readPackages(all, FUNCTION_NAMES));
  return loose.length === 0 || loose.filter((item) => isKind(item, PRECAST)).length === 1;
}

/** `files` start at the Application's directory. */
function settingsIn(checkout: Checkout, files: readonly string[]): FoundSettings {
  return findSettings(checkout, files.map((file) => joinPaths(checkout.appDir, file)));
}

function hasAny({ items, errors }: FoundSettings): boolean {
  return items.length + errors.length > 0;
}
