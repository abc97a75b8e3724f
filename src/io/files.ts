// What the hosts need of a tree of files. It need not be on disk: a Git revision can be one.
import { errorMessage } from "../data/mod.ts";

/** Each method throws if the path leads nowhere. */
export interface FileSystem {
  /** Follows links. */
  stat(path: string): { isFile: boolean; isDirectory: boolean; size: number };
  /** Does not follow links. */
  readDir(path: string): Iterable<Deno.DirEntry>;
  readFile(path: string): Uint8Array;
  /** The absolute path, with no link in it. */
  realPath(path: string): string;
}

export const DISK: FileSystem = {
  stat: Deno.statSync,
  readDir: Deno.readDirSync,
  readFile: Deno.readFileSync,
  realPath: Deno.realPathSync,
};

/** The system's reason, without the call and the path that Deno adds to it. */
export function describeFileError(error: unknown): string {
  return errorMessage(error).replace(/ \(os error \d+\).*/s, "");
}
