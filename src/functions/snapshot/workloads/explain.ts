// Tells `diff` and `graph` which objects went into a rendered workload's checksums.
import type { Checksum } from "../../../engine/mod.ts";
import {
  CONFIG_MAP,
  ConfigIndex,
  type ObjectIndex,
  objectRef,
  podAnnotationPaths,
  type Resource,
  SECRET,
  SECRET_PROVIDER_CLASS,
} from "../../../kube/mod.ts";
import { CHECKSUMS } from "./checksums.ts";
import { parseDigestId, recordedDigests } from "./digests.ts";
import { variablePaths } from "./variables.ts";

const configIndexes = new WeakMap<ObjectIndex, ConfigIndex>();

/** `covers` picks the checksum, by the kinds that are read. By default, both count. */
export function findChecksumInputs(
  workload: Resource,
  index: ObjectIndex,
  covers: (kind: string) => boolean = () => true,
): Resource[] {
  return Object.keys(recordedDigests(workload)).map(parseDigestId).flatMap(({ kind, name }) => {
    const target = [CONFIG_MAP, SECRET, SECRET_PROVIDER_CLASS].find((each) => each.kind === kind);
    if (!target || !covers(kind)) return [];
    const configs = configIndexes
      .getOrInsertComputed(index, () => new ConfigIndex(index.resources, index.defaultNamespace));
    const found = configs.find(workload, objectRef(target, workload.namespace, name));
    return [...found.map(({ maker }) => maker), ...configs.content(found).templates ?? []];
  });
}

export function listChecksums(workload: Resource, index: ObjectIndex): Checksum[] {
  return CHECKSUMS.flatMap(({ annotation, variable, covers }) => {
    const inputs = findChecksumInputs(workload, index, covers);
    const annotations = podAnnotationPaths(workload).map((path) => [...path, annotation]);
    return [...annotations, ...variablePaths(workload, variable)].map((path) => ({ path, inputs }));
  });
}
