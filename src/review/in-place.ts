// Which packages have been rendered in place, and what else their pipelines do to the output.
import { type Item, RENDERED_BY_PARENT } from "../engine/mod.ts";
import { FUNCTION_NAMES, isRendered } from "../functions/mod.ts";
import { getAnnotations } from "../kube/mod.ts";
import { deepestFirst, type Mutator, type Package, readPackages } from "../sources/kpt/mod.ts";

/** A mutator, with the Kptfile that lists it. */
export interface ListedMutator extends Mutator {
  readonly kptfile: Item;
  readonly dir: string;
}

/** A package whose files hold precast's output. */
export interface RenderedPackage {
  /** The directory on which `kpt fn render` brings it up to date. */
  readonly top: string;
  /** The other functions that get to change that output. */
  readonly laterMutators: readonly ListedMutator[];
}

/** By directory. A subpackage of one is one too, since kpt renders it with its parent. */
export function renderedPackages(items: readonly Item[]): Map<string | undefined, RenderedPackage> {
  const packages = readPackages(items, FUNCTION_NAMES);
  const parentsFirst = deepestFirst(packages.values()).reverse();
  const runsPrecast = ({ mutators }: Package) => mutators.some(({ isPrecast }) => isPrecast);
  const findAuthor = (pkg: Package | undefined): Package | undefined =>
    !pkg || runsPrecast(pkg) ? pkg : findAuthor(pkg.parent);

  const authors = new Set(parentsFirst.flatMap((pkg) => {
    const nearest = findAuthor(pkg);
    return pkg.members.filter(isRendered).map(({ object }) => {
      const isParents = getAnnotations(object)[RENDERED_BY_PARENT] !== undefined;
      return isParents ? findAuthor(pkg.parent) ?? nearest : nearest;
    });
  }));

  const tops = new Map<Package | undefined, Package | undefined>();
  const othersAbove = new Map<Package | undefined, ListedMutator[]>();
  const rendered = new Map<string | undefined, RenderedPackage>();
  for (const pkg of parentsFirst) {
    const { dir, parent, kptfile, mutators } = pkg;
    const others = mutators.flatMap((mutator): ListedMutator[] =>
      mutator.isPrecast || !kptfile ? [] : [{ ...mutator, kptfile, dir }]
    );
    const above = othersAbove.get(parent) ?? [];
    othersAbove.set(pkg, [...others, ...above]);
    const top = tops.get(parent) ?? (authors.has(pkg) ? pkg : undefined);
    tops.set(pkg, top);
    if (!top) continue;

    const first = mutators.findIndex(({ isPrecast }) => isPrecast);
    const laterMutators = first < 0
      ? rendered.get(parent?.dir)?.laterMutators ?? []
      : [...others.filter(({ index }) => index > first), ...above];
    // A render that stopped short of a parent's functions would undo their work.
    const outermost = packages.get(laterMutators.at(-1)?.dir) ?? top;
    rendered.set(dir, { top: (outermost.depth < top.depth ? outermost : top).dir, laterMutators });
  }
  return rendered;
}
