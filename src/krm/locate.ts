// Works out from a host's annotations which file and package each item is in.
import { ancestorsOf, directoryOf, joinPaths } from "./files.ts";
import { packagePathOf, pathOf } from "./host.ts";
import type { Item } from "./item.ts";
import { isKptfile } from "./kptfile.ts";

/** Gives each item its file from the top of the package being rendered, so no message has a home directory. */
export function locator(items: readonly Item[], config: Item | undefined): (item: Item) => Item {
  const paths = [...items, config].map((item) => item && packagePathOf(item.host));
  const absolute = new Set(paths.filter((path) => path !== undefined));
  const [first] = absolute;
  const top = first &&
    ancestorsOf(first).find((dir) =>
      [...absolute].every((path) => ancestorsOf(path).includes(dir))
    );
  // `kpt fn eval` gives no package paths, but it does send the Kptfiles.
  const packages = new Set(
    items.filter(isKptfile).map(({ host }) => directoryOf(pathOf(host) ?? "")),
  );

  return (item) => {
    const path = pathOf(item.host);
    if (path === undefined) return item;
    const packagePath = packagePathOf(item.host);
    if (top === undefined || packagePath === undefined) {
      const nearest = packages.size > 1
        ? ancestorsOf(directoryOf(path)).find((dir) => packages.has(dir))
        : ".";
      return { ...item, file: path, packageDir: nearest ?? "." };
    }
    if (packagePath === top) return { ...item, file: path, packageDir: "." };
    const packageDir = joinPaths(".", packagePath.slice(top.length));
    return { ...item, file: joinPaths(packageDir, path), packageDir };
  };
}
