// What the hosts need of a tree of files. It need not be on disk: a Git revision can be one.
import { errorMessage, InputError } from "../data/mod.ts";

/** Each method throws if the path leads nowhere, and throws an InputError if it cannot tell. */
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

export function exists(fs: FileSystem, path: string): boolean {
  try {
    fs.stat(path);
    return true;
  } catch (error) {
    if (error instanceof InputError) throw error;
    return false;
  }
}

/** The system's reason, without the call and the path that Deno adds to it. */
export function describeFileError(error: unknown): string {
  return errorMessage(error).replace(/ \(os error \d+\).*/s, "");
}
