// What a snapshot or a copy takes over from its source, as the API server would store it.
import * as z from "zod/mini";
import { getIn } from "../data/path.ts";
import {
  asFields,
  asText,
  entriesOf,
  type Fields,
  nonEmpty,
  type StringMap,
} from "../data/value.ts";
import type { Resource } from "../krm/resource.ts";
import { stringMap } from "../kube/schema.ts";
import { faultsAt, type Finding } from "./finding.ts";

export const SYNC_WAVE = "argocd.argoproj.io/sync-wave";
export const SYNC_OPTIONS = "argocd.argoproj.io/sync-options";

const LABELS = ["metadata", "labels"];

const optionalMap = z.optional(stringMap);
const optionalText = z.optional(z.string());

export function checkMetadata(source: Resource): Finding[] {
  return [
    ...faultsAt(source, optionalMap, LABELS),
    ...[SYNC_WAVE, SYNC_OPTIONS].flatMap((key) =>
      faultsAt(source, optionalText, ["metadata", "annotations", key])
    ),
  ];
}

export function checkConfigMap(configMap: Resource): Finding[] {
  return [
    ...checkMetadata(configMap),
    ...["data", "binaryData"].flatMap((key) => faultsAt(configMap, optionalMap, [key])),
  ];
}

export function storedLabels(object: Fields): StringMap | undefined {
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
    Object.fromEntries(entriesOf(map).map(([key, value]) => [key, clean(asText(value) ?? "")])),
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
