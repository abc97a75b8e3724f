// Reads a repository's objects with `git`. Nothing is checked out or fetched, so no hook or filter
// runs, and nothing is written.
import { findAncestor, InputError } from "../data/mod.ts";
import { DISK, exists } from "./files.ts";
import { runTool } from "./tools.ts";

/** The root of the work tree that holds a real path, if one does. It needs no `git`. */
export function findRepository(path: string): string | undefined {
  return findAncestor(path, (dir) => exists(DISK, `${dir}/.git`));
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
  /** `root` is the real path of the work tree. */
  constructor(readonly root: string, private readonly isSubmodule = false) {}

  /** The id of the commit that a branch, tag or other revision names. */
  resolve(ref: string): string {
    if (ref.startsWith("-")) throw new InputError(`"${ref}" is no revision: it starts with a dash`);
    const isShallow = this.#text("rev-parse", "--is-shallow-repository") === "true";
    const id = this.#lookUp(`${ref}^{commit}`);
    if (id) return id;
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
    const said = new TextDecoder().decode(stderr).trim().replace(/\s+/g, " ");
    const cure = /promisor|lazy fetch/.test(said)
      ? "; precast fetches nothing, so clone without --filter"
      : "";
    throw new InputError(`git ${args[0]} failed: ${said}${cure}`);
  }

  #run(args: readonly string[]): Deno.CommandOutput {
    // In a hook, GIT_DIR is set to the outer repository.
    const place = ["-C", this.root, ...this.isSubmodule ? ["--git-dir=.git"] : []];
    const output = runTool("git", [...place, "-c", "core.fsmonitor=false", ...args], OFFLINE);
    if (!output) throw new InputError('reading a revision needs "git", which is not on the PATH');
    return output;
  }
}
