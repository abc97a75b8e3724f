// Whether an input holds work for snapshot, which a render that names no function must not drop.
import type { ObjectIndex, Resource } from "../../kube/mod.ts";
import { findOwnConfigMaps } from "./argo/mod.ts";
import {
  indexTargets,
  isCopyAppliedFirst,
  isFrozenWithTemplates,
  isReferrer,
  isSource,
  isWorkload,
  liveReasonFinder,
  type Settings,
  type WhyLive,
} from "./core/mod.ts";

const surveys = new WeakMap<readonly Resource[], { index: ObjectIndex; whyLive: WhyLive }>();

export function worksOn(
  resource: Resource,
  settings: Settings,
  input: readonly Resource[],
): boolean {
  if (isSource(resource, settings) || isWorkload(resource, settings)) return true;
  if (!settings.pinSources || !isReferrer(resource)) return false;
  const { index, whyLive } = surveys.getOrInsertComputed(input, () => ({
    index: indexTargets(input),
    whyLive: liveReasonFinder(input),
  }));
  return findOwnConfigMaps(resource, index).some((configMap) =>
    isFrozenWithTemplates(configMap, settings) && !whyLive(configMap) &&
    isCopyAppliedFirst(resource, configMap)
  );
}
