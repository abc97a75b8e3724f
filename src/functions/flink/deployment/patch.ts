// Merges a partial FlinkDeployment much as kubectl merges a strategic merge patch.
import {
  asFields,
  asList,
  define,
  type Fields,
  getIn,
  isFields,
  isList,
  nonEmpty,
  own,
  type Path,
  presentEntries,
  type Value,
  withoutNulls,
} from "../../../data/mod.ts";

/**
 * The lists that merge entry by entry, and what makes two entries the same one. kubectl replaces
 * `envFrom` and `tolerations` whole, but here a default would then drop the job's own entries.
 */
const MERGE_KEYS: Readonly<Record<string, readonly string[]>> = {
  containers: ["name"],
  initContainers: ["name"],
  volumes: ["name"],
  imagePullSecrets: ["name"],
  env: ["name"],
  envFrom: ["configMapRef.name", "secretRef.name", "prefix"],
  volumeMounts: ["mountPath"],
  ports: ["containerPort"],
  tolerations: ["key", "value", "effect"],
  hostAliases: ["ip"],
  topologySpreadConstraints: ["topologyKey", "whenUnsatisfiable"],
};

/** Maps merge key by key, null removes, and a list not in `MERGE_KEYS` replaces. */
export function applyPatch<T extends Fields>(base: T, patch: Fields): T {
  const result = { ...base };
  for (const [key, value] of presentEntries(patch)) {
    define(result, key, patchValue(key, own(base, key), value));
  }
  return result;
}

function patchValue(key: string, base: Value | undefined, patch: Value): Value | undefined {
  if (patch === null) return undefined;
  if (isFields(patch)) return applyPatch(asFields(base), patch);
  const mergeKeys = own(MERGE_KEYS, key);
  if (!mergeKeys || !isList(patch)) return withoutNulls(patch);

  const identify = (entry: Value) =>
    mergeKeys.map((field) => getIn(entry, field.split("."))).join("\n");
  const entries = asList(base);
  const known = new Set(entries.map(identify));
  const changes = new Map(patch.map((change) => [identify(change), asFields(change)]));
  // Any other entry is replaced whole: merged, a volume or a variable could have two sources.
  const mergesEntries = key === "containers" || key === "initContainers";
  const changed = (entry: Fields, change: Fields) =>
    change.$patch === "delete" ? [] : [applyPatch(mergesEntries ? entry : {}, change)];
  return nonEmpty([
    ...entries.flatMap((entry): Value[] => {
      const change = changes.get(identify(entry));
      return change ? changed(asFields(entry), change) : [entry];
    }),
    ...patch.flatMap((change) => known.has(identify(change)) ? [] : changed({}, asFields(change))),
  ]);
}

/** A heading with nothing under it reads as null, and must not empty a whole section. */
const SECTIONS: Path = [
  "metadata",
  "spec",
  "flinkConfiguration",
  "job",
  "jobManager",
  "taskManager",
  "resource",
  "podTemplate",
  "containers",
];

/** Returns the paths of the nulls that remove something in an unparsed partial FlinkDeployment. */
export function findRemovals(value: Value | undefined, path: Path = []): Path[] {
  if (value === null) return path.every((step) => SECTIONS.includes(step)) ? [] : [path];
  const children = isList(value) ? [...value.entries()] : presentEntries(asFields(value));
  return children.flatMap(([step, child]) => findRemovals(child, [...path, step]));
}
