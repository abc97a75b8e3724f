// The passes that a package's pipeline asks for.
import type { Path } from "../../data/mod.ts";
import {
  type Item,
  itemSubject,
  newItem,
  type Pass,
  type SettingsInput,
  type Subject,
} from "../../engine/mod.ts";
import { FUNCTION_NAMES } from "../../functions/mod.ts";
import { CONFIG_MAP } from "../../kube/mod.ts";
import type { Mutator } from "./kptfile.ts";
import { type Package, readOnlyMatcher, readPackages, subpackages } from "./packages.ts";

/** What all the passes over a tree have in common. */
export type CommonOptions =
  & Omit<SettingsInput, "command">
  & Pick<Pass, "view" | "exec" | "isReview">;

export interface Tree {
  readonly packages: ReadonlyMap<string | undefined, Package>;
  readonly options: CommonOptions;
}

/** The settings that a mutator gives precast, unless its file is not among `candidates`. */
export function findConfig(
  { configFile, configMap }: Mutator,
  { dir, kptfile }: Package,
  candidates: readonly Item[],
): Item | undefined {
  if (configFile !== undefined) return candidates.find(({ file }) => file === configFile);
  const object = { ...CONFIG_MAP, metadata: { name: "function-input" }, data: configMap };
  return newItem(object, { file: kptfile?.file, packageDir: dir });
}

/** The pass that kpt would make for one mutator, and the tree as its selectors would show it. */
export function mutatorPass(
  whole: Tree,
  pkg: Package,
  { command, isSelective, selects }: Mutator,
  config: Item,
): { pass: Pass; tree: Tree } {
  const shown = [pkg, ...subpackages(pkg)];
  const tree: Tree = isSelective
    ? {
      packages: readPackages(
        shown.flatMap(({ members }) => members).filter(selects),
        FUNCTION_NAMES,
      ),
      options: { ...whole.options, view: "selection" },
    }
    : whole;
  const pass = {
    ...tree.options,
    config,
    command,
    root: pkg.dir,
    packages: shown.map(({ dir }) => dir),
    selects: isSelective ? selects : undefined,
    isSelective,
    isReadOnly: readOnlyMatcher(tree.packages, pkg.dir),
  };
  return { pass, tree };
}

/** A subpackage's passes, if its parent's run has all that it takes to make them. */
export function subpackagePasses(
  tree: Tree,
  pkg: Package,
): { pass: Pass; tree: Tree }[] | undefined {
  const mutators = pkg.mutators.filter(({ isPrecast }) => isPrecast);
  const passes = mutators.flatMap((mutator) => {
    const config = findConfig(mutator, pkg, pkg.members);
    const isAllowed = !mutator.allowsExec || tree.options.exec !== undefined;
    return config && isAllowed ? mutatorPass(tree, pkg, mutator, config) : [];
  });
  return passes.length > 0 && passes.length === mutators.length ? passes : undefined;
}

export function mutatorSubject({ kptfile }: Package, { index }: Mutator, ...path: Path): Subject {
  return kptfile ? itemSubject(kptfile, ["pipeline", "mutators", index, ...path]) : {};
}
