// The passes that kpt would make over a tree: each package with its own settings, subpackages first.
import { ancestorDirs, parentDir, type Path } from "../../data/mod.ts";
import {
  error,
  errorResult,
  type Finding,
  type Input,
  type Item,
  itemSubject,
  misspelledKinds,
  newItem,
  type Pass,
  PRECAST,
  toResult,
  warning,
} from "../../engine/mod.ts";
import { FUNCTION_NAMES } from "../../functions/mod.ts";
import { isKind } from "../../kube/mod.ts";
import { isKptfile, type Mutator, readMutators } from "./kptfile.ts";
import { readOnlyTest } from "./subpackages.ts";

export interface TreeOptions extends Omit<Pass, "command" | "selects" | "root" | "readOnly"> {
  /** Settings files that a Kptfile names but `.krmignore` hides. */
  readonly hiddenConfigs?: readonly Item[];
}

/** Gives each item the directory of its nearest Kptfile. */
export function withPackages(items: readonly Item[]): Item[] {
  const kptfiles = items.filter((item) =>
    isKptfile(item) && /(^|\/)Kptfile$/.test(item.file ?? "")
  );
  const packages = new Set(kptfiles.map(({ file = "" }) => parentDir(file)));
  return items.map((item) => ({
    ...item,
    packageDir: packages.size > 0 && item.file !== undefined && item.file !== STDIN
      ? ancestorDirs(parentDir(item.file)).find((dir) => packages.has(dir))
      : undefined,
  }));
}

/** The `file` of what was read from standard input. */
export const STDIN = "stdin";

/**
 * The settings are `options.config`, else those that each Kptfile gives precast, else the one
 * Precast among the items.
 */
export function planPipelines(items: readonly Item[], options: TreeOptions): Input {
  const { hiddenConfigs = [], ...common } = options;
  const passes: Pass[] = [];
  const results = misspelledKinds(items, [PRECAST]);
  const kptfiles = items.filter((item) => isKptfile(item) && item.packageDir !== undefined);
  const depth = ({ packageDir = "." }: Item) => ancestorDirs(packageDir).length;

  const rendered = new Set<string>();
  for (const kptfile of kptfiles.sort((a, b) => depth(b) - depth(a))) {
    const root = kptfile.packageDir ?? ".";
    for (const mutator of readMutators(kptfile, FUNCTION_NAMES)) {
      const { index, isPrecast, command, isSelective, selects } = mutator;
      const at = (...path: Path) => itemSubject(kptfile, ["pipeline", "mutators", index, ...path]);
      if (!isPrecast) results.push(toResult(otherFunction(options), at()));
      if (!isPrecast || options.config) continue;

      rendered.add(root);
      const config = findConfig(mutator, kptfile, [...items, ...hiddenConfigs]);
      if (!config) {
        results.push(errorResult(`there is no object in ${mutator.configFile}`, at("configPath")));
      } else if (command !== undefined && !FUNCTION_NAMES.includes(command)) {
        results.push(errorResult(`precast has no function "${command}"`, at("exec")));
      } else {
        passes.push({
          ...common,
          config,
          command,
          root,
          view: isSelective ? "selection" : options.view,
          isSelective,
          selects: (item) => isUnder(item, root) && selects(item),
          readOnly: (shown) => readOnlyTest(shown, root, FUNCTION_NAMES),
        });
      }
    }
  }
  if (options.config) {
    const flat = items.map((item) => ({ ...item, packageDir: undefined }));
    return { items: flat, passes: [common], results };
  }

  const loose = items.filter((item) => ![...rendered].some((dir) => isUnder(item, dir)));
  const [config, ...others] = loose.filter((item) => isKind(item, PRECAST));
  for (const other of others) {
    const message =
      `${config?.file} has settings too; choose one with --config, or name it in a Kptfile`;
    results.push(errorResult(message, itemSubject(other)));
  }
  if (others.length === 0 && (loose.length > 0 || rendered.size === 0)) {
    const readOnly = (shown: readonly Item[]) => readOnlyTest(shown, undefined, FUNCTION_NAMES);
    passes.push({ ...common, config, readOnly });
  }
  return { items, passes, results };
}

function otherFunction({ isUnattended }: TreeOptions): Finding {
  const cause = 'only "kpt fn render" can run this function';
  const cure =
    'take it out, or deploy the output of "kpt fn render -o unwrap" instead of this package';
  return isUnattended
    ? error(`${cause}; ${cure}`)
    : warning("kpt/other-function", `${cause}, so it is left out`);
}

function isUnder({ packageDir }: Item, dir: string): boolean {
  return packageDir !== undefined && (packageDir === dir || ancestorDirs(packageDir).includes(dir));
}

function findConfig(
  { configFile, configMap }: Mutator,
  kptfile: Item,
  candidates: readonly Item[],
): Item | undefined {
  if (configFile !== undefined) return candidates.find(({ file }) => file === configFile);
  const object = {
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: { name: "function-input" },
    data: configMap,
  };
  return newItem(object, { file: kptfile.file, packageDir: kptfile.packageDir });
}
