// Git repositories.
import { ancestorDirs } from "../data/mod.ts";
import { DISK, exists } from "./files.ts";

/** The root of the work tree that holds a real path, if one does. It needs no `git`. */
export function findRepository(path: string): string | undefined {
  return ancestorDirs(path).find((dir) => exists(DISK, `${dir}/.git`));
}
