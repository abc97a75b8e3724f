// The options by which a FlinkDeployment has Flink put ConfigMaps and Secrets into its pods.
import { getIn, isFields, type Path, presentEntries, type Value } from "../../data/mod.ts";
import { CONFIG_MAP, groupKind, type Kind, SECRET } from "../kinds.ts";
import { objectRef, type Resource } from "../resource.ts";
import type { ConfigRead } from "./reads.ts";

const OPTIONS: Path = ["spec", "flinkConfiguration"];

/** Returns a FlinkDeployment's options by their dotted names. It may have them nested. */
export function flinkOptions({ object }: Resource): Map<string, string> {
  return new Map(flatten(getIn(object, OPTIONS) ?? {}, []));
}

function flatten(value: Value, path: Path): [string, string][] {
  if (!isFields(value)) return [[path.join("."), String(value)]];
  return presentEntries(value).flatMap(([key, child]) => flatten(child, [...path, key]));
}

export function findFlinkReads(workload: Resource): ConfigRead[] {
  if (groupKind(workload) !== "FlinkDeployment.flink.apache.org") return [];
  const options = flinkOptions(workload);
  const read = (kind: Kind, name = "", key?: string): ConfigRead => ({
    ...objectRef(kind, workload.namespace, name),
    path: OPTIONS,
    isInText: true,
    access: key === undefined ? "file" : "variable",
    keys: key === undefined ? undefined : [key],
    requiredKeys: key === undefined ? [] : [key],
  });
  const variables = options.get("kubernetes.env.secretKeyRef")?.split(";").map(parseMap) ?? [];
  return [
    read(CONFIG_MAP, options.get("kubernetes.hadoop.conf.config-map.name")),
    ...parseMap(options.get("kubernetes.secrets")).keys().map((name) => read(SECRET, name)),
    ...variables.map((variable) => read(SECRET, variable.get("secret"), variable.get("key"))),
  ].filter(({ name }) => name !== "");
}

/** Flink writes a map as `key:value,key:value`. */
function parseMap(text = ""): Map<string, string> {
  return new Map(
    text.split(",").map((entry) => {
      const [key = "", value = ""] = entry.split(":").map((part) => part.trim());
      return [key, value];
    }),
  );
}
