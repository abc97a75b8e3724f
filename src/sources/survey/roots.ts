// Divides plain manifests into those that are deployed together.
//
// They stay together as far as they can, since a workload and its ConfigMap may lie far apart. Two
// directories that have the same object are two environments.
import { findAncestor, parentDir } from "../../data/mod.ts";
import { hasErrors, type Outcome, PRECAST } from "../../engine/mod.ts";
import { isKind, objectId } from "../../kube/mod.ts";
import { isApplied } from "../manifests.ts";

/** Every path here starts at the directory that the user named. */
export interface Layout {
  readonly manifests: readonly string[];
  /** The directories with a kustomization or a chart. What those leave lying there stands alone. */
  readonly toolDirs: ReadonlySet<string>;
  readonly read: (file: string) => Outcome;
}

/** Returns the directories and files at which a source starts. Each manifest goes by the nearest. */
export function findRoots({ manifests, toolDirs, read }: Layout): Set<string> {
  const packages = new Set(manifests.filter((file) => /(^|\/)Kptfile$/.test(file)).map(parentDir));
  const loose = manifests.filter((file) => !findAncestor(file, (dir) => packages.has(dir)));

  const roots = new Set(["."]);
  for (const file of manifests) {
    const apart = findAncestor(
      file,
      (path) => toolDirs.has(parentDir(path)) || (path !== file && /(^|\/)\.[^/]+$/.test(path)),
    );
    roots.add(apart ?? ".");
  }

  // Settings cover all below them. In a directory of their own, they are for the one above.
  const governed = new Set<string>();
  for (
    const file of loose.filter((file) => read(file).items.some((item) => isKind(item, PRECAST)))
  ) {
    const hasObjects = (dir: string) =>
      manifests.some((other) => other.startsWith(`${dir}/`) && read(other).items.some(isApplied));
    governed.add(findAncestor(file, (path) => roots.has(path) || hasObjects(path)) ?? ".");
  }
  const isGoverned = (path: string) => findAncestor(path, (dir) => governed.has(dir)) !== undefined;
  for (const dir of packages) {
    const isInner = dir !== "." && findAncestor(parentDir(dir), (outer) => packages.has(outer));
    if (!isInner && !isGoverned(dir)) roots.add(dir);
  }

  const free = loose.filter((file) => !isGoverned(file));
  for (const file of free) if (hasErrors(read(file).results)) roots.add(file);
  const idsIn = (file: string) =>
    read(file).items.filter((item) => item.name !== "" && isApplied(item)).map((item) =>
      objectId(item)
    );
  splitAtRepeats(free, 0, idsIn, roots);
  return roots.union(governed);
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
