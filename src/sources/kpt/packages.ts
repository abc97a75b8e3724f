// kpt renders a subpackage and also shows it to its parent's functions. If both did the same work,
// the parent's settings would overwrite the subpackage's, so each has one owner.
import { asFields, asList, findAncestor, memoized, parentDir } from "../../data/mod.ts";
import { findMarks, type Item, type Pass, RENDERED_BY_PARENT } from "../../engine/mod.ts";
import { annotationText } from "../../kube/mod.ts";
import { isPackageFile, type Mutator, readMutators } from "./kptfile.ts";

export const BFS_RENDERING = "kpt.dev/bfs-rendering";

/** One package of a tree. */
export interface Package {
  readonly dir: string;
  /** How many packages are above it. */
  readonly depth: number;
  readonly parent: Package | undefined;
  readonly children: Package[];
  /** Its items, without those of its subpackages. */
  readonly members: readonly Item[];
  /** Undefined if a selector hides it. */
  readonly kptfile: Item | undefined;
  readonly mutators: readonly Mutator[];
  /** Whether the topmost Kptfile in the input has kpt render parents before their subpackages. */
  readonly isParentsFirst: boolean;
  /** The nearest package at or above this one that runs precast. */
  readonly renderer: Package | undefined;
  /** The same for each function, by its name. */
  readonly renderers: ReadonlyMap<string, Package>;
}

/** Returns a function that finds the directory of a file's nearest Kptfile, among those at these paths. */
export function packageFinder(kptfiles: readonly string[]): (file: string) => string | undefined {
  const dirs = new Set(kptfiles.map(parentDir));
  const nearest = memoized((dir: string) => findAncestor(dir, (each) => dirs.has(each)));
  return (file) => nearest(parentDir(file));
}

/** Sets on each item the directory of its nearest Kptfile. */
export function withPackages(items: readonly Item[]): Item[] {
  const findPackage = packageFinder(items.filter(isPackageFile).map(({ file = "" }) => file));
  return items.map((item) => ({
    ...item,
    packageDir: item.file === undefined || item.file === STDIN ? undefined : findPackage(item.file),
  }));
}

/** The `file` of what was read from standard input. */
export const STDIN = "stdin";

/** The packages that the items are in, by directory. `names` are those of precast's functions. */
export function readPackages(
  items: readonly Item[],
  names: readonly string[],
): Map<string | undefined, Package> {
  const groups = Map.groupBy(items, ({ packageDir }) => packageDir);
  const packages = new Map<string | undefined, Package>();
  const read = (dir: string): Package =>
    packages.getOrInsertComputed(dir, () => {
      const above = findAncestor(dir, (each) => each !== dir && groups.has(each));
      const parent = above === undefined ? undefined : read(above);
      return newPackage(dir, groups.get(dir) ?? [], parent, names);
    });
  for (const dir of groups.keys()) if (dir !== undefined) read(dir);
  return packages;
}

function newPackage(
  dir: string,
  members: readonly Item[],
  parent: Package | undefined,
  names: readonly string[],
): Package {
  const kptfile = members.find(isPackageFile);
  const mutators = kptfile ? readMutators(kptfile, names) : [];
  const pkg = {
    dir,
    depth: parent ? parent.depth + 1 : 0,
    parent,
    children: [],
    members,
    kptfile,
    mutators,
    isParentsFirst: parent?.isParentsFirst ??
      (kptfile && annotationText(kptfile, BFS_RENDERING)?.toLowerCase()) === "true",
    renderer: parent?.renderer,
    renderers: new Map(parent?.renderers),
  };
  const functions = functionsRunBy(pkg, names);
  if (functions) pkg.renderer = pkg;
  for (const name of functions ?? []) pkg.renderers.set(name, pkg);
  parent?.children.push(pkg);
  return pkg;
}

/** The packages below `top`, without any at which `stopsAt` holds and all below those. */
export function subpackages(top: Package, stopsAt?: (pkg: Package) => boolean): Package[] {
  const found = [top];
  for (const { children } of found) {
    for (const child of children) if (!stopsAt?.(child)) found.push(child);
  }
  return found.slice(1);
}

/** The order in which kpt renders, unless it is told otherwise. */
export function deepestFirst(packages: Iterable<Package>): Package[] {
  return [...packages].sort((a, b) => b.depth - a.depth);
}

/** Whether the package runs the function itself. */
export function runs(pkg: Package, fn: string): boolean {
  return pkg.renderers.get(fn) === pkg;
}

/**
 * Returns a function that tells whether an item is for a stage to leave alone, in the run for package `root`.
 * A subpackage that runs precast is left to itself, except by a function that it does not run and
 * that the parent has asked for by name.
 */
export function readOnlyMatcher(
  packages: ReadonlyMap<string | undefined, Package>,
  root: string | undefined,
): Pass["isReadOnly"] {
  const top = packages.get(root);
  if (top?.children.length === 0) return undefined;
  const depth = top?.depth ?? -1;
  return ({ packageDir }, { fn, isNamed }) => {
    const pkg = packages.get(packageDir);
    const renderer = isNamed ? pkg?.renderers.get(fn.name) : pkg?.renderer;
    return renderer !== undefined && renderer.depth > depth;
  };
}

/** The functions that a package runs itself, or undefined if it does not use precast. */
function functionsRunBy(
  { members, kptfile, mutators }: Package,
  names: readonly string[],
): Set<string> | undefined {
  const declared = mutators.filter(({ isPrecast }) => isPrecast);
  // A selector can hide the Kptfile, and a script can hide precast. Then go by precast's annotations.
  const isHidden = !kptfile || mutators.some(({ isExec, isPrecast }) => isExec && !isPrecast);
  const evident = isHidden ? members.flatMap(ownPipelineMarks) : [];
  if (declared.length + evident.length === 0) return undefined;
  return new Set([
    ...evident,
    ...declared.flatMap((mutator) => declaredFunctions(mutator, members) ?? names),
  ]);
}

function ownPipelineMarks(item: Item): string[] {
  const isParents = annotationText(item, RENDERED_BY_PARENT) !== undefined;
  return isParents ? [] : findMarks(item).map(({ fn }) => fn);
}

function declaredFunctions(
  { command, configFile, configMap }: Mutator,
  members: readonly Item[],
): string[] | undefined {
  if (command !== undefined) return [command];
  const config = members.find(({ file }) => file !== undefined && file === configFile)?.object;
  const { functions } = asFields(config?.spec ?? config?.data ?? configMap);
  if (functions === undefined || functions === null) return undefined;
  return typeof functions === "string" ? functions.split(/[^\w-]+/) : asList(functions).map(String);
}
