// Which packages have been rendered in place, and what else their pipelines do to the output.
import { keysOf } from "../data/value.ts";
import { ancestorsOf } from "../krm/files.ts";
import type { Item } from "../krm/item.ts";
import { isKptfile, type Mutator, mutatorsOf } from "../krm/kptfile.ts";
import { PRECAST_PREFIX, RENDERED_BY_PARENT } from "../krm/marks.ts";
import { annotationsOf } from "../kube/object.ts";
import { FUNCTIONS } from "../pipeline.ts";
import { CHOICE } from "../snapshot/annotations.ts";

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

/** Whether a render has left its mark on the object. */
export function bearsWork({ object }: Item): boolean {
  return keysOf(annotationsOf(object)).some((key) =>
    key.startsWith(PRECAST_PREFIX) && key !== CHOICE
  );
}

/** By directory. A subpackage of one is one too, since kpt renders it with its parent. */
export function renderedPackages(items: readonly Item[]): Map<string | undefined, RenderedPackage> {
  const names = FUNCTIONS.map(({ name }) => name);
  const pipelines = new Map(
    items.filter(isKptfile).flatMap((kptfile) => {
      const dir = kptfile.packageDir;
      if (dir === undefined) return [];
      return [[
        dir,
        mutatorsOf(kptfile, names).map((mutator): ListedMutator => ({ ...mutator, kptfile, dir })),
      ]];
    }),
  );
  /** All that `kpt fn render` runs over a package's objects, in order. */
  const mutatorsOver = (dir: string) =>
    ancestorsOf(dir).flatMap((each) => pipelines.get(each) ?? []);

  const authors = new Set(
    items.filter(bearsWork).flatMap(({ packageDir, object }) => {
      const isParents = annotationsOf(object)[RENDERED_BY_PARENT] !== undefined;
      const candidates = packageDir === undefined ? [] : mutatorsOver(packageDir);
      const runs = candidates.filter(({ isPrecast }) => isPrecast);
      return (runs.find(({ dir }) => !isParents || dir !== packageDir) ?? runs[0])?.dir ?? [];
    }),
  );

  return new Map([...pipelines.keys()].flatMap((dir) => {
    const top = ancestorsOf(dir).findLast((ancestor) => authors.has(ancestor));
    if (top === undefined) return [];
    const mutators = mutatorsOver(dir);
    const laterMutators = mutators.slice(mutators.findIndex(({ isPrecast }) => isPrecast))
      .filter(({ isPrecast }) => !isPrecast);
    // A render that stopped short of a parent's functions would undo their work.
    const outermost = ancestorsOf(dir).findLast((ancestor) =>
      ancestor === top || laterMutators.some((mutator) => mutator.dir === ancestor)
    );
    return [[dir, { top: outermost ?? top, laterMutators }]];
  }));
}
