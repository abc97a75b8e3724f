// Which file and package each item of a ResourceList is in, and which each new one goes to.
import { findAncestor, isWithin, joinPaths, memoized } from "../../data/mod.ts";
import { firstSource, generatedBy, type Item, outputFile } from "../../engine/mod.ts";
import { isKptfile, packageFinder } from "../../sources/kpt/mod.ts";
import { getFileIndex, getFilePath, getPackagePath, placeAt } from "./annotations.ts";

/** Sets on each item its file from the top of the package being rendered, so no message has a home directory. */
export function locator(items: readonly Item[], config: Item | undefined): (item: Item) => Item {
  const paths = [...items, config].map((item) => item && getPackagePath(item.host));
  const [first, ...others] = new Set(paths.filter((path) => path !== undefined));
  const top = first && findAncestor(first, (dir) => others.every((path) => isWithin(path, dir)));
  // `kpt fn eval` gives no package paths, but it does send the Kptfiles.
  const findPackage = packageFinder(
    items.filter(isKptfile).flatMap(({ host }) => getFilePath(host) ?? []),
  );
  const fromTop = memoized((path: string) => joinPaths(".", path.slice(top?.length)));

  return (item) => {
    const path = getFilePath(item.host);
    if (path === undefined) return item;
    const packagePath = getPackagePath(item.host);
    if (top === undefined || packagePath === undefined) {
      return { ...item, file: path, packageDir: findPackage(path) ?? "." };
    }
    if (packagePath === top) return { ...item, file: path, packageDir: "." };
    const packageDir = fromTop(packagePath);
    return { ...item, file: joinPaths(packageDir, path), packageDir };
  };
}

/** Tells a host that keeps files where each new item goes: after what stays in that file. */
export function withFiles(items: readonly Item[]): Item[] {
  const fileKey = (host: Item["host"], path = getFilePath(host)) =>
    `${getPackagePath(host)}/${path}`;
  const nextIndex = new Map<string, number>();
  for (const { host, file } of items) {
    if (!file?.endsWith(".precast.yaml") || getFilePath(host) === undefined) continue;
    nextIndex.set(
      fileKey(host),
      Math.max(nextIndex.get(fileKey(host)) ?? 0, getFileIndex(host) + 1 || 0),
    );
  }

  return items.map((item) => {
    const origin = firstSource(item);
    const sourcePath = origin === item ? undefined : getFilePath(origin.host);
    if (sourcePath === undefined) return item;
    // Whatever the source's own path says, the output stays inside the package.
    const inside = joinPaths(sourcePath).replace(/^(\.\.\/|\/)+/, "");
    const path = outputFile(inside, generatedBy(item.object) ?? "");
    const index = nextIndex.get(fileKey(origin.host, path)) ?? 0;
    nextIndex.set(fileKey(origin.host, path), index + 1);
    return { ...item, host: placeAt(path, index, origin.host) };
  });
}
