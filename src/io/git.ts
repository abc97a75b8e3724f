// Reads a repository's objects with `git`. Nothing is checked out or fetched, so no hook or filter
// runs, and nothing is written.
import {
  findAncestor,
  InputError,
  isWithin,
  joinPaths,
  parentDir,
  resolvePath,
} from "../data/mod.ts";
import { hideInFailure } from "../secrets/mod.ts";
import { DISK, exists, type FileSystem } from "./files.ts";
import { runTool } from "./tools.ts";

/** The root of the work tree that holds a real path, if one does. It needs no `git`. */
export function findRepository(path: string): string | undefined {
  return findAncestor(path, (dir) => exists(DISK, `${dir}/.git`));
}

/**
 * Returns the repository whose history has a work tree: its own, or for a submodule the one that it
 * is part of, as far out as that of the working directory.
 */
export function openRepository(root: string): Repository {
  const current = findRepository(DISK.realPath("."));
  if (root === current) return new Repository(root);
  const outer = current && isWithin(root, current) ? findSuperproject(root) : undefined;
  return outer ? openRepository(outer) : new Repository(root, `${root}/.git`);
}

export type PathTest = (fs: FileSystem, real: string) => boolean;

/**
 * Returns a test of whether a real path is no part of a repository: Git ignores it, or it is another
 * clone. It does not hold of what is inside such a directory.
 */
export function unversionedTest(repository: Repository): PathTest {
  const ignored = new Set(repository.listIgnored());
  return (fs, real) => ignored.has(real) || (exists(fs, `${real}/.git`) && !findSuperproject(real));
}

/** Returns the root of the repository of which a work tree is a submodule, if it is one. */
function findSuperproject(root: string): string | undefined {
  const outer = findRepository(parentDir(root));
  const id = outer && new Repository(outer, `${outer}/.git`).staged(root.slice(outer.length + 1));
  return id ? outer : undefined;
}

/** One entry of a commit's tree. A submodule's `id` is a commit of another repository. */
export interface TreeEntry {
  /** From the root of the repository. */
  readonly path: string;
  readonly type: "file" | "link" | "directory" | "submodule";
  readonly id: string;
  readonly size: number;
}

const TYPES: Readonly<Record<string, TreeEntry["type"]>> = {
  "040000": "directory",
  "120000": "link",
  "160000": "submodule",
};

/** A partial clone would fetch what it lacks. An older Git knows only the second variable. */
const OFFLINE = { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "none" };

/** Each method throws an InputError if Git fails. */
export class Repository {
  /**
   * `root` is the real path of the work tree. Give `gitDir` for any repository but that of the
   * working directory, as in a hook GIT_DIR is set to that one.
   */
  constructor(readonly root: string, private readonly gitDir?: string) {}

  /** The id of the commit that a branch, tag or other revision names. */
  resolve(ref: string): string {
    if (ref.startsWith("-")) throw new InputError(`"${ref}" is no revision: it starts with a dash`);
    // In `:/text`, a suffix would be taken for part of the text.
    const object = ref.startsWith(":/") ? this.#lookUp(ref) : ref;
    const id = object && this.#lookUp(`${object}^{commit}`);
    if (id) return id;
    const isShallow = this.#text("rev-parse", "--is-shallow-repository") === "true";
    const cure = isShallow ? "; this clone is shallow, so fetch that commit first" : "";
    throw new InputError(`there is no commit "${ref}" in ${this.root}${cure}`);
  }

  /** The id that the index has for a path. */
  staged(path: string): string | undefined {
    return this.#lookUp(`:0:${path}`);
  }

  /** All that a commit holds, with each directory before what is in it. */
  listTree(commit: string): TreeEntry[] {
    const listing = this.#text("ls-tree", "-r", "-t", "-z", "--long", "--full-tree", commit);
    return [...listing.matchAll(/(\d+) \w+ (\w+) +(\S+)\t([^\0]+)/g)].map((
      [, mode = "", id = "", size, path = ""],
    ) => ({ path, type: TYPES[mode] ?? "file", id, size: Number(size) || 0 }));
  }

  /** The contents of files and links, by id. */
  readBlobs(entries: readonly TreeEntry[]): Map<string, Uint8Array> {
    const sizes = new Map(entries.map(({ id, size }) => [id, size]));
    const bytes = this.#output("show", "--no-textconv", ...sizes.keys(), "--");
    let end = 0;
    const blobs = new Map([...sizes].map(([id, size]) => [id, bytes.subarray(end, end += size)]));
    if (end !== bytes.length) throw new InputError("git show gave other bytes than are stored");
    return blobs;
  }

  /** Where Git keeps the history of a commit's submodule, also once that is removed or moved. */
  findSubmoduleHistory(commit: string, path: string): string | undefined {
    const { stdout } = this.#run(["config", "-z", "--list", "--blob", `${commit}:.gitmodules`]);
    const [, name] = new TextDecoder().decode(stdout).split("\0")
      .map((entry) => /^submodule\.(.+)\.path\n(.*)$/s.exec(entry))
      .find((match) => match?.[2] === path) ?? [];
    if (name === undefined || name.split("/").includes("..")) return undefined;
    const dir = resolvePath(this.root, this.#text("rev-parse", "--git-path", `modules/${name}`));
    return exists(DISK, dir) ? dir : undefined;
  }

  /** The real paths of the untracked files that Git ignores. A directory stands for all in it. */
  listIgnored(): string[] {
    const listing = this.#list("--others", "--ignored", "--exclude-standard", "--directory");
    return listing.map((path) => joinPaths(this.root, path));
  }

  /** The real paths of the files that a sparse checkout leaves off the disk. */
  listSkipped(): string[] {
    if (this.#setting("core.sparseCheckout") !== "true") return [];
    return this.#list("-t").filter((line) => line.startsWith("S "))
      .map((line) => joinPaths(this.root, line.slice(2)));
  }

  /** The real paths of the files that have CRLF on disk, and that a commit would store with LF. */
  listConverted(): string[] {
    const isAutomatic = ["true", "input"].includes(this.#setting("core.autocrlf"));
    return this.#list("--eol", "--cached", "--others", "--exclude-standard").flatMap((line) => {
      const [, attribute = "", path] =
        /^i\/(?:lf|none)? +w\/(?:crlf|mixed) +attr\/([^\t]*?) *\t(.*)$/s.exec(line) ?? [];
      const isText = attribute === "" ? isAutomatic : attribute !== "-text";
      return path !== undefined && isText ? joinPaths(this.root, path) : [];
    });
  }

  #list(...flags: string[]): string[] {
    return this.#text("ls-files", "-z", ...flags).split("\0").filter(Boolean);
  }

  #setting(key: string): string {
    return this.#text("config", "--type=bool-or-str", "--default=false", key);
  }

  #lookUp(name: string): string | undefined {
    const { success, stdout } = this.#run(["rev-parse", "--verify", "--quiet", name]);
    const id = new TextDecoder().decode(stdout).trim();
    // What starts with a caret is an exclusion, and comes back as one.
    return success && /^\w+$/.test(id) ? id : undefined;
  }

  #text(...args: string[]): string {
    return new TextDecoder().decode(this.#output(...args)).trimEnd();
  }

  #output(...args: string[]): Uint8Array {
    const { success, stdout, stderr } = this.#run(args);
    if (success) return stdout;
    const said = hideInFailure(new TextDecoder().decode(stderr), []).trim().replace(/\s+/g, " ");
    const cure = /promisor|lazy fetch/.test(said)
      ? "; precast fetches nothing, so clone without --filter"
      : "";
    throw new InputError(`git ${args[0]} failed: ${said}${cure}`);
  }

  #run(args: readonly string[]): Deno.CommandOutput {
    // The work tree of a submodule that was removed is gone.
    const place = this.gitDir
      ? [
        "-C",
        exists(DISK, this.root) ? this.root : "/",
        `--git-dir=${this.gitDir}`,
        "--work-tree=.",
      ]
      : ["-C", this.root];
    const output = runTool("git", [...place, "-c", "core.fsmonitor=false", ...args], OFFLINE);
    if (!output) throw new InputError('reading a revision needs "git", which is not on the PATH');
    return output;
  }
}
