// Which packages have been rendered in place, and what else their pipelines do to the output.
import { ancestorDirs } from "../data/mod.ts";
import { type Item, RENDERED_BY_PARENT } from "../engine/mod.ts";
import { FUNCTION_NAMES } from "../functions/mod.ts";
import { isKptfile, isRendered, type Mutator, readMutators } from "../hosts/mod.ts";
import { getAnnotations } from "../kube/mod.ts";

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
  const pipelines = new Map(
    items.filter(isKptfile).flatMap((kptfile) => {
      const dir = kptfile.packageDir;
      if (dir === undefined) return [];
      return [[
        dir,
        readMutators(kptfile, FUNCTION_NAMES).map((mutator): ListedMutator => ({
          ...mutator,
          kptfile,
          dir,
        })),
      ]];
    }),
  );
  /** All that `kpt fn render` runs over a package's objects, in order. */
  const mutatorsOver = (dir: string) =>
    ancestorDirs(dir).flatMap((each) => pipelines.get(each) ?? []);

  const authors = new Set(
    items.filter(isRendered).flatMap(({ packageDir, object }) => {
      const isParents = getAnnotations(object)[RENDERED_BY_PARENT] !== undefined;
      const candidates = packageDir === undefined ? [] : mutatorsOver(packageDir);
      const runs = candidates.filter(({ isPrecast }) => isPrecast);
      return (runs.find(({ dir }) => !isParents || dir !== packageDir) ?? runs[0])?.dir ?? [];
    }),
  );

  return new Map([...pipelines.keys()].flatMap((dir) => {
    const top = ancestorDirs(dir).findLast((ancestor) => authors.has(ancestor));
    if (top === undefined) return [];
    const mutators = mutatorsOver(dir);
    const laterMutators = mutators.slice(mutators.findIndex(({ isPrecast }) => isPrecast))
      .filter(({ isPrecast }) => !isPrecast);
    // A render that stopped short of a parent's functions would undo their work.
    const outermost = ancestorDirs(dir).findLast((ancestor) =>
      ancestor === top || laterMutators.some((mutator) => mutator.dir === ancestor)
    );
    return [[dir, { top: outermost ?? top, laterMutators }]];
  }));
}
