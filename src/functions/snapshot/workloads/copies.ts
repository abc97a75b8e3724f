// Which ConfigMaps a workload gets an immutable copy of.
import type { Context } from "../../../engine/mod.ts";
import { isAnyOf, isLocalConfig, type ObjectIndex, type Resource } from "../../../kube/mod.ts";
import {
  earlyHook,
  findTargets,
  freezable,
  isCopyAppliedFirst,
  LISTED_WORKLOADS,
  mayChange,
  ownFrozenName,
  type Settings,
  staysLive,
  type TargetReference,
  type Use,
  type WhyLive,
} from "../core/mod.ts";
import { findObstacle, isOptedOut } from "./exemptions.ts";

/** What becomes of the ConfigMaps that one workload names. */
export interface ConfigMapUses {
  readonly copied: Required<Use>[];
  readonly missing: TargetReference[];
}

export function chooseCopies(
  context: Context<Settings>,
  workload: Resource,
  index: ObjectIndex,
  whyLive: WhyLive,
): ConfigMapUses {
  const uses: ConfigMapUses = { copied: [], missing: [] };
  for (const reference of freezable(findTargets(workload))) {
    const configMap = index.resolve(index.renamedWith(workload, reference));
    if (!configMap && !reference.isOptional) uses.missing.push(reference);
    if (!configMap || !needsCopy(workload, configMap, context.settings)) continue;
    if (!mayChange(configMap)) continue;
    const reason = whyLive(configMap);
    if (reason) {
      context.report([staysLive(configMap, reason)]);
    } else if (ownFrozenName(configMap) && isAnyOf(workload, LISTED_WORKLOADS)) {
      // kustomize puts the name in by itself.
      continue;
    } else if (isCopyAppliedFirst(workload, configMap)) {
      uses.copied.push({ user: workload, reference, configMap });
    } else if (isLocalConfig(configMap.object)) {
      context.report([earlyHook(reference, configMap)], workload);
    }
  }
  return uses;
}

/** A local-config ConfigMap is copied in either mode, as it reaches the cluster in no other way. */
function needsCopy(workload: Resource, configMap: Resource, { workloadMode }: Settings): boolean {
  return isLocalConfig(configMap.object) ||
    (workloadMode === "copy" && !isOptedOut(workload, configMap) && !findObstacle(workload));
}
