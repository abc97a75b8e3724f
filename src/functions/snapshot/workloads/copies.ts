// Which ConfigMaps a workload gets an immutable copy of.
import type { Context } from "../../../engine/mod.ts";
import {
  displayName,
  isEarlyHook,
  isLocalConfig,
  mayRunBefore,
  mayRunWithoutRelease,
  type ObjectIndex,
  type Resource,
  syncWave,
} from "../../../kube/mod.ts";
import {
  findTargets,
  freezable,
  isEncrypted,
  type IsWritten,
  mayChange,
  type Settings,
  type TargetReference,
  type Use,
} from "../core/mod.ts";
import { findObstacle, isOptedOut } from "./exemptions.ts";

/** What becomes of the ConfigMaps that one workload names. */
export interface ConfigMapUses {
  readonly copied: Use[];
  readonly missing: TargetReference[];
}

export function chooseCopies(
  context: Context<Settings>,
  workload: Resource,
  index: ObjectIndex,
  isWritten: IsWritten,
): ConfigMapUses {
  const uses: ConfigMapUses = { copied: [], missing: [] };
  for (const reference of freezable(findTargets(workload))) {
    const configMap = index.resolve(index.renamedWith(workload, reference));
    if (!configMap) {
      if (!reference.isOptional) uses.missing.push(reference);
    } else if (!needsCopy(workload, configMap, context.settings)) {
      continue;
    } else if (!mayChange(configMap) || isEncrypted(configMap) || isWritten(configMap)) {
      continue;
    } else if (isCopyAppliedFirst(workload, configMap)) {
      uses.copied.push({ user: workload, reference, configMap });
    } else if (isLocalConfig(configMap.object)) {
      const message = `this hook can run before a copy of ${displayName(configMap)} is applied; ` +
        "make that ConfigMap a hook too";
      context.warn(workload, "snapshot/early-hook", message, reference.path);
    }
  }
  return uses;
}

/** A local-config ConfigMap is copied in either mode, as it reaches the cluster in no other way. */
function needsCopy(workload: Resource, configMap: Resource, { workloadMode }: Settings): boolean {
  return isLocalConfig(configMap.object) ||
    (workloadMode === "copy" && !isOptedOut(workload, configMap) && !findObstacle(workload));
}

/**
 * A copy is an ordinary object in its ConfigMap's wave. It stays a hook only for a hook that has no
 * live ConfigMap to fall back on.
 */
function isCopyAppliedFirst(workload: Resource, configMap: Resource): boolean {
  if (isLocalConfig(configMap.object)) {
    return !mayRunWithoutRelease(workload) || mayRunWithoutRelease(configMap);
  }
  const isLaterThanLive = isEarlyHook(configMap) && syncWave(configMap) > syncWave(workload);
  return !mayRunBefore(workload, configMap) && !isLaterThanLive;
}
