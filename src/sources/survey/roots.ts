// Divides plain manifests into those that are deployed together.
//
// They stay together as far as they can, since a workload and its ConfigMap may lie far apart. Two
// directories that have the same object are two environments.
import { findAncestor, parentDir } from "../../data/mod.ts";
import { hasErrors, type Outcome } from "../../engine/mod.ts";
import { objectId } from "../../kube/mod.ts";
import { isApplied } from "../manifests.ts";

/** Every path here starts at the directory that the user named. */
export interface Layout {
  readonly manifests: readonly string[];
  /** The directories with a kustomization or a chart. What those leave lying there stands alone. */
  readonly toolDirs: ReadonlySet<string>;
  readonly hasSettings: (file: string) => boolean;
  readonly read: (file: string) => Outcome;
}

/**
 * Returns the directories and files at which a source starts. Each manifest goes by the nearest. To
 * tell environments apart their files must be parsed, so that is done only around `changed`.
 */
export function findRoots(layout: Layout, changed: readonly string[]): Set<string> {
  const { manifests, toolDirs, read } = layout;
  const standsApart = (file: string) => (path: string) =>
    toolDirs.has(parentDir(path)) || (path !== file && /(^|\/)\.[^/]+$/.test(path));
  const apart = manifests.flatMap((file) => findAncestor(file, standsApart(file)) ?? []);
  const roots = new Set([".", ...toolDirs, ...apart]);

  const packages = new Set(manifests.filter((file) => /(^|\/)Kptfile$/.test(file)).map(parentDir));
  const loose = manifests.filter((file) => !isUnder(file, packages));
  const governed = findGoverned(layout, loose, roots);
  for (const dir of packages) {
    const isInner = dir !== "." && isUnder(parentDir(dir), packages);
    if (!isInner && !isUnder(dir, governed)) roots.add(dir);
  }

  const touched = new Set(changed.map((file) => rootOf(file, roots)));
  const free = loose.filter((file) => !isUnder(file, governed) && touched.has(rootOf(file, roots)));
  for (const file of free) if (hasErrors(read(file).results)) roots.add(file);
  const idsIn = (file: string) =>
    read(file).items.flatMap((item) => item.name !== "" && isApplied(item) ? objectId(item) : []);
  splitAtRepeats(free, 0, idsIn, roots);
  return roots.union(governed);
}

/** Settings cover all below them. In a directory with no objects, they are for the one above. */
function findGoverned(
  { manifests, hasSettings, read }: Layout,
  loose: readonly string[],
  roots: ReadonlySet<string>,
): Set<string> {
  const hasObjects = (dir: string) =>
    manifests.some((file) => file.startsWith(`${dir}/`) && read(file).items.some(isApplied));
  const dirOf = (file: string) => findAncestor(file, (path) => roots.has(path) || hasObjects(path));
  return new Set(loose.filter(hasSettings).map((file) => dirOf(file) ?? "."));
}

function isUnder(path: string, dirs: ReadonlySet<string>): boolean {
  return findAncestor(path, (dir) => dirs.has(dir)) !== undefined;
}

export function rootOf(file: string, roots: ReadonlySet<string>): string {
  return findAncestor(file, (path) => roots.has(path)) ?? ".";
}

/**
 * Adds to `roots` each directory that shares an object with one beside it, or with the files above
 * it. `files` have their first `depth` steps in common. Returns the objects that are under no root.
 */
function splitAtRepeats(
  files: readonly string[],
  depth: number,
  idsIn: (file: string) => string[],
  roots: Set<string>,
): Set<string> {
  const byChild = Map.groupBy(files, (file) => {
    const steps = file.split("/");
    return steps.length > depth + 1 ? steps.slice(0, depth + 1).join("/") : undefined;
  });
  const parts = [...byChild].map(([dir, inside]) => ({
    dir,
    ids: dir === undefined
      ? new Set(inside.filter((file) => !roots.has(file)).flatMap(idsIn))
      : splitAtRepeats(inside, depth + 1, idsIn, roots),
  })).filter(({ dir }) => dir === undefined || !roots.has(dir));

  const holders = Map.groupBy(parts.flatMap(({ ids }) => [...ids]), (id) => id);
  return new Set(parts.flatMap(({ dir, ids }) => {
    const isRepeated = ids.values().some((id) => holders.get(id)?.length !== 1);
    if (dir === undefined || !isRepeated) return [...ids];
    roots.add(dir);
    return [];
  }));
}
