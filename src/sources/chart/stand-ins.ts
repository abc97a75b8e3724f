// helm wants every dependency under charts/, even one that the values turn off and that it then
// discards. An empty chart serves as well for that, and needs no network.
import { asList, asText, type Fields, setIn } from "../../data/mod.ts";
import { writeYaml } from "../../yaml/mod.ts";
import { isRemote } from "./dependencies.ts";
import { CHART_FILE, type ChartFiles, under } from "./files.ts";

/** A stand-in's one template has this name. It does not parse, so helm fails if that is turned on. */
export const STAND_IN = "precast-stand-in";

/** A version, or a range that starts at one: `1.2.3`, `^1.2`, `>=1.2.3`, `1.x.x`. */
const FROM_VERSION = /^(?:[~^]|>?=)? *v?(\d+)(?:\.(\d+|[x*]))?(?:\.(\d+|[x*]))?([-+][\w.+-]+)?$/;

/**
 * Returns the files of a stand-in for each remote dependency. There are none unless the chart's own
 * values can turn all of those off.
 */
export function standInsFor(dependencies: readonly Fields[]): ChartFiles {
  const remote = dependencies.filter(isRemote);
  const canBeOff = (dependency: Fields) =>
    conditionsOf(dependency).length + asList(dependency.tags).length > 0;
  const decidesOthers = (dependency: Fields) =>
    dependencies.some((other) => other !== dependency && keysIn(dependency, other).length > 0);
  if (!remote.every((each) => canBeOff(each) && lowestVersion(each) && !decidesOthers(each))) {
    return new Map();
  }

  // The defaults of the real chart may turn it on, so those of a stand-in do.
  const defaults = remote.flatMap((each) => keysIn(each, each))
    .reduce<Fields>((values, path) => setIn(values, path, true), {});
  const encoder = new TextEncoder();
  return new Map(remote.flatMap((dependency, i) => {
    const metadata = {
      apiVersion: "v2",
      name: dependency.name,
      version: lowestVersion(dependency),
    };
    const files = new Map([
      [CHART_FILE, encoder.encode(writeYaml(metadata))],
      ["values.yaml", encoder.encode(writeYaml(defaults))],
      [`templates/${STAND_IN}.yaml`, encoder.encode("{{")],
    ]);
    return under(`charts/${STAND_IN}-${i}`, files);
  }));
}

function conditionsOf({ condition }: Fields): string[] {
  return (asText(condition) ?? "").split(",").map((path) => path.trim()).filter(Boolean);
}

/** Returns the paths among the values of `holder` that the condition of `dependency` looks at. */
function keysIn(holder: Fields, dependency: Fields): string[][] {
  const prefix = `${asText(holder.alias) || asText(holder.name)}.`;
  return conditionsOf(dependency).filter((path) => path.startsWith(prefix))
    .map((path) => path.slice(prefix.length).split("."));
}

/** helm gives an alias only to a chart whose version is in the range. */
function lowestVersion({ version }: Fields): string | undefined {
  const [, major, minor, patch, rest = ""] = FROM_VERSION.exec(asText(version) ?? "") ?? [];
  return major && [major, minor, patch].map((part) => Number(part) || 0).join(".") + rest;
}
