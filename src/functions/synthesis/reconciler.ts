// Eno's reconciler applies what a Synthesizer gives. A local run has none, so this does the part of
// its work that a manifest can hold, and reports the rest.
import { asFields, type Fields, getIn, presentKeys, unsetIn } from "../../data/mod.ts";
import { error, type Finding, info } from "../../engine/mod.ts";
import {
  type Applier,
  CUSTOM_RESOURCE_DEFINITION,
  getAnnotation,
  groupKind,
  integerAnnotation,
  isAnyOf,
  isEncrypted,
  isKind,
  NAMESPACE,
  readHeader,
  type Resource,
  SYNC_WAVE,
  syncWave,
  withAnnotation,
  withoutAnnotation,
  withSourceWave,
} from "../../kube/mod.ts";
import { checkAnnotations } from "./annotations.ts";
import { ENO_PREFIX, PATCH } from "./api.ts";

const READINESS_GROUP = `${ENO_PREFIX}readiness-group`;

/** The kinds that Eno puts in the readiness group `SUPPORTING_GROUP` if they name none. */
const SUPPORTING_KINDS = [
  "ClusterRole",
  "ClusterRoleBinding",
  "ConfigMap",
  "CustomResourceDefinition",
  "LimitRange",
  "Namespace",
  "NetworkPolicy",
  "PersistentVolume",
  "PersistentVolumeClaim",
  "PodDisruptionBudget",
  "PriorityClass",
  "ResourceQuota",
  "Role",
  "RoleBinding",
  "Secret",
  "Service",
  "ServiceAccount",
  "StorageClass",
];

const SUPPORTING_GROUP = -100;

/** Returns the objects as Eno would apply them, in an order that `kubectl apply` can follow. */
export function asApplied(
  items: readonly Fields[],
  composition: Resource,
  appliedBy: Applier | undefined,
): { objects: Fields[]; findings: Finding[] } {
  const ordered = items.toSorted((a, b) => Number(comesFirst(b)) - Number(comesFirst(a)));
  const inWaves = appliedBy === "argocd" ? groupsAsWaves(ordered, composition) : ordered;
  return {
    objects: inWaves.map((item) => withSourceWave(withoutEnoFields(item), composition)),
    findings: [
      ...inWaves.flatMap(checkObject),
      ...(appliedBy ?? "kubectl") === "kubectl" ? noteOwnKinds(items) : [],
    ],
  };
}

function comesFirst(item: Fields): boolean {
  return isAnyOf(readHeader(item), [NAMESPACE, CUSTOM_RESOURCE_DEFINITION]);
}

function readinessGroup(object: Fields): number | undefined {
  return integerAnnotation({ object }, READINESS_GROUP);
}

/** Groups count from the wave of the Composition. */
function groupsAsWaves(items: readonly Fields[], composition: Resource): Fields[] {
  // Argo CD applies the supporting kinds first within a wave, so they need none of their own.
  const lowest = items.reduce((least, item) => Math.min(least, readinessGroup(item) ?? 0), 0);
  const supporting = lowest < 0 ? Math.max(lowest, SUPPORTING_GROUP) : undefined;
  return items.map((item) => {
    const isSupporting = SUPPORTING_KINDS.some((kind) => kind === item.kind);
    const group = readinessGroup(item) ?? (isSupporting ? supporting : undefined);
    if (group === undefined || getAnnotation(item, SYNC_WAVE) !== undefined) return item;
    const wave = String(syncWave(composition) + group);
    return withoutAnnotation(withAnnotation(item, SYNC_WAVE, wave), READINESS_GROUP);
  });
}

/** A Synthesizer that is written with Go's structs prints an empty status and creation time. */
function withoutEnoFields(item: Fields): Fields {
  const marks = ["labels", "annotations"].flatMap((map) =>
    presentKeys(asFields(getIn(item, ["metadata", map])))
      .filter((key) => key.startsWith(ENO_PREFIX))
      .map((key) => ["metadata", map, key])
  );
  return [["status"], ["metadata", "creationTimestamp"], ...marks].reduce(unsetIn, item);
}

function checkObject(item: Fields): Finding[] {
  const header = readHeader(item);
  const title = `${header.kind} "${header.name}"`;
  if (isKind(header, PATCH)) {
    return [error(`it gave ${title}, which only Eno's reconciler can apply`)];
  }
  if (isEncrypted({ object: item })) {
    return [
      error(
        `it gave ${title} encrypted, and SOPS could not decrypt that once precast has marked it`,
      ),
    ];
  }
  return checkAnnotations(item, title);
}

/** No order helps here: kubectl looks up every kind before it applies anything. */
function noteOwnKinds(items: readonly Fields[]): Finding[] {
  const kinds = new Set(items.map((item) => groupKind(readHeader(item))));
  return items.filter((item) => isKind(readHeader(item), CUSTOM_RESOURCE_DEFINITION))
    .map(({ spec }) => `${getIn(spec, ["names", "kind"])}.${getIn(spec, ["group"])}`)
    .filter((kind) => kinds.has(kind))
    .map((kind) =>
      info(
        `it gave the CRD of ${kind} and an object of that kind, so until a cluster has that CRD, "kubectl apply" must be run twice`,
      )
    );
}
