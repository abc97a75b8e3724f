// The objects that snapshot makes.
import type { Fields, StringMap, Value } from "../data/value.ts";
import { isKind, type Resource } from "../krm/resource.ts";
import { isLocalConfig } from "../kube/object.ts";
import { controllerKey, LOCAL_SOURCE, noteOf, SNAPSHOT_OF } from "./annotations.ts";
import { reducedConfigMap, storedLabels, SYNC_OPTIONS, SYNC_WAVE } from "./content.ts";
import { CLUSTER_TEMPLATE } from "./kinds.ts";
import type { Settings } from "./settings.ts";

export function snapshotManifest(
  source: Resource,
  name: string,
  spec: Value | undefined,
  settings: Settings,
): Fields {
  return {
    apiVersion: source.apiVersion,
    kind: source.kind,
    metadata: {
      name,
      namespace: isKind(source, CLUSTER_TEMPLATE) ? undefined : source.namespace,
      labels: storedLabels(source.object),
      annotations: {
        [controllerKey(settings, "template")]: source.name,
        ...annotationsFrom(source, settings),
      },
    },
    spec,
  };
}

export function copyManifest(configMap: Resource, name: string, settings: Settings): Fields {
  return reducedConfigMap(configMap.object, {
    name,
    namespace: configMap.namespace,
    annotations: {
      ...annotationsFrom(configMap, settings),
      [LOCAL_SOURCE]: isLocalConfig(configMap.object) ? "true" : undefined,
    },
  });
}

function annotationsFrom(source: Resource, { retain }: Settings): Fields {
  const syncOptions = noteOf(source, SYNC_OPTIONS);
  return {
    [SYNC_WAVE]: noteOf(source, SYNC_WAVE),
    ...retain ? retention(syncOptions) : { [SYNC_OPTIONS]: syncOptions },
    [SNAPSHOT_OF]: source.name,
  };
}

/** Tells Argo CD, Flux and kpt to leave an object in the cluster once it has left Git. */
function retention(syncOptions = ""): StringMap {
  const others = syncOptions.split(",").map((option) => option.trim())
    .filter((option) => option !== "" && !option.startsWith("Prune="));
  return {
    [SYNC_OPTIONS]: [...others, "Prune=false"].join(","),
    "argocd.argoproj.io/compare-options": "IgnoreExtraneous",
    "kustomize.toolkit.fluxcd.io/prune": "disabled",
    "cli-utils.sigs.k8s.io/on-remove": "keep",
  };
}
