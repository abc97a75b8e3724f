// The disk as it would be with another commit checked out.
import { findAncestor, InputError, isWithin, joinPaths, parentDir } from "../data/mod.ts";
import { DISK, exists, type FileSystem } from "./files.ts";
import { Repository, type TreeEntry } from "./git.ts";

/** A tree's entry, with the repository that has its content and its place in that one's listing. */
interface Stored extends TreeEntry {
  readonly repository: Repository;
  readonly commit: string;
  readonly listing: readonly TreeEntry[];
  readonly position: number;
}

const READ_AHEAD = { entries: 500, smallBytes: 1 << 16, largeFiles: 16, largeBytes: 1 << 21 };

/** As in Linux. */
const MOST_LINKS = 40;

/** Paths inside the repository lead into the commit, and all others to the disk. */
export class Revision implements FileSystem {
  /** These three are by real path. */
  readonly #entries = new Map<string, Stored>();
  readonly #children = new Map<string, Deno.DirEntry[]>();
  readonly #unopened = new Map<string, Stored>();
  readonly #blobs = new Map<string, Uint8Array>();
  readonly #workingDir = DISK.realPath(".");
  readonly root: string;

  /** Throws an InputError if the repository has no such commit. */
  constructor(repository: Repository, ref: string) {
    this.root = repository.root;
    this.#mount(repository, ref);
  }

  stat(path: string): ReturnType<FileSystem["stat"]> {
    const real = this.realPath(path);
    const entry = this.#entries.get(real);
    if (!entry) return DISK.stat(real);
    const isFile = entry.type === "file";
    return { isFile, isDirectory: !isFile, size: entry.size };
  }

  readDir(path: string): Iterable<Deno.DirEntry> {
    const real = this.realPath(path);
    if (!isWithin(real, this.root)) return DISK.readDir(real);
    this.#openSubmodule(real);
    return this.#children.get(real) ?? [];
  }

  readFile(path: string): Uint8Array {
    const real = this.realPath(path);
    const entry = this.#entries.get(real);
    if (!entry) return DISK.readFile(real);
    if (entry.type !== "file") throw new Error("Is a directory");
    return this.#content(entry);
  }

  realPath(path: string): string {
    if ((this.#entries.get(path)?.type ?? "link") !== "link") return path;
    let real = path.startsWith("/") ? "/" : this.#workingDir;
    const steps = path.split("/");
    let links = 0;
    for (let step = steps.shift(); step !== undefined; step = steps.shift()) {
      const next = step === ".." ? parentDir(real) : joinPaths(real, step);
      if (step === "" || step === "." || step === "..") {
        real = next;
      } else if (!isWithin(real, this.root)) {
        real = DISK.realPath(next);
      } else {
        const entry = this.#find(next);
        if (entry.type !== "link") {
          real = next;
          continue;
        }
        if (++links > MOST_LINKS) throw new Error("Too many levels of symbolic links");
        const target = new TextDecoder().decode(this.#content(entry));
        steps.unshift(...target.split("/"));
        if (target.startsWith("/")) real = "/";
      }
    }
    // The commit may lack the working directory.
    if (real !== this.root && isWithin(real, this.root)) this.#find(real);
    return real;
  }

  #find(real: string): Stored {
    const closed = findAncestor(parentDir(real), (dir) => this.#unopened.has(dir));
    if (closed) {
      this.#openSubmodule(closed);
      return this.#find(real);
    }
    const entry = this.#entries.get(real);
    if (!entry) throw new Error("No such file or directory");
    return entry;
  }

  #mount(repository: Repository, ref: string): void {
    const commit = repository.resolve(ref);
    const listing = repository.listTree(commit);
    for (const [position, entry] of listing.entries()) {
      const { path, type } = entry;
      // Git refuses to check out such a path.
      if (/(^|\/)(\.|\.\.|\.git)(\/|$)/.test(path)) continue;
      const real = joinPaths(repository.root, path);
      const stored = { ...entry, repository, commit, listing, position };
      this.#entries.set(real, stored);
      if (type === "submodule") this.#unopened.set(real, stored);
      this.#children.getOrInsert(parentDir(real), []).push({
        name: path.slice(path.lastIndexOf("/") + 1),
        isFile: type === "file",
        isSymlink: type === "link",
        isDirectory: type === "directory" || type === "submodule",
      });
    }
  }

  /** One that is not checked out is empty, as it is on disk, unless that would hide a change. */
  #openSubmodule(real: string): void {
    const submodule = this.#unopened.get(real);
    if (!submodule) return;
    const { repository, commit, path, id } = submodule;
    const staged = repository.staged(path);
    const gitDir = exists(DISK, `${real}/.git`)
      ? `${real}/.git`
      : staged === undefined && repository.findSubmoduleHistory(commit, path);
    if (gitDir) this.#mount(new Repository(real, gitDir), id);
    else if (staged !== id) {
      throw new InputError(`the submodule ${path} has changed, and is not checked out`);
    }
    this.#unopened.delete(real);
  }

  #content(entry: Stored): Uint8Array {
    return this.#blobs.getOrInsertComputed(entry.id, () => {
      const unread = neighbours(entry).filter(({ id }) => !this.#blobs.has(id));
      const blobs = entry.repository.readBlobs([entry, ...unread]);
      for (const [id, bytes] of blobs) this.#blobs.set(id, bytes);
      return blobs.get(entry.id) ?? new Uint8Array();
    });
  }
}

/** Starting git costs more than reading a file, so the like of it nearby in the tree come along. */
function neighbours({ listing, position, size, path }: Stored): TreeEntry[] {
  const { entries, smallBytes, largeFiles, largeBytes } = READ_AHEAD;
  if (size > smallBytes) {
    const extension = path.slice(path.lastIndexOf("."));
    return listing.slice(position, position + entries)
      .filter((next) =>
        next.size > smallBytes && next.size <= largeBytes && next.path.endsWith(extension)
      )
      .slice(0, largeFiles);
  }
  const start = position - position % entries;
  return listing.slice(start, start + entries)
    .filter(({ type, size }) => (type === "file" || type === "link") && size <= smallBytes);
}
