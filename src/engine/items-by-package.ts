// The items of a tree between passes. A pass costs only as much as its own packages hold.
import type { Fields } from "../data/mod.ts";
import type { Item } from "./item.ts";

/** Sorts like a version number, so that there is room after any item. */
type Rank = readonly number[];

/** Which items a pass is shown. By default, all. */
export interface ItemFilter {
  /** The directories of the packages. */
  readonly packages?: readonly string[];
  readonly selects?: (item: Item) => boolean;
}

export class ItemsByPackage {
  readonly #packages: Map<string | undefined, Item[]>;
  /** An item keeps its `host` object through a pass, so that tells which one it was. */
  readonly #ranks: Map<Fields, Rank>;
  #replacements = 0;

  constructor(items: readonly Item[]) {
    this.#packages = Map.groupBy(items, ({ packageDir }) => packageDir);
    this.#ranks = new Map(items.map(({ host }, i) => [host, [i]]));
  }

  /** In order. */
  get({ packages, selects }: ItemFilter = {}): Item[] {
    const ranked: { item: Item; rank: Rank }[] = [];
    for (const dir of packages ?? this.#packages.keys()) {
      for (const item of this.#packages.get(dir) ?? []) {
        if (selects?.(item) ?? true) ranked.push({ item, rank: this.#ranks.get(item.host) ?? [] });
      }
    }
    return ranked.sort((a, b) => compareRanks(a.rank, b.rank)).map(({ item }) => item);
  }

  /** Puts `items` in place of those that the filter picks. A new one stays right after the one before it. */
  replace({ packages, selects }: ItemFilter, items: readonly Item[]): void {
    for (const dir of packages ?? this.#packages.keys()) {
      const unseen = selects && this.#packages.get(dir)?.filter((item) => !selects(item));
      this.#packages.set(dir, unseen ?? []);
    }
    this.#replacements++;
    let previous: Rank = [0];
    for (const [i, item] of items.entries()) {
      const rank = this.#ranks.get(item.host);
      if (rank) previous = rank;
      else this.#ranks.set(item.host, [...previous, -this.#replacements, i]);
      this.#packages.getOrInsert(item.packageDir, []).push(item);
    }
  }
}

function compareRanks(a: Rank, b: Rank): number {
  let i = 0;
  while (i < a.length && a[i] === b[i]) i++;
  const [x, y] = [a[i], b[i]];
  return x === undefined || y === undefined ? a.length - b.length : x - y;
}
