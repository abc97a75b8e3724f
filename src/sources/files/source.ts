// Plain files and trees of kpt packages, from paths or from standard input.
import { joinPaths } from "../../data/mod.ts";
import {
  hasErrors,
  ignorableError,
  type Item,
  PRECAST,
  toResult,
  warning,
} from "../../engine/mod.ts";
import { FUNCTION_NAMES } from "../../functions/mod.ts";
import { exists, type FileSystem } from "../../io/mod.ts";
import { isKind } from "../../kube/mod.ts";
import { hideInResults } from "../../secrets/mod.ts";
import { isKptfile, planTree, readMutators } from "../kpt/mod.ts";
import { renderManifests } from "../render.ts";
import type { FoundSettings } from "../settings.ts";
import type { Rendering, RenderOptions, Source } from "../source.ts";
import { type FileLoader, loadFile, loadFiles, loadHiddenConfigs } from "./load.ts";
import type { FoundFiles } from "./walk.ts";

/** `paths` are those of the user, under which `found` was found. */
export function filesSource(
  fs: FileSystem,
  paths: readonly string[],
  found: FoundFiles,
  load: FileLoader = (path, room) => loadFile(fs, path, room),
): Source {
  // The settings that a Kptfile names may lie where the walk does not go.
  const kptfiles = found.files.filter((file) => /(^|\/)Kptfile$/.test(file));
  const files = () =>
    [...found.files, ...listConfigFiles(loadFiles(kptfiles, load).items)]
      .filter((file) => file !== "-" && exists(fs, file) && fs.stat(file).isFile).map((file) =>
        fs.realPath(file)
      );
  return {
    type: "files",
    name: paths.map((path) => joinPaths(path)).join(" "),
    isNamed: true,
    files,
    settings: () => findOwnSettings(loadFiles(found.files, load).items),
    render: (options) => renderFiles(fs, found, load, options),
  };
}

function listConfigFiles(items: readonly Item[]): string[] {
  return items.filter(isKptfile).flatMap((kptfile) =>
    readMutators(kptfile, FUNCTION_NAMES).flatMap(({ configFile }) => configFile ?? [])
  );
}

/** Leaves out the files that a Kptfile names as its settings, as those serve only that package. */
function findOwnSettings(items: readonly Item[]): FoundSettings {
  const claimed = new Set(listConfigFiles(items));
  const own = items.filter((item) => isKind(item, PRECAST) && !claimed.has(item.file ?? ""));
  return { items: own, errors: [] };
}

async function renderFiles(
  fs: FileSystem,
  found: FoundFiles,
  load: FileLoader,
  { config, isInPlace, ...options }: RenderOptions,
): Promise<Rendering> {
  const { items: inputs, results: ofFiles } = loadFiles(found.files, load);
  const configs = config ?? loadHiddenConfigs(fs, inputs);
  const results = [...found.results, ...ofFiles, ...configs.results];
  // With a file unread, the functions would only add complaints about what is missing.
  if (hasErrors(results)) return { inputs, items: [], results: hideInResults(results, inputs) };
  if (inputs.length === 0 && !found.kustomizations.some(({ isBuilt }) => isBuilt)) {
    // A command that fails before a pipe leaves this, and applying it could prune everything.
    const isSuspect = found.files.includes("-") && !options.isReview && !options.isUnattended;
    const report = isSuspect ? ignorableError : warning;
    results.push(toResult(report("input/empty", "the input has no objects")));
  }

  const settings = config ? { config: configs.items[0] } : { hiddenConfigs: configs.items };
  const input = planTree(inputs, { ...options, ...settings, view: isInPlace ? "full" : "list" });
  return {
    inputs,
    ...await renderManifests({ ...input, results: [...results, ...input.results] }),
  };
}
