// A repository, and the directory in it that is being rendered. Nothing outside it can be read.
import {
  InputError,
  isWithin,
  joinPaths,
  LIMITS,
  relativePath,
  TOO_MUCH_INPUT,
} from "../data/mod.ts";
import { decodeText, type FileSystem, findRepository } from "../io/mod.ts";

/** What a path leads to. Its `path` starts at the checkout's root, and has no link in it. */
export interface CheckoutEntry {
  readonly type: "file" | "directory" | "absent" | "outside";
  readonly path: string;
}

/** For a directory that the user has named. Outside a Git repository, nothing marks a boundary. */
export function checkoutAround(fs: FileSystem, dir: string): Checkout {
  const real = fs.realPath(dir);
  return new Checkout(fs, findRepository(real) ?? "/", real);
}

/** All paths start at the root of the checkout. */
export class Checkout {
  /** The directory being rendered. */
  readonly appDir: string;

  /** `root` and `dir` are real paths of `fs`, and the one holds the other. */
  constructor(private readonly fs: FileSystem, readonly root: string, dir: string) {
    this.appDir = relativePath(root, dir);
  }

  /** Resolves `..` before links, as kustomize does. */
  find(dir: string, name: string): CheckoutEntry {
    const path = dir === "." ? joinPaths(name) : joinPaths(dir, name);
    if (name.startsWith("/") || `${path}/`.startsWith("../")) return { type: "outside", path };
    try {
      const real = this.fs.realPath(this.#absolute(path));
      if (!isWithin(real, this.root)) return { type: "outside", path };
      const { isFile, isDirectory } = this.fs.stat(real);
      const type = isDirectory ? "directory" : isFile ? "file" : "absent";
      return { type, path: relativePath(this.root, real) };
    } catch (error) {
      if (error instanceof InputError) throw error;
      return { type: "absent", path };
    }
  }

  /** The names in a directory that `find` has given, sorted. */
  list(dir: string): string[] {
    return [...this.fs.readDir(this.#absolute(dir))].map(({ name }) => name).sort();
  }

  /** The text of a file that `find` has given. Throws an InputError if it is not text. */
  read(file: string): string {
    return decodeText(this.readBytes(file));
  }

  /** Throws an InputError if the file is past the limit on input. */
  readBytes(file: string): Uint8Array {
    const path = this.#absolute(file);
    if (this.fs.stat(path).size > LIMITS.inputBytes) throw new InputError(TOO_MUCH_INPUT);
    return this.fs.readFile(path);
  }

  #absolute(path: string): string {
    return joinPaths(this.root, path);
  }
}
