// Git repositories.
import { findAncestor } from "../data/mod.ts";
import { DISK, exists } from "./files.ts";

/** The root of the work tree that holds a real path, if one does. It needs no `git`. */
export function findRepository(path: string): string | undefined {
  return findAncestor(path, (dir) => exists(DISK, `${dir}/.git`));
}
