// What a controller or another kpt function turns into other objects. A diff takes it as written.
import { equal, getIn, type Value } from "../../data/mod.ts";
import type { Item } from "../../engine/mod.ts";
import { FUNCTION_NAMES } from "../../functions/mod.ts";
import { groupKind } from "../../kube/mod.ts";
import { isKptfile, readMutators } from "../../sources/kpt/mod.ts";
import { isApplied } from "../../sources/mod.ts";
import { comparedContent } from "../objects/content.ts";
import { latest, pairUp } from "../objects/pairs.ts";

const EXPANDED_LATER: Readonly<Record<string, (item: Item) => boolean>> = {
  HelmReleases: (item) => groupKind(item) === "HelmRelease.helm.toolkit.fluxcd.io",
  "postBuild variables": ({ group, object }) =>
    group === "kustomize.toolkit.fluxcd.io" && getIn(object, ["spec", "postBuild"]) !== undefined,
  Applications: (item) => groupKind(item) === "Application.argoproj.io",
  ApplicationSets: (item) => groupKind(item) === "ApplicationSet.argoproj.io",
  "other kpt functions": runsOtherFunctions,
};

/** Returns what the report calls each sort that is among `items`. */
export function findUnexpanded(items: readonly Item[]): string[] {
  return Object.entries(EXPANDED_LATER).flatMap(([name, test]) => items.some(test) ? name : []);
}

/** Returns the files in which the settings of a kpt function that precast cannot run may have changed. */
export function findFunctionInputs(before: readonly Item[], after: readonly Item[]): string[] {
  if (![...before, ...after].some(runsOtherFunctions)) return [];
  const files = pairUp(before, after)
    .filter((pair) => !equal(functionInput(pair.before), functionInput(pair.after)))
    .flatMap((pair) => latest(pair).file ?? []);
  return [...new Set(files)];
}

/** Returns what other functions may read of an object, and a comparison of renders cannot show. */
function functionInput(item: Item | undefined): Value {
  if (!item) return null;
  if (isKptfile(item)) return item.object.pipeline ?? null;
  return isApplied(item)
    ? item.fragment?.text?.match(/# *kpt-set:.*/g) ?? null
    : comparedContent(item);
}

function runsOtherFunctions(item: Item): boolean {
  return isKptfile(item) && readMutators(item, FUNCTION_NAMES).some(({ isPrecast }) => !isPrecast);
}
