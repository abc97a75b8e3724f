// Finds the sources of two versions, and tells which is which and whose files have changed.
import { Buffer } from "node:buffer";
import {
  equal,
  isWithin,
  joinPaths,
  memoized,
  parentDir,
  relativePath,
  type Value,
} from "../../data/mod.ts";
import type { Result } from "../../engine/mod.ts";
import { exists, type FileSystem } from "../../io/mod.ts";
import {
  findSources,
  type RenderOptions,
  rootOf,
  type Source,
  Survey,
  type SurveyOptions,
} from "../../sources/mod.ts";
import { findChangedLinks, findUnread } from "./unread.ts";

/** One version of what is compared. */
export interface Side extends SurveyOptions {
  readonly fs: FileSystem;
  /** One directory, or files that are rendered together. None if this version lacks them. */
  readonly paths: readonly string[];
  readonly options: RenderOptions;
}

/** A source in both versions. One of them may lack it. */
export interface Match {
  readonly before: Source | undefined;
  readonly after: Source | undefined;
  /** Whether it has to be rendered to tell what has changed. */
  readonly mayDiffer: boolean;
}

export interface Matches {
  readonly matches: readonly Match[];
  /** The changed files that could hold or feed a manifest, and that no source reads. */
  readonly unread: readonly string[];
  readonly results: readonly Result[];
  /** The new version's files, with those that have been read kept at hand. */
  readonly fs: FileSystem;
}

export function matchSources(old: Side, current: Side): Matches {
  const isTree = ({ fs, paths }: Side) =>
    paths.every((path) => path !== "-" && exists(fs, path) && fs.stat(path).isDirectory);
  if (isTree(old) && isTree(current)) return matchTrees(old, current);

  const [befores = [], afters = []] = [old, current].map(({ fs, paths, prefersKustomize }) =>
    paths.length > 0 ? findSources(fs, paths, prefersKustomize) : []
  );
  const matches = Array.from(
    { length: Math.max(befores.length, afters.length) },
    (_, i) => ({ before: befores[i], after: afters[i], mayDiffer: true }),
  );
  return { matches, unread: [], results: [], fs: current.fs };
}

function matchTrees(old: Side, current: Side): Matches {
  const survey = (side: Side) =>
    new Survey(side.fs, side.paths[0], { ...side, chart: side.options.chart });
  const [before, after] = [survey(old), survey(current)];
  const isSameFile = fileComparer(before, after);
  const hasSameConfig = equal(configOf(old), configOf(current));
  const [olds, news] = [new Set(before.manifests), new Set(after.manifests)];
  const changed = [...olds.union(news)].filter((place) => !isSameFile(place));
  // One that is past recognition in the other version must not fail those around it.
  const damaged = new Set(changed).intersection(new Set([...before.inputs, ...after.inputs]));
  const touched = hasSameConfig ? [...changed, ...olds.symmetricDifference(news)] : undefined;
  const roots = before.findRoots(touched).union(after.findRoots(touched)).union(damaged);
  const befores = before.sources(roots, strays(after, before, roots), displaced(before, after));
  const afters = after.sources(roots, strays(before, after, roots), displaced(after, before));

  const links = findChangedLinks(before, after);
  const isUnchanged = (place: string, { before: was, after: is }: Omit<Match, "mayDiffer">) => {
    const files = filesOf(after, is);
    const hasChangedLink = is?.type !== "files" &&
      links.some((link) => place === "." || isWithin(link, place));
    return hasSameConfig && was?.type === is?.type && files.length > 0 && !hasChangedLink &&
      equal(filesOf(before, was), files) && files.every(isSameFile);
  };
  const matches = [...new Set([...afters.keys(), ...befores.keys()])].sort().map((place) => {
    // A kustomization that another builds on in only one version has not been added or removed.
    const match = {
      before: befores.get(place) ?? before.parts.get(place),
      after: afters.get(place) ?? after.parts.get(place),
    };
    return { ...match, mayDiffer: !isUnchanged(place, match) };
  });
  const isOneDisk = old.fs === current.fs;
  return { matches, ...findUnread(before, after, { isSameFile, isOneDisk }), fs: after.fs };
}

function configOf({ options: { config } }: Side): Value {
  return config?.items.map(({ object }) => object) ?? null;
}

/**
 * Returns the plain manifests of `survey` that `other` has too, but not as such. To list a file in a
 * kustomization is not to remove it from the plain ones, unless that is built in their place.
 */
function strays(survey: Survey, other: Survey, roots: ReadonlySet<string>): string[] {
  return survey.manifests.filter((place) => {
    const root = rootOf(place, roots);
    return other.has(place) && !other.hasTool(root);
  });
}

/**
 * Returns the plain manifests of `survey` whose directory a tool builds in `other`. They are what
 * that build replaces, so any that it leaves out is removed.
 */
function displaced(survey: Survey, other: Survey): string[] {
  return survey.manifests.filter((place) =>
    other.hasTool(parentDir(place)) && !survey.hasTool(parentDir(place))
  );
}

function filesOf(survey: Survey, source: Source | undefined): string[] {
  return source?.files().map((file) => relativePath(survey.realTop, file)) ?? [];
}

/** Returns a test of whether both versions have the same bytes at a place. */
function fileComparer(before: Survey, after: Survey): (place: string) => boolean {
  return memoized((place: string) => {
    const [old, current] = [before, after].map(({ fs, realTop }) => {
      const path = joinPaths(realTop, place);
      return exists(fs, path) && fs.stat(path).isFile ? fs.readFile(path) : undefined;
    });
    return old !== undefined && current !== undefined && Buffer.compare(old, current) === 0;
  });
}
