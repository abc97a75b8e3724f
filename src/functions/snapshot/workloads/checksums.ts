// Checksums on a pod template, by which a workload rolls when a Secret or a ConfigMap changes.
import {
  type Change,
  type Fields,
  getIn,
  isFields,
  sha256,
  typeName,
  unsetIn,
  withChanges,
} from "../../../data/mod.ts";
import { type Context, ignorableError } from "../../../engine/mod.ts";
import { marshal } from "../../../go/mod.ts";
import {
  CONFIG_MAP,
  getAnnotations,
  inPlaceUpdates,
  objectId,
  podAnnotationPaths,
  type Resource,
  withAnnotation,
  withoutAnnotation,
} from "../../../kube/mod.ts";
import {
  CHECKSUM_INPUTS,
  CONFIG_MAP_CHECKSUM,
  SECRET_CHECKSUM,
  type Settings,
} from "../core/mod.ts";
import { digestId, type Digests, recordedDigests } from "./digests.ts";
import { findObstacle } from "./exemptions.ts";
import type { ChecksumInput } from "./inputs.ts";
import { withoutVariables, withVariables } from "./variables.ts";

/** The two checksums of a workload. */
export const CHECKSUMS = [
  {
    annotation: CONFIG_MAP_CHECKSUM,
    variable: "PRECAST_CONFIGMAP_CHECKSUM",
    covers: (kind: string): boolean => kind === CONFIG_MAP.kind,
  },
  {
    annotation: SECRET_CHECKSUM,
    variable: "PRECAST_SECRET_CHECKSUM",
    covers: (kind: string): boolean => kind !== CONFIG_MAP.kind,
  },
] as const;

/** What workloads had recorded before their checksums were taken off, by `objectId`. */
export type EarlierDigests = ReadonlyMap<string, Digests>;

export function removeChecksums(context: Context, resources: readonly Resource[]): EarlierDigests {
  const earlier = new Map<string, Digests>();
  for (const workload of resources) {
    if (getAnnotations(workload.object)[CHECKSUM_INPUTS] === undefined) continue;
    earlier.set(objectId(workload), recordedDigests(workload));
    const paths = podAnnotationPaths(workload)
      .flatMap((path) => CHECKSUMS.map(({ annotation }) => [...path, annotation]));
    const bare = withoutVariables(workload, CHECKSUMS.map(({ variable }) => variable));
    context.edit(workload, () => paths.reduce(unsetIn, withoutAnnotation(bare, CHECKSUM_INPUTS)));
  }
  return earlier;
}

export function addChecksums(
  context: Context<Settings>,
  workload: Resource,
  inputs: readonly ChecksumInput[],
): void {
  const counted = inputs.filter(({ digest }) => digest);
  const paths = podAnnotationPaths(workload);
  if (!checkPlace(context, workload, counted, paths)) return;

  const checksums = CHECKSUMS.flatMap((checksum) => {
    // Each input keeps its place, so that it shows if two objects swap their contents.
    const digests = inputs.filter(({ kind }) => checksum.covers(kind))
      .map(({ digest }) => digest?.digest ?? "");
    const text = digests.slice(0, digests.findLastIndex(Boolean) + 1).join();
    return text ? { ...checksum, value: sha256(text).toHex() } : [];
  });
  const annotations = paths.flatMap((path) =>
    checksums.map(({ annotation, value }): Change => [[...path, annotation], value])
  );
  const record: Fields = Object.fromEntries(
    counted.map(({ kind, name, digest }) => [digestId(kind, name), digest]),
  );
  const object = inPlaceUpdates(workload)
    ? withVariables(workload, checksums.map(({ variable: name, value }) => ({ name, value })))
    : workload.object;
  context.edit(
    workload,
    () => withAnnotation(withChanges(object, annotations), CHECKSUM_INPUTS, marshal(record)),
  );
}

/** Returns whether checksums of `inputs` would roll the workload. If not, reports why. */
function checkPlace(
  context: Context<Settings>,
  workload: Resource,
  inputs: readonly ChecksumInput[],
  paths: readonly (readonly string[])[],
): boolean {
  const input = inputs.find(({ kind }) => kind === CONFIG_MAP.kind) ?? inputs[0];
  if (!input) return false;
  const consequence = `so nothing rolls when ${digestId(input.kind, input.name)} changes`;

  const obstacle = findObstacle(workload);
  if (obstacle) {
    context.warn(workload, "snapshot/cannot-roll", `${obstacle}, ${consequence}`);
    return false;
  }
  if (paths.length === 0) {
    const message = `has no pod template for a checksum, ${consequence}`;
    if (input.kind === CONFIG_MAP.kind && context.settings.workloadMode === "checksum") {
      const cure = "set snapshot.workloadMode to copy";
      context.report([ignorableError("snapshot/no-pod-template", `${message}; ${cure}`)], workload);
    } else context.warn(workload, "snapshot/no-pod-template", message);
    return false;
  }
  for (const path of paths.flatMap((annotations) => [annotations.slice(0, -1), annotations])) {
    const value = getIn(workload.object, path) ?? {};
    if (!isFields(value)) context.error(workload, `must be a map, not ${typeName(value)}`, path);
  }
  return true;
}
