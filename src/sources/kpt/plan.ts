// The planner: from a tree of kpt packages to the passes that render it.
import type { Path } from "../../data/mod.ts";
import {
  error,
  errorResult,
  type Finding,
  ignorableError,
  type Input,
  type Item,
  itemSubject,
  misspelledKinds,
  type Pass,
  PRECAST,
  toResult,
  warning,
} from "../../engine/mod.ts";
import { FUNCTION_NAMES, isRendered } from "../../functions/mod.ts";
import { isKind } from "../../kube/mod.ts";
import { interleave } from "./interleave.ts";
import type { Mutator } from "./kptfile.ts";
import {
  deepestFirst,
  type Package,
  readOnlyMatcher,
  readPackages,
  subpackages,
} from "./packages.ts";
import { prepareSubpackages } from "./parents-first.ts";
import {
  type CommonOptions,
  findConfig,
  mutatorPass,
  mutatorSubject,
  type Tree,
} from "./passes.ts";

export interface TreeOptions extends CommonOptions {
  /** Settings files that a Kptfile names but `.krmignore` hides. */
  readonly hiddenConfigs?: readonly Item[];
}

/** kpt's run of one mutator: the items that it has sent, and what it asks to be done with them. */
export interface Call {
  readonly items: readonly Item[];
  readonly pass: Pass;
  /** False under `kpt fn eval`, which runs no subpackage's pipeline. */
  readonly isPipeline: boolean;
}

/** Plans precast's part when kpt renders a package. kpt sees to the subpackages' own pipelines. */
export function planCall({ items, pass, isPipeline }: Call): Input {
  if (items.every(({ packageDir = "." }) => packageDir === ".")) {
    return { items, passes: [pass], results: [] };
  }
  const packages = readPackages(items, FUNCTION_NAMES);
  const own = { ...pass, isReadOnly: readOnlyMatcher(packages, ".") };
  const { view, exec, baseDir } = pass;
  const planned = isPipeline
    ? planMutator(own, { packages, options: { view, exec, baseDir } })
    : { passes: [own], results: [] };
  return { items, ...planned };
}

/** Returns one mutator's passes, with those that make up for kpt's order of packages. */
function planMutator(pass: Pass, tree: Tree): Pick<Input, "passes" | "results"> {
  const top = tree.packages.get(pass.root);
  if (!top) return { passes: [pass], results: [] };
  const { passes, trials, results } = prepareSubpackages(top, tree);
  const preparing = passes.map((each) => ({ ...each, isQuiet: true }));
  return { passes: [...preparing, ...interleave(pass, tree), ...trials], results };
}

/**
 * Plans all that kpt would do, subpackages first. The settings are `options.config`, else those that
 * each Kptfile names, else the one Precast among the items.
 */
export function planTree(items: readonly Item[], options: TreeOptions): Input {
  const { hiddenConfigs = [], ...common } = options;
  const packages = readPackages(items, FUNCTION_NAMES);
  const configs = Map.groupBy([...items, ...hiddenConfigs], ({ file }) => file);
  const passes: Pass[] = [];
  const results = misspelledKinds(items, [PRECAST]);

  for (const pkg of deepestFirst(packages.values())) {
    for (const mutator of pkg.mutators) {
      const { isPrecast, command, configFile } = mutator;
      const at = (...path: Path) => mutatorSubject(pkg, mutator, ...path);
      if (!isPrecast) results.push(toResult(otherFunction(mutator, pkg, options), at()));
      if (!isPrecast || options.config) continue;

      const config = findConfig(mutator, pkg, configs.get(configFile) ?? []);
      if (!config) {
        results.push(errorResult(`there is no object in ${configFile}`, at("configPath")));
      } else if (command !== undefined && !FUNCTION_NAMES.includes(command)) {
        results.push(errorResult(`precast has no function "${command}"`, at("exec")));
      } else {
        const { pass, tree } = mutatorPass({ packages, options: common }, pkg, mutator, config);
        // The order of packages matters only to what kpt itself would write.
        const planned = options.view === "full" && pkg.isParentsFirst && !pkg.parent
          ? planMutator(pass, tree)
          : { passes: interleave(pass, tree), results: [] };
        for (const each of planned.passes) passes.push(each);
        results.push(...planned.results);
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
    const isReadOnly = packages.size > 0 ? readOnlyMatcher(packages, undefined) : undefined;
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

function otherFunction(
  mutator: Mutator,
  pkg: Package,
  { isUnattended, isReview }: TreeOptions,
): Finding {
  const cause = 'only "kpt fn render" can run this function';
  const cure =
    'take it out, or deploy the output of "kpt fn render -o unwrap" instead of this package';
  if (isUnattended) return error(`${cause}; ${cure}`);
  return !isReview && lacksWorkOf(mutator, pkg)
    ? ignorableError("kpt/other-function", `${cause}; ${cure}`)
    : warning("kpt/other-function", `${cause}, so it is left out`);
}

/**
 * Whether the output is sure to differ from kpt's. A mutator before precast has left its work in the
 * files, if they were rendered in place. What precast generates again lacks that of one after it.
 */
function lacksWorkOf({ index }: Mutator, pkg: Package): boolean {
  const precast = pkg.mutators.find(({ isPrecast }) => isPrecast);
  const members = [pkg, ...subpackages(pkg)].flatMap(({ members }) => members);
  return precast !== undefined && (precast.index < index || !members.some(isRendered));
}
