// Compares paths of the work tree with the same paths in a Git revision.
import { findAncestor, InputError, isWithin, memoized } from "../data/mod.ts";
import type { Outcome } from "../engine/mod.ts";
import { DISK, exists, type FileSystem, findRepository, Revision } from "../io/mod.ts";
import { loadConfig, type RenderOptions } from "../sources/mod.ts";
import { type Compared, compareSides, mergeCompared, type Side } from "./compare.ts";

interface BaseOptions {
  readonly ref: string;
  /** The file that `options.config` was read from. */
  readonly configFile: string | undefined;
  readonly options: RenderOptions;
  readonly prefersKustomize: boolean | undefined;
}

/** Each directory is compared by itself, and the files together. Throws an InputError if Git fails. */
export async function compareWithBase(
  paths: readonly string[],
  { ref, configFile, options, prefersKustomize }: BaseOptions,
): Promise<Compared> {
  const open = memoized((root: string) => new Revision(root, ref));
  const groups = Map.groupBy(new Set(paths), (path) => {
    const fs = open(repositoryFor(path));
    const holder = [DISK, fs].find((each) => exists(each, path));
    if (!holder) throw new InputError(`${path} is neither in the work tree nor in ${ref}`);
    return holder.stat(path).isDirectory ? holder.realPath(path) : fs;
  });

  const compared: Compared[] = [];
  for (const [key, group] of groups) {
    const given = typeof key === "string" ? group.slice(0, 1) : group;
    const fs = open(repositoryFor(given[0] ?? "."));
    const side = (fs: FileSystem, options: RenderOptions): Side => (
      { fs, paths: given.filter((path) => exists(fs, path)), options }
    );
    const config = oldConfig(fs, configFile) ?? options.config;
    compared.push(
      await compareSides(side(fs, { ...options, config }), side(DISK, options), prefersKustomize),
    );
  }
  const all = mergeCompared(compared);
  const oldErrors = all.oldErrors.map((result) => (
    { ...result, file: { path: result.file ? `${ref}:${result.file.path}` : ref } }
  ));
  return { ...all, oldErrors };
}

/** That of the working directory if it holds the path, so that a submodule is read as part of it. */
function repositoryFor(path: string): string {
  const nearest = findAncestor(path, (dir) => exists(DISK, dir)) ?? ".";
  const real = DISK.realPath(nearest);
  const current = findRepository(DISK.realPath("."));
  const root = current && isWithin(real, current) ? current : findRepository(real);
  if (root === undefined) throw new InputError(`--base: ${path} is not in a Git repository`);
  return root;
}

/** Settings that the revision has are its own. Any others serve both versions, and may be a pipe. */
function oldConfig(revision: Revision, file: string | undefined): Outcome | undefined {
  const isStored = file !== undefined && file !== "-" && exists(revision, file) &&
    isWithin(revision.realPath(file), revision.root);
  return isStored ? loadConfig(revision, file) : undefined;
}
