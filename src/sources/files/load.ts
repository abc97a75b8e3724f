// Reads the objects of files and of standard input.
import { isWithin, joinPaths, LIMITS, TOO_MUCH_INPUT } from "../../data/mod.ts";
import {
  errorResult,
  type Item,
  itemSubject,
  type Outcome,
  type Result,
} from "../../engine/mod.ts";
import { FUNCTION_NAMES } from "../../functions/mod.ts";
import { decodeText, describeFileError, type FileSystem, readStdin } from "../../io/mod.ts";
import { isKptfile, readMutators, STDIN, withPackages } from "../kpt/mod.ts";
import { type Manifests, readManifests } from "../manifests.ts";

/** Reads one file, or returns what it held when it was read before. */
export type FileLoader = (path: string, room: number) => Manifests;

export function loadFiles(files: readonly string[], load: FileLoader): Outcome {
  const results: Result[] = [];
  const items: Item[] = [];
  let room = LIMITS.inputBytes;
  for (const path of files) {
    const found = load(path, room);
    for (const item of found.items) items.push(item);
    for (const result of found.results) results.push(result);
    room -= found.size;
    if (room < 0) {
      return { items: [], results: [errorResult(TOO_MUCH_INPUT, { file: fileName(path) })] };
    }
  }
  return { items: withPackages(items), results };
}

function fileName(path: string): string {
  return path === "-" ? STDIN : joinPaths(path);
}

export function loadFile(fs: FileSystem, path: string, room = LIMITS.inputBytes): Manifests {
  const file = fileName(path);
  let text: string;
  try {
    const size = path === "-" ? 0 : fs.stat(path).size;
    if (size > room) return { items: [], results: [], size };
    text = path === "-" ? readStdin() : decodeText(fs.readFile(path));
  } catch (error) {
    return { items: [], results: [errorResult(describeFileError(error), { file })], size: 0 };
  }
  return readManifests(text, file, room);
}

/** Reads a file that must hold exactly one object: the settings. */
export function loadConfig(fs: FileSystem, path: string): Outcome {
  const { items, results } = loadFile(fs, path);
  if (items.length === 1 || results.some(({ severity }) => severity === "error")) {
    return { items, results };
  }
  const message = `expected one Precast or ConfigMap, but found ${items.length} objects`;
  return { items: [], results: [errorResult(message, { file: fileName(path) })] };
}

/** Reads the settings files that Kptfiles name and that the walk has passed over. */
export function loadHiddenConfigs(fs: FileSystem, items: readonly Item[]): Outcome {
  const files = new Set(items.map(({ file }) => file));
  const loaded = items.filter(isKptfile).flatMap((kptfile) =>
    readMutators(kptfile, FUNCTION_NAMES).flatMap(({ isPrecast, configFile, index }): Outcome[] => {
      if (!isPrecast || !configFile || files.has(configFile) || !kptfile.packageDir) return [];
      const fault = validateConfigFile(fs, configFile, kptfile.packageDir);
      if (fault === undefined) return [loadConfig(fs, configFile)];
      const subject = itemSubject(kptfile, ["pipeline", "mutators", index, "configPath"]);
      return [{ items: [], results: [errorResult(fault, subject)] }];
    })
  );
  return {
    items: loaded.flatMap(({ items }) => items),
    results: loaded.flatMap(({ results }) => results),
  };
}

function validateConfigFile(fs: FileSystem, file: string, packageDir: string): string | undefined {
  try {
    return isWithin(fs.realPath(file), fs.realPath(packageDir))
      ? undefined
      : "must be inside the package";
  } catch (error) {
    return `${file}: ${describeFileError(error)}`;
  }
}
