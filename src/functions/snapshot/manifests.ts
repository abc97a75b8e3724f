// The objects that snapshot makes, with what they take from their sources as the server stores it.
import * as z from "zod/mini";
import {
  asFields,
  asText,
  type Fields,
  getIn,
  nonEmpty,
  presentEntries,
  type StringMap,
  type Value,
} from "../../data/mod.ts";
import { checkField, type Finding } from "../../engine/mod.ts";
import {
  annotationText,
  CLUSTER_WORKFLOW_TEMPLATE,
  isKind,
  isLocalConfig,
  type Resource,
  stringMap,
  SYNC_WAVE,
} from "../../kube/mod.ts";
import { controllerKey, LOCAL_SOURCE, SNAPSHOT_OF } from "./annotations.ts";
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
      namespace: isKind(source, CLUSTER_WORKFLOW_TEMPLATE) ? undefined : source.namespace,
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
  const syncOptions = annotationText(source, SYNC_OPTIONS);
  return {
    [SYNC_WAVE]: annotationText(source, SYNC_WAVE),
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

export const SYNC_OPTIONS = "argocd.argoproj.io/sync-options";

const LABELS = ["metadata", "labels"];

const optionalMap = z.optional(stringMap);
const optionalText = z.optional(z.string());

export function checkMetadata(source: Resource): Finding[] {
  return [
    ...checkField(source, optionalMap, LABELS),
    ...[SYNC_WAVE, SYNC_OPTIONS].flatMap((key) =>
      checkField(source, optionalText, ["metadata", "annotations", key])
    ),
  ];
}

export function checkConfigMap(configMap: Resource): Finding[] {
  return [
    ...checkMetadata(configMap),
    ...["data", "binaryData"].flatMap((key) => checkField(configMap, optionalMap, [key])),
  ];
}

function storedLabels(object: Fields): StringMap | undefined {
  return stored(asFields(getIn(object, LABELS)));
}

export function storedData(
  { data, binaryData }: Fields,
): { data?: StringMap; binaryData?: StringMap } {
  return {
    data: stored(asFields(data)),
    binaryData: stored(asFields(binaryData), (base64) => base64.replace(/[\r\n]/g, "")),
  };
}

/** A null is stored as an empty string, and an empty map not at all. */
function stored(map: Fields, clean = (text: string) => text): StringMap | undefined {
  return nonEmpty(
    Object.fromEntries(
      presentEntries(map).map(([key, value]) => [key, clean(asText(value) ?? "")]),
    ),
  );
}

/** A ConfigMap with nothing but its content, and unable to change. */
export function reducedConfigMap(object: Fields, metadata: Fields): Fields {
  const { name, namespace, annotations } = metadata;
  return {
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: { name, namespace, labels: storedLabels(object), annotations },
    immutable: true,
    ...storedData(object),
  };
}
