// All that a diff has found, as each of its reports prints it.
import type { Result } from "../engine/mod.ts";
import type { Comparison } from "./diff.ts";

/** A source that could be rendered in both versions, or whose files have not changed. */
export interface Environment extends Comparison {
  /** As the user would name the new version, or the old if there is no other. */
  readonly path: string;
  /** What it holds that a controller turns into other objects, such as `HelmReleases`. */
  readonly unexpanded: readonly string[];
}

/** A source whose files have changed, and that could not be compared. */
export interface Failure {
  readonly path: string;
  /** The versions that do not build. */
  readonly side: "old" | "new" | "both";
  /** Those of the new version, if it has any. */
  readonly errors: readonly Result[];
}

export interface Review {
  readonly environments: readonly Environment[];
  readonly failures: readonly Failure[];
  /** The changed files that could hold or feed a manifest, and that no source has read. */
  readonly unread: readonly string[];
  /** Messages about the new version. The old one can no longer be changed. */
  readonly results: readonly Result[];
}

export function mergeReviews(reviews: readonly Review[]): Review {
  return {
    environments: reviews.flatMap(({ environments }) => environments),
    failures: reviews.flatMap(({ failures }) => failures),
    unread: reviews.flatMap(({ unread }) => unread),
    results: reviews.flatMap(({ results }) => results),
  };
}

export function hasChanges({ changes }: Environment): boolean {
  return changes.length > 0;
}

/** What was changed and could not be compared counts too. */
export function hasDifferences({ environments, failures, unread }: Review): boolean {
  return environments.some(hasChanges) || failures.length + unread.length > 0;
}
