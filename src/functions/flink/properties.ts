// Flink's configuration. Flink has renamed many options, so two keys can be one option, and a
// release may not know a key.
import { define, type Fields, memoized, type StringMap } from "../../data/mod.ts";
import { EARLY_RENAMES, OPERATOR_RENAMES, type Rename, RENAMES } from "./renames.ts";
import { isAtLeast, parseVersion, type Version, words } from "./values.ts";

function expand([old, renamed, endings]: Rename): [old: string, renamed: string][] {
  return (endings ? words(endings) : [""]).map((ending) => [old + ending, renamed + ending]);
}

/** For each old name, the one that replaced it. */
const newerNames = memoized<void, ReadonlyMap<string, string>>(() =>
  new Map([...Object.values(RENAMES), EARLY_RENAMES, OPERATOR_RENAMES].flat().flatMap(expand))
);

/** For each name that some Flink lacks, the one that it replaced and the release that brought it. */
const olderNames = memoized<void, ReadonlyMap<string, { old: string; since: Version }>>(() =>
  new Map(
    Object.entries(RENAMES).flatMap(([release, renames]) => {
      const since = parseVersion(release) ?? OLDEST_KNOWN;
      return renames.flatMap(expand).map(([old, renamed]) => [renamed, { old, since }] as const);
    }),
  )
);

/** Later releases still read this one's names, so it also stands for an unknown version. */
const OLDEST_KNOWN: Version = { major: 1, minor: 15 };

/** Returns the newest name of the option that `key` names. */
export function currentName(key: string): string {
  const name = key.replace(/^kubernetes\.operator\.(?=job\.autoscaler\.)/, "");
  const newer = newerNames().get(name);
  return newer ? currentName(newer) : name;
}

/** Returns `key` if this Flink knows it, or else the name that the option had in that release. */
function nameKnownTo(version: Version, key: string): string {
  const older = olderNames().get(key);
  if (!older || isAtLeast(version, older.since.major, older.since.minor)) return key;
  return nameKnownTo(version, older.old);
}

/** Whether Apache's operator reads the option itself, and keeps it from Flink. */
export function isOperatorOption(key: string): boolean {
  return key.startsWith("kubernetes.operator.") || key.startsWith("job.autoscaler.");
}

/** Returns the key under which `properties` has an option: `name`, or else another of its names. */
export function findOptionKey(properties: Fields, name: string): string | undefined {
  if (Object.hasOwn(properties, name)) return name;
  const option = currentName(name);
  return Object.keys(properties).find((key) => currentName(key) === option);
}

/** Returns an option's value, under whichever name it has. */
export function getOption(properties: StringMap, name: string): string | undefined {
  const key = findOptionKey(properties, name);
  return key === undefined ? undefined : properties[key];
}

/**
 * Merges `over` into `base`, option by option. An option keeps every name that either map gives it,
 * all with the winning value, until `withOneNameEach` chooses among them.
 */
export function mergeProperties(base: StringMap, over: StringMap = {}): StringMap {
  const values = new Map(Object.entries(over).map(([key, value]) => [currentName(key), value]));
  const merged = { ...base, ...over };
  for (const key of Object.keys(base)) {
    const value = values.get(currentName(key));
    if (value !== undefined) define(merged, key, value);
  }
  return merged;
}

/**
 * Returns each option under one name that Flink of this `version` reads. A name in `preferred` stays
 * if it was written.
 */
export function withOneNameEach(
  properties: StringMap,
  version: Version = OLDEST_KNOWN,
  preferred: readonly string[] = [],
): StringMap {
  const namesByOption = Map.groupBy(Object.keys(properties), currentName);
  const chooseName = (key: string) => {
    const option = currentName(key);
    const written = namesByOption.get(option) ?? [];
    // To rename an option restarts a running job, so a name that works is left alone. Flink 2 has
    // dropped some old names, and others are prefixes of new ones, which its YAML cannot nest.
    const canStay = written.length === 1 && (version.major < 2 || isOperatorOption(key));
    return written.find((name) => preferred.includes(name)) ??
      nameKnownTo(version, canStay ? key : option);
  };
  return Object.fromEntries(
    Object.entries(properties).map(([key, value]) => [chooseName(key), value]),
  );
}
