// A workload that SOPS encrypted after it was injected cannot be edited, so it keeps that sidecar.
import type { Context } from "../../../engine/mod.ts";
import { getAnnotation, isEncrypted, type Resource } from "../../../kube/mod.ts";
import { RECORD } from "../annotations.ts";

export function isInjectedAndEncrypted(resource: Resource): boolean {
  return isEncrypted(resource) && getAnnotation(resource.object, RECORD) !== undefined;
}

/** Call this last. It puts back the ConfigMaps that such workloads mount, unless there are new ones. */
export function keepEncryptedSidecars(context: Context): void {
  for (const resource of context.resources.filter(isInjectedAndEncrypted)) {
    context.warn(
      resource,
      "agent/encrypted",
      "keeps the sidecar that it has, as SOPS could not decrypt it after an edit; " +
        "to update or remove the sidecar, decrypt the workload and render",
    );
    const namespace = resource.namespace ?? context.defaultNamespace;
    for (const configMap of context.discarded) {
      if (configMap.namespace === namespace) context.restore(configMap);
    }
  }
}
