// Compares paths of the work tree with the same paths in a Git revision.
import { findAncestor, InputError, isWithin, memoized } from "../../data/mod.ts";
import type { Outcome } from "../../engine/mod.ts";
import {
  DISK,
  exists,
  findRepository,
  openRepository,
  type PathTest,
  Revision,
  unversionedTest,
  WorkTree,
} from "../../io/mod.ts";
import { loadConfig, type RenderOptions } from "../../sources/mod.ts";
import type { Review } from "../review.ts";
import { compareSides } from "./compare.ts";
import type { Side } from "./match.ts";

interface BaseOptions {
  readonly ref: string;
  /** The file that `options.config` was read from. */
  readonly configFile: string | undefined;
  readonly options: RenderOptions;
  readonly prefersKustomize: boolean | undefined;
}

interface Versions {
  readonly revision: Revision;
  readonly workTree: WorkTree;
  readonly isUnversioned: PathTest;
}

/** Each directory is compared by itself, and the files together. Throws an InputError if Git fails. */
export function compareWithBase(
  paths: readonly string[],
  { ref, configFile, options, prefersKustomize }: BaseOptions,
): Promise<Review> {
  const open = memoized((root: string): Versions => {
    const repository = openRepository(root);
    const revision = new Revision(repository, ref);
    const isOutside = unversionedTest(repository);
    const isUnversioned: PathTest = (fs, real) => isOutside(fs, real) && !exists(revision, real);
    return { revision, workTree: new WorkTree(repository), isUnversioned };
  });
  const groups = Map.groupBy(new Set(paths), (path) => {
    const versions = open(repositoryFor(path));
    const holder = [versions.workTree, versions.revision].find((fs) => exists(fs, path));
    if (!holder) throw new InputError(`${path} is neither in the work tree nor in ${ref}`);
    return holder.stat(path).isDirectory ? holder.realPath(path) : versions;
  });

  return compareSides([...groups].map(([key, group]): [Side, Side] => {
    const given = typeof key === "string" ? group.slice(0, 1) : group;
    const { revision, workTree, isUnversioned } = open(repositoryFor(given[0] ?? "."));
    const config = oldConfig(revision, configFile) ?? options.config;
    const side = (fs: Revision | WorkTree) => (
      { fs, paths: given.filter((path) => exists(fs, path)), options, prefersKustomize }
    );
    const chart = {
      ...options.chart,
      isUnversioned: (real: string) => isUnversioned(workTree, real),
    };
    return [{ ...side(revision), options: { ...options, config } }, {
      ...side(workTree),
      options: { ...options, chart },
      isUnversioned,
    }];
  }));
}

/** Returns the root of the nearest work tree. The path may be one that only the revision has. */
function repositoryFor(path: string): string {
  const nearest = findAncestor(path, (dir) => exists(DISK, dir)) ?? ".";
  const root = findRepository(DISK.realPath(nearest));
  if (root === undefined) throw new InputError(`--base: ${path} is not in a Git repository`);
  return root;
}

/** Settings that the revision has are its own. Any others serve both versions, and may be a pipe. */
function oldConfig(revision: Revision, file: string | undefined): Outcome | undefined {
  const isStored = file !== undefined && file !== "-" && exists(revision, file) &&
    isWithin(revision.realPath(file), revision.root);
  return isStored ? loadConfig(revision, file) : undefined;
}
