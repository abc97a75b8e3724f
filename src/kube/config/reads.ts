// Which keys of which ConfigMaps and Secrets a workload's pods read, and how.
import {
  asFields,
  asList,
  asText,
  type Fields,
  findEntries,
  getIn,
  type Path,
} from "../../data/mod.ts";
import { CONFIG_FIELDS, type Reference, referenceFinder } from "../references.ts";
import type { Resource } from "../resource.ts";
import { podTemplatePaths, workloadKind } from "../workload-kinds.ts";

/**
 * - `variable`: through `env` or `envFrom`.
 * - `file`: from a mounted volume, which the kubelet keeps up to date.
 * - `subPath`: from a part of a volume, which it does not.
 * - `init`: from a volume, by an init container that ends before the pod runs.
 * - `driver`: by the driver of a volume, when that is mounted.
 * - `unmounted`: by a volume that no container mounts, unless a webhook adds one that does.
 * - `api`: from the API server, as far as an annotation says so.
 */
export type Access = "variable" | "file" | "subPath" | "init" | "driver" | "unmounted" | "api";

/** One way in which a workload reads one object. */
export interface ConfigRead extends Reference {
  readonly access: Access;
  /** The keys whose values it takes. Undefined for all that the object has. */
  readonly keys: readonly string[] | undefined;
  /** The keys without which no pod starts. Undefined if one starts even without the object. */
  readonly requiredKeys: readonly string[] | undefined;
}

const findReferences = referenceFinder(CONFIG_FIELDS);

/** Returns the reads that a workload's pods show. A kind that is not known is searched as a whole. */
export function findPodReads(workload: Resource): ConfigRead[] {
  const roots = workloadKind(workload) || workload.object.spec === undefined
    ? podTemplatePaths(workload)
    : [["spec"]];
  let mounts: Map<string | undefined, Mount[]> | undefined;
  const mountsOf = (volume: Fields) =>
    (mounts ??= findMounts(workload, roots)).get(asText(volume.name)) ?? [];
  return roots.flatMap((root) => findReferences(workload, root))
    .filter(({ name }) => name !== "")
    .flatMap((reference) => describeReads(workload, reference, mountsOf));
}

/** Returns a read of all that an object holds, which its absence does not stop. */
export function wholeRead(reference: Reference, access: Access): ConfigRead {
  return { ...reference, access, keys: undefined, requiredKeys: undefined };
}

function describeReads(
  { object }: Resource,
  reference: Reference,
  mountsOf: (volume: Fields) => readonly Mount[],
): ConfigRead[] {
  const { path } = reference;
  const selector = asFields(getIn(object, path.slice(0, -1)));
  const read = (access: Access, keys?: readonly string[], required = keys): ConfigRead => ({
    ...reference,
    access,
    keys,
    requiredKeys: selector.optional === true || access === "unmounted" ? undefined : required ?? [],
  });

  const volumePath = entryAround(path, "volumes");
  if (!volumePath) {
    const isVariable = path.at(-3) === "valueFrom" || path.at(-4) === "envFrom";
    const key = asText(selector.key);
    return [read(isVariable ? "variable" : "file", key === undefined ? undefined : [key])];
  }

  const items = asList(selector.items).map(asFields);
  const itemKeys = items.length > 0 ? keysOf(items) : undefined;
  const mounts = mountsOf(asFields(getIn(object, volumePath)));
  if (mounts.length === 0) return [read("unmounted", itemKeys)];
  if (!FILE_VOLUMES.includes(path[volumePath.length] ?? "")) return [read("driver")];
  return mounts.map(({ access, subPath }) => {
    if (subPath === undefined) return read(access, itemKeys);
    const keys = itemKeys
      ? keysOf(items.filter((item) => `${cleanPath(item.path)}/`.startsWith(`${subPath}/`)))
      : [subPath];
    // The kubelet needs every item, but mounts a new directory for a subPath that leads nowhere.
    return read(access, keys, itemKeys ?? []);
  });
}

/** The types of volume whose files are the keys of a ConfigMap or a Secret. */
const FILE_VOLUMES: Path = ["configMap", "secret", "projected"];

function keysOf(items: readonly Fields[]): string[] {
  return items.flatMap(({ key }) => asText(key) ?? []);
}

/** Returns the path of the entry of the list `key` that `path` leads into, if there is one. */
function entryAround(path: Path, key: string): Path | undefined {
  const at = path.lastIndexOf(key);
  return at >= 0 && typeof path[at + 1] === "number" ? path.slice(0, at + 2) : undefined;
}

interface Mount {
  readonly access: Access;
  /** The part of the volume that is mounted. Undefined for all of it, or if only the pod can tell. */
  readonly subPath: string | undefined;
}

const MOUNTS = new Set(["volumeMounts"]);

/** By the volume's name. All templates count, as Flink's operator merges them into one pod. */
function findMounts(
  { object }: Resource,
  roots: readonly Path[],
): Map<string | undefined, Mount[]> {
  const byVolume = new Map<string | undefined, Mount[]>();
  for (const root of roots) {
    for (const { value, holder, path } of findEntries(getIn(object, root), MOUNTS, root)) {
      // An init container that is always restarted is a sidecar.
      const isInit = path.at(-3) === "initContainers" && holder.restartPolicy !== "Always";
      for (const mount of asList(value).map(asFields)) {
        const part = cleanPath(mount.subPath || mount.subPathExpr);
        byVolume.getOrInsert(asText(mount.name), []).push({
          access: isInit ? "init" : part ? "subPath" : "file",
          subPath: part === "" || part.includes("$(") ? undefined : part,
        });
      }
    }
  }
  return byVolume;
}

function cleanPath(path: Fields[string]): string {
  return (asText(path) ?? "").split("/").filter((step) => step !== "" && step !== ".").join("/");
}
