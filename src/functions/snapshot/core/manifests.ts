// The objects that snapshot makes, with what they take from their sources as the server stores it.
import * as z from "zod/mini";
import {
  asFields,
  asText,
  type Fields,
  filterFields,
  getIn,
  nonEmpty,
  presentEntries,
  setIn,
  type StringMap,
  type Value,
} from "../../../data/mod.ts";
import { checkField, type Finding, type JsonRecord, readRecord } from "../../../engine/mod.ts";
import { marshal } from "../../../go/mod.ts";
import {
  type Applier,
  CLUSTER_WORKFLOW_TEMPLATE,
  getLabels,
  isKind,
  isLocalConfig,
  LABEL_LENGTH,
  type Resource,
  stringMap,
  SYNC_WAVE,
} from "../../../kube/mod.ts";
import { controllerKey, DROPPED_LABELS, LOCAL_SOURCE, SNAPSHOT_OF } from "./annotations.ts";
import { isDiscoveryLabel } from "./discovery.ts";
import { fitName, isSubstituted } from "./flux.ts";
import { inheritedAnnotations, retention } from "./inherited.ts";
import type { Settings } from "./settings.ts";

/** What shapes a manifest, besides its source. A function's context is one. */
export interface ManifestOptions {
  readonly settings: Settings;
  readonly appliedBy?: Applier;
  /** The other objects, which may show that a label is searched for. */
  readonly visible: readonly Resource[];
}

export function snapshotManifest(
  source: Resource,
  name: string,
  spec: Value | undefined,
  options: ManifestOptions,
): Fields {
  const { settings } = options;
  const label = sourceLabel(source, settings);
  const manifest = {
    apiVersion: source.apiVersion,
    kind: source.kind,
    metadata: {
      name,
      namespace: isKind(source, CLUSTER_WORKFLOW_TEMPLATE) ? undefined : source.namespace,
      labels: stored({ ...getLabels(source.object), ...label }),
      annotations: {
        [controllerKey(settings, "template")]: source.name,
        ...annotationsFrom(source, options),
      },
    },
    spec,
  };
  return label
    ? setIn(manifest, RUN_LABELS, { ...asFields(getIn(manifest, RUN_LABELS)), ...label })
    : manifest;
}

/** Argo puts these on each run of a template. */
const RUN_LABELS = ["spec", "workflowMetadata", "labels"];

/** A copy records the labels that it leaves behind, so that it can stand in for its source. */
export function copyManifest(configMap: Resource, name: string, options: ManifestOptions): Fields {
  const { settings, appliedBy, visible } = options;
  const all = getLabels(configMap.object);
  const isDropped = (key: string) =>
    settings.dropLabels.includes(key) || isDiscoveryLabel(key, all[key], visible);
  const labels = filterFields(all, (key) => !isDropped(key));
  const dropped = stored(filterFields(all, isDropped));
  const mayChange = (appliedBy ?? "flux") === "flux" &&
    isSubstituted(configMap, configMap.object.data);
  return {
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: {
      name,
      namespace: configMap.namespace,
      labels: stored({ ...labels, ...sourceLabel(configMap, settings) }),
      annotations: {
        // Flux then replaces an immutable copy whose variables have new values, and does not fail.
        ...mayChange && { "kustomize.toolkit.fluxcd.io/force": "enabled" },
        ...annotationsFrom(configMap, options),
        [LOCAL_SOURCE]: isLocalConfig(configMap.object) ? "true" : undefined,
        [DROPPED_LABELS]: dropped && marshal(dropped),
      },
    },
    immutable: mayChange && appliedBy === "flux" ? undefined : true,
    ...storedData(configMap.object),
  };
}

export const DROPPED_LABELS_RECORD: JsonRecord<StringMap> = {
  key: DROPPED_LABELS,
  schema: stringMap,
  ifDamaged: "must be a JSON object of labels; restore it, or delete this copy and render again",
};

/** The labels of the ConfigMap that a copy was made from. */
export function labelsBeforeCopy(copy: Resource): Fields {
  return {
    ...filterFields(getLabels(copy.object), (key) => key !== SNAPSHOT_OF),
    ...readRecord(copy, DROPPED_LABELS_RECORD),
  };
}

function sourceLabel({ name }: Resource, { naming }: Settings): StringMap | undefined {
  return naming === "source" ? { [SNAPSHOT_OF]: fitName(name, LABEL_LENGTH) } : undefined;
}

function annotationsFrom(source: Resource, { settings, appliedBy }: ManifestOptions): Fields {
  return {
    // A wave that is added later must stand where an inherited one does, or a second render moves it.
    [SYNC_WAVE]: undefined,
    ...stored(inheritedAnnotations(source, settings)),
    ...settings.retain && retention(source, appliedBy),
    [SNAPSHOT_OF]: source.name,
  };
}

const optionalMap = z.optional(stringMap);
const optionalText = z.optional(z.string());

function checkMetadata(source: Resource, settings: Settings): Finding[] {
  return [
    ...checkField(source, optionalMap, ["metadata", "labels"]),
    ...Object.keys(inheritedAnnotations(source, settings)).flatMap((key) =>
      checkField(source, optionalText, ["metadata", "annotations", key])
    ),
  ];
}

const anyMap = z.object({});
const optionalAnyMap = z.optional(anyMap);

export function checkTemplate(source: Resource, settings: Settings): Finding[] {
  const extended = settings.naming === "source" ? [RUN_LABELS.slice(0, -1), RUN_LABELS] : [];
  return [
    ...checkField(source, anyMap, ["spec"]),
    ...extended.flatMap((path) => checkField(source, optionalAnyMap, path)),
    ...checkMetadata(source, settings),
  ];
}

export function checkConfigMap(configMap: Resource, settings: Settings): Finding[] {
  return [
    ...checkMetadata(configMap, settings),
    ...["data", "binaryData"].flatMap((key) => checkField(configMap, optionalMap, [key])),
  ];
}

export function storedLabels(object: Fields): StringMap | undefined {
  return stored(getLabels(object));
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
