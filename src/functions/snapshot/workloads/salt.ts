// Keeps `secretSalt` out of the cluster.
import { asFields, asText } from "../../../data/mod.ts";
import type { Context } from "../../../engine/mod.ts";
import { CONFIG_MAP, isKind, isLocalConfig, LOCAL_CONFIG } from "../../../kube/mod.ts";
import type { Settings } from "../core/mod.ts";

/** The keys that can give it: by itself, or in a map of the function's settings. */
const KEYS = ["snapshot.secretSalt", "secretSalt", "snapshot"];

/** Settings can be written as a ConfigMap, which is applied like any other unless it is marked. */
export function checkSaltStaysLocal(context: Context<Settings>): void {
  const { secretSalt } = context.settings;
  if (secretSalt === undefined) return;
  for (const resource of context.resources) {
    if (!isKind(resource, CONFIG_MAP) || isLocalConfig(resource.object)) continue;
    const data = asFields(resource.object.data);
    const key = KEYS.find((key) => asText(data[key])?.includes(secretSalt));
    if (key === undefined) continue;
    const message = `must not reach the cluster; annotate this ConfigMap ${LOCAL_CONFIG}: "true"`;
    context.error(resource, message, ["data", key]);
  }
}
