// The files on disk as a commit of them would have them, so that a clean checkout equals its commit.
import { isWithin, joinPaths, memoized, parentDir } from "../data/mod.ts";
import { DISK, exists, type FileSystem } from "./files.ts";
import { findRepository, Repository } from "./git.ts";
import { Revision } from "./revision.ts";

const [CR, LF] = [0x0d, 0x0a];

/** It has the files that a sparse checkout leaves out, and the line ends that Git would store. */
export class WorkTree implements FileSystem {
  /** The real paths of what is left out, and of the directories that lead to it. */
  readonly #skipped = new Set<string>();
  readonly #head: FileSystem;
  /** By the root of a repository. To list them, Git reads every file, so it waits for the first CR. */
  readonly #convertedIn = memoized((root: string) =>
    new Set(new Repository(root, `${root}/.git`).listConverted())
  );

  constructor(private readonly repository: Repository) {
    for (const file of repository.listSkipped()) {
      for (let path = file; !this.#skipped.has(path); path = parentDir(path)) {
        this.#skipped.add(path);
      }
    }
    this.#head = this.#skipped.size > 0 ? new Revision(repository, "HEAD") : DISK;
  }

  stat(path: string): ReturnType<FileSystem["stat"]> {
    return this.#holder(path).stat(path);
  }

  realPath(path: string): string {
    return this.#holder(path).realPath(path);
  }

  readDir(path: string): Iterable<Deno.DirEntry> {
    const present = [...this.#holder(path).readDir(path)];
    if (this.#skipped.size === 0) return present;
    const real = this.realPath(path);
    if (!this.#skipped.has(real)) return present;
    const names = new Set(present.map(({ name }) => name));
    const absent = [...this.#head.readDir(real)]
      .filter(({ name }) => !names.has(name) && this.#skipped.has(joinPaths(real, name)));
    return [...present, ...absent];
  }

  readFile(path: string): Uint8Array {
    const bytes = this.#holder(path).readFile(path);
    const isLineEnd = (byte: number, i: number) => byte === CR && bytes[i + 1] === LF;
    return bytes.includes(CR) && this.#isConverted(path)
      ? bytes.filter((byte, i) => !isLineEnd(byte, i))
      : bytes;
  }

  #isConverted(path: string): boolean {
    const real = this.realPath(path);
    const root = isWithin(real, this.repository.root) ? findRepository(parentDir(real)) : undefined;
    return root !== undefined && this.#convertedIn(root).has(real);
  }

  #holder(path: string): FileSystem {
    const isSkipped = this.#skipped.size > 0 && !exists(DISK, path) && exists(this.#head, path) &&
      this.#skipped.has(this.#head.realPath(path));
    return isSkipped ? this.#head : DISK;
  }
}
