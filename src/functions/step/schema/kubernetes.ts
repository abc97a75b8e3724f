// The Kubernetes types inside a step, with their fields in the order of Kubernetes 1.19's structs,
// which the hash depends on. Fields that came later are passed on.
import * as z from "zod/mini";
import type { Value } from "../../../data/mod.ts";
import {
  annotationMap,
  checkedText,
  labelMap,
  openObject,
  quantity,
  stringMap,
  validateDnsLabel,
} from "../../../kube/mod.ts";
import {
  defaulted,
  flag,
  int32,
  int64,
  listOf,
  omitEmpty,
  openStruct,
  text,
  texts,
} from "./fields.ts";

export const labels = omitEmpty(labelMap);
export const annotations = omitEmpty(annotationMap);

const optional = z.optional(z.boolean());
const mode = z.optional(int32);

const fieldRef = z.optional(openStruct(() => ({ apiVersion: text, fieldPath: z.string() })));
const resourceFieldRef = z.optional(
  openStruct(() => ({
    containerName: text,
    resource: z.string(),
    divisor: defaulted(quantity, "0"),
  })),
);
const keyRef = z.optional(openStruct(() => ({ name: text, key: z.string(), optional })));

export const envVar = openStruct(() => ({
  name: z.string(),
  value: text,
  valueFrom: z.optional(
    openObject({ fieldRef, resourceFieldRef, configMapKeyRef: keyRef, secretKeyRef: keyRef }),
  ),
}));

export const volumeMount = openStruct(() => ({
  name: z.string(),
  readOnly: flag,
  mountPath: z.string(),
  subPath: text,
  mountPropagation: text,
  subPathExpr: text,
}));

export const toleration = openStruct(() => ({
  key: text,
  operator: text,
  value: text,
  effect: text,
  tolerationSeconds: z.optional(int64),
}));

const items = listOf(openStruct(() => ({ key: z.string(), path: z.string(), mode })));
const downwardItems = listOf(
  openStruct(() => ({ path: z.string(), fieldRef, resourceFieldRef, mode })),
);
const projectedKeys = z.optional(openStruct(() => ({ name: text, items, optional })));

const projection = openStruct(() => ({
  secret: projectedKeys,
  downwardAPI: z.optional(openObject({ items: downwardItems })),
  configMap: projectedKeys,
  serviceAccountToken: z.optional(
    openObject({ audience: text, expirationSeconds: z.optional(int64), path: z.string() }),
  ),
}));

export const volume = openStruct(() => ({
  name: checkedText(validateDnsLabel),
  hostPath: z.optional(openObject({ path: z.string(), type: z.optional(z.string()) })),
  emptyDir: z.optional(openObject({ medium: text, sizeLimit: z.optional(quantity) })),
  secret: z.optional(openObject({ secretName: text, items, defaultMode: mode, optional })),
  configMap: z.optional(openObject({ name: text, items, defaultMode: mode, optional })),
  nfs: z.optional(openObject({ server: z.string(), path: z.string(), readOnly: flag })),
  persistentVolumeClaim: z.optional(openObject({ claimName: z.string(), readOnly: flag })),
  downwardAPI: z.optional(openObject({ items: downwardItems, defaultMode: mode })),
  projected: z.optional(openObject({ sources: z.array(projection), defaultMode: mode })),
  csi: z.optional(openObject({
    driver: z.string(),
    readOnly: z.optional(z.boolean()),
    fsType: z.optional(z.string()),
    volumeAttributes: omitEmpty(stringMap),
    nodePublishSecretRef: z.optional(openObject({ name: text })),
  })),
}));

const expressions = listOf(
  openStruct(() => ({ key: z.string(), operator: z.string(), values: texts })),
);
const nodeTerm = openStruct(() => ({ matchExpressions: expressions, matchFields: expressions }));
const podTerm = openStruct(() => ({
  labelSelector: z.optional(
    openObject({ matchLabels: omitEmpty(stringMap), matchExpressions: expressions }),
  ),
  namespaces: texts,
  topologyKey: z.string(),
}));

const podRules = () =>
  rules(listOf(podTerm), openObject({ weight: int32, podAffinityTerm: podTerm }));

export const affinity = openStruct(() => ({
  nodeAffinity: rules(
    z.optional(openObject({ nodeSelectorTerms: z.array(nodeTerm) })),
    openObject({ weight: int32, preference: nodeTerm }),
  ),
  podAffinity: podRules(),
  podAntiAffinity: podRules(),
}));

type OptionalValue = z.ZodMiniOptional<z.ZodMiniType<Value | undefined>>;

function rules(required: OptionalValue, preference: z.ZodMiniType<Value>): OptionalValue {
  return z.optional(openObject({
    requiredDuringSchedulingIgnoredDuringExecution: required,
    preferredDuringSchedulingIgnoredDuringExecution: listOf(preference),
  }));
}
