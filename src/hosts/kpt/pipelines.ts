// The passes that kpt would make over a tree: each package with its own settings, subpackages first.
import type { Path } from "../../data/mod.ts";
import {
  error,
  errorResult,
  type Finding,
  type Input,
  type Item,
  itemSubject,
  misspelledKinds,
  type Pass,
  PRECAST,
  toResult,
  warning,
} from "../../engine/mod.ts";
import { FUNCTION_NAMES } from "../../functions/mod.ts";
import { isKind } from "../../kube/mod.ts";
import { packageFinder } from "./files.ts";
import { interleave } from "./interleave.ts";
import { isPackageFile } from "./kptfile.ts";
import {
  type CommonOptions,
  findConfig,
  mutatorPass,
  mutatorSubject,
  type Tree,
} from "./passes.ts";
import { deepestFirst, readOnlyTest, readPackages } from "./subpackages.ts";

export interface TreeOptions extends CommonOptions {
  /** Settings files that a Kptfile names but `.krmignore` hides. */
  readonly hiddenConfigs?: readonly Item[];
}

/** Gives each item the directory of its nearest Kptfile. */
export function withPackages(items: readonly Item[]): Item[] {
  const findPackage = packageFinder(items.filter(isPackageFile).map(({ file = "" }) => file));
  return items.map((item) => ({
    ...item,
    packageDir: item.file === undefined || item.file === STDIN ? undefined : findPackage(item.file),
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
  const packages = readPackages(items, FUNCTION_NAMES);
  const configs = Map.groupBy([...items, ...hiddenConfigs], ({ file }) => file);
  const passes: Pass[] = [];
  const results = misspelledKinds(items, [PRECAST]);

  for (const pkg of deepestFirst(packages.values())) {
    for (const mutator of pkg.mutators) {
      const { isPrecast, command, configFile } = mutator;
      const at = (...path: Path) => mutatorSubject(pkg, mutator, ...path);
      if (!isPrecast) results.push(toResult(otherFunction(options), at()));
      if (!isPrecast || options.config) continue;

      const config = findConfig(mutator, pkg, configs.get(configFile) ?? []);
      if (!config) {
        results.push(errorResult(`there is no object in ${configFile}`, at("configPath")));
      } else if (command !== undefined && !FUNCTION_NAMES.includes(command)) {
        results.push(errorResult(`precast has no function "${command}"`, at("exec")));
      } else {
        const { pass, tree } = mutatorPass({ packages, options: common }, pkg, mutator, config);
        for (const each of interleave(pass, tree)) passes.push(each);
      }
    }
  }
  // Only a Kptfile shows that the input is whole.
  const outside: Pass = { ...common, view: "list" };
  if (options.config) {
    const flat = items.map((item) => ({ ...item, packageDir: undefined }));
    return { items: flat, passes: [outside], results };
  }

  const loose = outsidePipelines(items, packages);
  const [config, ...others] = loose.filter((item) => isKind(item, PRECAST));
  for (const other of others) {
    const message =
      `${config?.file} has settings too; choose one with --config, or name it in a Kptfile`;
    results.push(errorResult(message, itemSubject(other)));
  }
  if (others.length === 0 && (loose.length > 0 || items.length === 0)) {
    const isReadOnly = packages.size > 0 ? readOnlyTest(packages, undefined) : undefined;
    passes.push({ ...outside, config, isReadOnly });
  }
  return { items, passes, results };
}

/** The items that are neither in nor below a package whose Kptfile lists precast. */
export function outsidePipelines(items: readonly Item[], packages: Tree["packages"]): Item[] {
  const rendered = new Set<string | undefined>();
  for (const { dir, parent, mutators } of deepestFirst(packages.values()).reverse()) {
    if (rendered.has(parent?.dir) || mutators.some(({ isPrecast }) => isPrecast)) rendered.add(dir);
  }
  return items.filter(({ packageDir }) => !rendered.has(packageDir));
}

function otherFunction({ isUnattended }: TreeOptions): Finding {
  const cause = 'only "kpt fn render" can run this function';
  const cure =
    'take it out, or deploy the output of "kpt fn render -o unwrap" instead of this package';
  return isUnattended
    ? error(`${cause}; ${cure}`)
    : warning("kpt/other-function", `${cause}, so it is left out`);
}
