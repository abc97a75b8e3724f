// The copy of the repository that Argo CD has made. Nothing outside it is read through here.
import { InputError } from "../../data/error.ts";
import { LIMITS } from "../../data/limits.ts";
import { directoryOf, joinPaths } from "../../krm/files.ts";
import { decodeText } from "../decode.ts";
import { TOO_MUCH_INPUT } from "../stdio.ts";
import { isWithin } from "../walk.ts";

/** What a path leads to. Its `path` starts at the checkout's root, and has no link in it. */
export interface Entry {
  readonly type: "file" | "directory" | "absent" | "outside";
  readonly path: string;
}

/** All paths start at the root of the checkout. */
export class Checkout {
  readonly #root: string;
  /** The Application's directory. */
  readonly appDir: string;

  /**
   * Argo CD does not say where the root is, only where `cwd` is in the repository. It may have sent
   * just a part of that, so the root is as far up as the two paths agree.
   */
  constructor(cwd: string, sourcePath: string) {
    const real = Deno.realPathSync(cwd);
    let root = real;
    for (const step of joinPaths(sourcePath).split("/").reverse()) {
      if (!root.endsWith(`/${step}`)) break;
      root = directoryOf(root);
    }
    this.#root = root;
    this.appDir = this.#fromRoot(real);
  }

  /** Resolves `..` before links, as kustomize does. */
  find(dir: string, name: string): Entry {
    const path = joinPaths(dir, name);
    if (name.startsWith("/") || `${path}/`.startsWith("../")) return { type: "outside", path };
    try {
      const real = Deno.realPathSync(this.absolute(path));
      if (!isWithin(real, this.#root)) return { type: "outside", path };
      const { isFile, isDirectory } = Deno.statSync(real);
      const type = isDirectory ? "directory" : isFile ? "file" : "absent";
      return { type, path: this.#fromRoot(real) };
    } catch {
      return { type: "absent", path };
    }
  }

  /** The names in a directory that `find` has given, sorted. */
  list(dir: string): string[] {
    return [...Deno.readDirSync(this.absolute(dir))].map(({ name }) => name).sort();
  }

  /** The text of a file that `find` has given. Throws an InputError if it is not text. */
  read(file: string): string {
    const path = this.absolute(file);
    if (Deno.statSync(path).size > LIMITS.inputBytes) throw new InputError(TOO_MUCH_INPUT);
    return decodeText(Deno.readFileSync(path));
  }

  absolute(path: string): string {
    return `${this.#root}/${path}`;
  }

  #fromRoot(real: string): string {
    return joinPaths(".", real.slice(this.#root.length));
  }
}
