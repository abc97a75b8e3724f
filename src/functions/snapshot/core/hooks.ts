// Some hooks of Argo CD and Helm run while the ordinary objects of their version are not there.
import { type Finding, ignorableError } from "../../../engine/mod.ts";
import {
  displayName,
  isEarlyHook,
  isLocalConfig,
  mayRunBefore,
  mayRunWithoutRelease,
  type Reference,
  type Resource,
  syncWave,
} from "../../../kube/mod.ts";

/**
 * A copy is an ordinary object in its ConfigMap's wave. It stays a hook only for a hook that has no
 * live ConfigMap to fall back on.
 */
export function isCopyAppliedFirst(user: Resource, configMap: Resource): boolean {
  if (isLocalConfig(configMap.object)) {
    return !mayRunWithoutRelease(user) || mayRunWithoutRelease(configMap);
  }
  const isLaterThanLive = isEarlyHook(configMap) && syncWave(configMap) > syncWave(user);
  return !mayRunBefore(user, configMap) && !isLaterThanLive;
}

/** For a hook that cannot be pinned, and whose ConfigMap is local-config and so is never applied. */
export function earlyHook({ path }: Reference, configMap: Resource): Finding {
  const message = `this hook can run before a copy of ${displayName(configMap)} is applied; ` +
    "take the local-config mark off that, and make it a hook too";
  return ignorableError("snapshot/early-hook", message, path);
}
