// With kpt.dev/bfs-rendering, kpt renders a parent before its subpackages. The parent would pin to
// snapshots that a subpackage is about to replace, so it renders the subpackages itself beforehand.
import { equal } from "../../data/mod.ts";
import {
  errorResult,
  ignorableError,
  isEditedBy,
  type Item,
  itemSubject,
  type Pass,
  type Result,
  toResult,
} from "../../engine/mod.ts";
import { findReferences, FUNCTIONS, getLineage, hasVersions } from "../../functions/mod.ts";
import { objectId, ObjectIndex } from "../../kube/mod.ts";
import { findLaterMutator, interleave } from "./interleave.ts";
import { BFS_RENDERING, deepestFirst, type Package, runs, subpackages } from "./packages.ts";
import { subpackagePasses, type Tree } from "./passes.ts";

export interface Preparation {
  /** The subpackages' passes, to be made before the parent's. */
  readonly passes: readonly Pass[];
  /** To be made after the parent's. They check that kpt's own run of the subpackages is harmless. */
  readonly trials: readonly Pass[];
  readonly results: readonly Result[];
}

export function prepareSubpackages(top: Package, tree: Tree): Preparation {
  // Only the Kptfile at the very top says it. A package further down has to allow for either order.
  const { isParentsFirst } = top;
  const below = subpackages(top);
  const users = findUsers(top, below);
  const needed = new Set<Package | undefined>(isParentsFirst ? below : users.keys());
  for (const pkg of below) if (needed.has(pkg.parent)) needed.add(pkg);

  const [passes, trials, results]: [Pass[], Pass[], Result[]] = [[], [], []];
  for (const pkg of deepestFirst(below)) {
    if (pkg.renderer !== pkg || !needed.has(pkg)) continue;
    const planned = subpackagePasses(tree, pkg);
    const user = users.get(pkg);
    const hasObstacle = isParentsFirst ? hasOtherMutator(pkg, top) : findLaterMutator(pkg, top);
    const tryEach = (trial: Pass["trial"]) =>
      planned?.forEach(({ pass }) => trials.push({ ...pass, trial }));
    if (planned && !hasObstacle) {
      passes.push(...planned.flatMap(({ pass, tree }) => interleave(pass, tree)));
      if (isParentsFirst) tryEach(undoneWork(pkg, (a, b) => !equal(a.object, b?.object)));
    } else if (!isParentsFirst) {
      if (user) tryEach(movingNames(pkg, user));
    } else if (user) {
      results.push(errorResult(unknownNames(pkg), itemSubject(user)));
    } else {
      // It is not up to date yet, so a change counts only if it takes another package's edit away.
      const others = FUNCTIONS.filter(({ name }) => !runs(pkg, name));
      const losesEdit = (a: Item, b?: Item) =>
        b !== undefined &&
        others.some((fn) => isEditedBy(a, [fn]) && !isEditedBy(b, [fn]));
      tryEach(undoneWork(pkg, losesEdit));
    }
  }
  return { passes, trials, results };
}

/** For each subpackage, an object of a package above that names one of its templates or snapshots. */
function findUsers(top: Package, below: readonly Package[]): Map<Package, Item> {
  const owners = new Map<Item, Package>();
  for (const { members, renderer } of below) {
    if (!renderer || renderer === top) continue;
    for (const item of members) {
      if (hasVersions(item)) owners.set(item, renderer);
    }
  }
  const users = new Map<Package, Item>();
  if (owners.size === 0) return users;
  const index = new ObjectIndex([...owners.keys()]);
  for (const { members, renderer = top } of [top, ...below]) {
    if (renderer !== top && !top.isParentsFirst) continue;
    for (const user of members) {
      for (const target of findReferences(user).flatMap((ref) => index.possibleTargets(ref))) {
        const owner = owners.get(target);
        if (owner && sharesWork(renderer, owner)) users.getOrInsert(owner, user);
      }
    }
  }
  return users;
}

/** Whether `sub` is below `above`, and each has a run of its own of one function. */
function sharesWork(above: Package, sub: Package): boolean {
  const isBelow = ({ parent }: Package): boolean =>
    parent !== undefined && (parent === above || isBelow(parent));
  return isBelow(sub) &&
    above.renderers.entries().some(([fn, pkg]) => sub.renderers.get(fn) !== pkg);
}

/** Whether another function can change the subpackage between the run for `top` and its own. */
function hasOtherMutator(pkg: Package, top: Package): boolean {
  const from = pkg === top ? top.mutators.findIndex(({ isPrecast }) => isPrecast) : -1;
  return pkg.mutators.some(({ isPrecast, index }) => !isPrecast && index > from) ||
    pkg !== top && pkg.parent !== undefined && hasOtherMutator(pkg.parent, top);
}

function unknownNames({ dir }: Package): string {
  return `uses the subpackage ${dir}, which ${BFS_RENDERING} renders later, and whose snapshots ` +
    "cannot be named before that, as other functions or hidden settings have a part in them; " +
    "remove the annotation, or move this object into the subpackage";
}

function undoneWork(
  { dir }: Package,
  isUndone: (before: Item, after?: Item) => boolean,
): Pass["trial"] {
  const message = `with ${BFS_RENDERING}, the subpackage ${dir} is rendered last, and would undo ` +
    "what a package above does to this; remove the annotation, or list all the functions that the " +
    "subpackage needs in its own settings";
  return (before, after) => {
    // Objects of two packages can share a name, as their settings often do.
    const place = (item: Item) => `${item.file} ${objectId(item)}`;
    const versions = new Map(after.map((item) => [place(item), item]));
    const untouched = new Set(after.map(({ object }) => object));
    const changed = before.find((item) =>
      !untouched.has(item.object) && isUndone(item, versions.get(place(item)))
    );
    return changed ? [errorResult(message, itemSubject(changed))] : [];
  };
}

function movingNames({ dir }: Package, user: Item): Pass["trial"] {
  const message = `uses the subpackage ${dir}, whose snapshots are out of date at this point and ` +
    "will be replaced; render that subpackage by itself first, or make precast its last mutator";
  return (before, after) => {
    const index = new ObjectIndex(before);
    return after.some((item) => getLineage(item) && !index.get(item))
      ? [toResult(ignorableError("kpt/stale-subpackage", message), itemSubject(user))]
      : [];
  };
}
