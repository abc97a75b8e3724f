// What Wave watches for a workload, which it restarts when any of that changes.
import { asFields, asList, asText, getIn, nonEmpty } from "../../data/mod.ts";
import { CONFIG_MAP, SECRET } from "../kinds.ts";
import { annotationText } from "../metadata.ts";
import { objectRef, type Resource } from "../resource.ts";
import { type ConfigRead, findPodReads, wholeRead } from "./reads.ts";

const EXTRAS = [
  [CONFIG_MAP, "wave.pusher.com/extra-configmaps"],
  [SECRET, "wave.pusher.com/extra-secrets"],
] as const;

function usesWave(workload: Resource): boolean {
  return workload.group === "apps" && workload.kind !== "ReplicaSet" &&
    annotationText(workload, "wave.pusher.com/update-on-config-change") === "true";
}

/** Returns a read of each object that a workload lists for Wave, as `name` or `namespace/name`. */
export function findWaveExtras(workload: Resource): ConfigRead[] {
  if (!usesWave(workload)) return [];
  return EXTRAS.flatMap(([target, key]) =>
    (annotationText(workload, key)?.split(",") ?? []).map((entry) => {
      const [name = "", namespace = workload.namespace] = entry.split("/").reverse();
      const path = ["metadata", "annotations", key];
      return wholeRead({ ...objectRef(target, namespace, name), path, isInText: true }, "api");
    })
  );
}

/** Returns all that Wave watches. It goes by its own reading of the pods, which is coarser. */
export function findWaveReads(workload: Resource): ConfigRead[] {
  if (!usesWave(workload)) return [];
  const watched = findPodReads(workload).flatMap((read): ConfigRead | [] => {
    const { access, path } = read;
    if (access === "variable") return path.includes("initContainers") ? [] : read;
    if (access === "driver") return [];
    const items = path.includes("projected")
      ? asList(getIn(workload.object, [...path.slice(0, -1), "items"]))
      : [];
    const keys = items.flatMap((item) => asText(asFields(item).key) ?? []);
    return { ...read, keys: nonEmpty(keys) };
  });
  return [...watched, ...findWaveExtras(workload)];
}
