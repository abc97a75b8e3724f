import { joinPaths, outputFileOf } from "./files.ts";
import { indexOf, packagePathOf, pathOf, placeAt } from "./host.ts";
import type { Item } from "./item.ts";
import type { Ledger } from "./ledger.ts";
import { generatorOf } from "./marks.ts";

/** Tells a host that keeps files where each new item goes: after what stays in that file. */
export function withFiles(ledger: Ledger): Item[] {
  const { items } = ledger;
  const fileKey = (host: Item["host"], path = pathOf(host)) => `${packagePathOf(host)}/${path}`;
  const nextIndex = new Map<string, number>();
  for (const { host, file } of items) {
    if (!file?.endsWith(".precast.yaml") || pathOf(host) === undefined) continue;
    nextIndex.set(
      fileKey(host),
      Math.max(nextIndex.get(fileKey(host)) ?? 0, indexOf(host) + 1 || 0),
    );
  }

  return items.map((item) => {
    let origin = item;
    for (let source = ledger.sourceOf(item); source; source = ledger.sourceOf(source)) {
      origin = source;
    }
    const sourcePath = origin === item ? undefined : pathOf(origin.host);
    if (sourcePath === undefined) return item;
    // Whatever the source's own path says, the output stays inside the package.
    const inside = joinPaths(sourcePath).replace(/^(\.\.\/|\/)+/, "");
    const path = outputFileOf(inside, generatorOf(item.object) ?? "");
    const index = nextIndex.get(fileKey(origin.host, path)) ?? 0;
    nextIndex.set(fileKey(origin.host, path), index + 1);
    return { ...item, host: placeAt(path, index, origin.host) };
  });
}
