// Reads the user's files into items.
import { LIMITS } from "../data/limits.ts";
import { joinPaths } from "../krm/files.ts";
import { type Item, subjectOf } from "../krm/item.ts";
import { isKptfile, mutatorsOf } from "../krm/kptfile.ts";
import { type Manifests, readManifests } from "../krm/manifests.ts";
import { STDIN, withPackages } from "../krm/packages.ts";
import { resultOf } from "../krm/result.ts";
import { FUNCTIONS } from "../pipeline.ts";
import { decodeText } from "./decode.ts";
import { readStdin, TOO_MUCH_INPUT } from "./stdio.ts";
import { describeFileError, findFiles, isWithin } from "./walk.ts";

export type Loaded = Pick<Manifests, "items" | "results">;

/** Reads files, directories and `-`. */
export function loadPaths(paths: readonly string[]): Loaded {
  const { files, results } = findFiles(paths.filter((path) => path !== "-"));
  const items: Item[] = [];
  let room = LIMITS.inputBytes;
  for (const path of paths.includes("-") ? ["-", ...files] : files) {
    const found = loadFile(path, room);
    for (const item of found.items) items.push(item);
    for (const result of found.results) results.push(result);
    room -= found.size;
    if (room < 0) {
      return { items: [], results: [resultOf("error", TOO_MUCH_INPUT, { file: nameOf(path) })] };
    }
  }
  return { items: withPackages(items), results };
}

function nameOf(path: string): string {
  return path === "-" ? STDIN : joinPaths(path);
}

function loadFile(path: string, room: number): Manifests {
  const file = nameOf(path);
  let text: string;
  try {
    const size = path === "-" ? 0 : Deno.statSync(path).size;
    if (size > room) return { items: [], results: [], size };
    text = path === "-" ? readStdin() : decodeText(Deno.readFileSync(path));
  } catch (error) {
    return { items: [], results: [resultOf("error", describeFileError(error), { file })], size: 0 };
  }
  return readManifests(text, file, room);
}

/** Reads a file that must hold exactly one object: the settings. */
export function loadConfig(path: string): Loaded {
  const { items, results } = loadFile(path, LIMITS.inputBytes);
  if (items.length === 1 || results.some(({ severity }) => severity === "error")) {
    return { items, results };
  }
  const message = `expected one Precast or ConfigMap, but found ${items.length} objects`;
  return { items: [], results: [resultOf("error", message, { file: nameOf(path) })] };
}

/** Reads the settings files that Kptfiles name and that the walk has passed over. */
export function loadHiddenConfigs(items: readonly Item[]): Loaded {
  const names = FUNCTIONS.map(({ name }) => name);
  const files = new Set(items.map(({ file }) => file));
  const loaded = items.filter(isKptfile).flatMap((kptfile) =>
    mutatorsOf(kptfile, names).flatMap(({ isPrecast, configFile, index }): Loaded[] => {
      if (!isPrecast || !configFile || files.has(configFile) || !kptfile.packageDir) return [];
      const fault = faultOfConfigFile(configFile, kptfile.packageDir);
      if (fault === undefined) return [loadConfig(configFile)];
      const subject = subjectOf(kptfile, ["pipeline", "mutators", index, "configPath"]);
      return [{ items: [], results: [resultOf("error", fault, subject)] }];
    })
  );
  return {
    items: loaded.flatMap(({ items }) => items),
    results: loaded.flatMap(({ results }) => results),
  };
}

function faultOfConfigFile(file: string, packageDir: string): string | undefined {
  try {
    return isWithin(Deno.realPathSync(file), Deno.realPathSync(packageDir))
      ? undefined
      : "must be inside the package";
  } catch (error) {
    return `${file}: ${describeFileError(error)}`;
  }
}
