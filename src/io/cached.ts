// Asks a tree of files each question once. Overlays share their bases, and any text in a
// kustomization may be a path, so a large repository would otherwise spend its time on those.
import { isWithin, joinPaths, memoized } from "../data/mod.ts";
import type { FileSystem } from "./files.ts";

/** Larger files are seldom read twice, and would add up. */
const MOST_KEPT_BYTES = 1 << 16;

/** Returns a view of `fs` for a command during which nothing under the real path `root` changes. */
export function cachedFiles(fs: FileSystem, root: string): FileSystem {
  const readDir = memoized((real: string) => [...fs.readDir(real)]);
  const stat = memoized((real: string) => fs.stat(real));
  const contents = new Map<string, Uint8Array>();
  // Where names ignore case, or have several spellings, only the system can tell what is absent.
  const fold = (name: string) => name.normalize().toLowerCase();
  const namesIn = memoized((real: string) => Map.groupBy(readDir(real), ({ name }) => fold(name)));
  const absent = new Error("No such file or directory");

  const realPath = memoized((path: string): string => {
    const slash = path.lastIndexOf("/");
    const name = path.slice(slash + 1);
    const dir = slash > 0 && !/^\.{0,2}$/.test(name) ? realPath(path.slice(0, slash)) : undefined;
    if (dir === undefined || !isWithin(dir, root)) return fs.realPath(path);
    const [entry, other] = namesIn(dir).get(fold(name)) ?? [];
    if (!entry) throw absent;
    const isPlain = entry.name === name && !entry.isSymlink && !other;
    return isPlain ? joinPaths(dir, name) : fs.realPath(path);
  });

  return {
    realPath,
    stat: (path) => stat(realPath(path)),
    readDir: (path) => readDir(realPath(path)),
    readFile(path): Uint8Array {
      const real = realPath(path);
      const bytes = contents.get(real) ?? fs.readFile(real);
      if (bytes.length <= MOST_KEPT_BYTES) contents.set(real, bytes);
      return bytes;
    },
  };
}
