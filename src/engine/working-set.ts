import type { Fields } from "../data/mod.ts";
import { isKind, NAMESPACE, readHeader, type Resource } from "../kube/mod.ts";
import type { Item } from "./item.ts";

/** The items of one pass as they change. They are copies, so a failed pass has changed nothing. */
export class WorkingSet {
  /** In order. A removed item keeps its place, in case it is restored. */
  #order: Item[];
  readonly #items = new Map<Resource, Item>();
  readonly #removed = new Set<Item>();
  /** New items that have no place in the order yet. */
  #unplaced: Item[] = [];
  /** What this pass has generated. */
  readonly generated = new Set<Item>();

  constructor(items: readonly Item[]) {
    this.#order = items.map((item) => ({ ...item }));
    for (const item of this.#order) this.#items.set(item, item);
  }

  /** The items that have not been removed, in order. */
  get items(): readonly Item[] {
    this.#place();
    return this.#removed.size === 0
      ? this.#order
      : this.#order.filter((item) => !this.#removed.has(item));
  }

  /** The item behind a resource that was handed to a function. */
  getItem(resource: Resource): Item {
    const item = this.#items.get(resource);
    if (!item) throw new TypeError("A function passed a resource that its context did not give it");
    return item;
  }

  add(item: Item): void {
    this.#items.set(item, item);
    this.generated.add(item);
    this.#unplaced.push(item);
  }

  remove(item: Item): void {
    this.#removed.add(item);
  }

  restore(item: Item): void {
    this.#removed.delete(item);
  }

  /** Functions hold on to the item, and so see the change. Returns whether it was renamed. */
  update(item: Item, object: Fields): boolean {
    const { group, kind, namespace, name } = item;
    Object.assign(item, readHeader(object), { object });
    return item.name !== name || item.namespace !== namespace || item.kind !== kind ||
      item.group !== group;
  }

  /**
   * Puts each new item after its source. `kubectl apply` goes in order, so a snapshot is then there
   * before the Workflow that follows its template. One in another namespace follows that Namespace.
   */
  #place(): void {
    if (this.#unplaced.length === 0) return;
    const namespaces = new Map<string | undefined, Item>();
    for (const item of this.#order) {
      if (isKind(item, NAMESPACE)) namespaces.set(item.name, item);
    }
    const followers = Map.groupBy(this.#unplaced, (item) => {
      const { source } = item;
      return source?.namespace === item.namespace
        ? source
        : namespaces.get(item.namespace) ?? source;
    });
    const order: Item[] = [];
    const place = (item: Item) => {
      order.push(item);
      followers.get(item)?.forEach(place);
    };
    this.#order.forEach(place);
    this.#order = order;
    this.#unplaced = [];
  }
}
