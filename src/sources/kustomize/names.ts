// Tells which texts of a kustomization are the names of files.
import { joinPaths, listStrings, type Value } from "../../data/mod.ts";
import type { Checkout } from "../checkout.ts";

/** The keys that hold the user's own data, in which kustomize takes no text for a path. */
export const DATA_KEYS = /labels|annotations|literals|pairs|valuesinline/i;

/** Both paths start at the root of the checkout. */
export interface NamedFile {
  /** Where kustomize will look for it. */
  readonly path: string;
  /** Where it is, once links are followed. */
  readonly target: string;
}

/**
 * Any other text in `value` that leads from `dir` to a file counts, so that no field of kustomize's
 * can be forgotten.
 */
export function findFilesNamedIn(checkout: Checkout, dir: string, value: Value): NamedFile[] {
  // A generator names a file as `key=path`.
  const names = listStrings(value, DATA_KEYS).flatMap((
    text,
  ) => [text, text.slice(text.indexOf("=") + 1)]);
  return [...new Set(names)].flatMap((name) => {
    const { type, path: target } = checkout.find(dir, name);
    // Git keeps credentials there.
    const isUsable = type === "file" && !target.split("/").includes(".git");
    return isUsable ? { path: joinPaths(dir, name), target } : [];
  });
}
