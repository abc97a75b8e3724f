// Keeps `secretSalt` out of the cluster.
import { asFields } from "../../../data/mod.ts";
import type { Context } from "../../../engine/mod.ts";
import { CONFIG_MAP, isKind, isLocalConfig, LOCAL_CONFIG } from "../../../kube/mod.ts";
import type { Settings } from "../core/mod.ts";

const KEYS = ["snapshot.secretSalt", "secretSalt"];

/** Settings can be written as a ConfigMap, which is applied like any other unless it is marked. */
export function checkSaltStaysLocal(context: Context<Settings>): void {
  const { secretSalt } = context.settings;
  if (secretSalt === undefined) return;
  for (const resource of context.resources) {
    if (!isKind(resource, CONFIG_MAP) || isLocalConfig(resource.object)) continue;
    const key = KEYS.find((key) => asFields(resource.object.data)[key] === secretSalt);
    if (key === undefined) continue;
    const message = `must not reach the cluster; annotate this ConfigMap ${LOCAL_CONFIG}: "true"`;
    context.error(resource, message, ["data", key]);
  }
}
