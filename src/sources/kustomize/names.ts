// Tells which texts of a kustomization are the names of files.
import { joinPaths, type Value } from "../../data/mod.ts";
import type { Checkout } from "../checkout.ts";

/** Both paths start at the root of the checkout. */
export interface NamedFile {
  /** Where kustomize will look for it. */
  readonly path: string;
  /** Where it is, once links are followed. */
  readonly target: string;
}

/**
 * Any text in `value` that leads from `dir` to a file counts. That needs no list of kustomize's
 * fields, and a file too many does no harm.
 */
export function findFilesNamedIn(checkout: Checkout, dir: string, value: Value): NamedFile[] {
  // A generator names a file as `key=path`.
  const names = listStrings(value).flatMap((text) => [text, text.slice(text.indexOf("=") + 1)]);
  return [...new Set(names)].flatMap((name) => {
    const { type, path: target } = checkout.find(dir, name);
    // Git keeps credentials there.
    const isUsable = type === "file" && !target.split("/").includes(".git");
    return isUsable ? { path: joinPaths(dir, name), target } : [];
  });
}

export function listStrings(value: Value | undefined): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null
    ? Object.values(value).flatMap(listStrings)
    : [];
}
