import type { Fields } from "../data/value.ts";
import { headerOf, type Item } from "./item.ts";
import { identityOf, type Resource } from "./resource.ts";

/** The items of one run as they change. It works on copies, so a failed run has changed nothing. */
export class Ledger {
  /** In order. Items that were taken out hold their place, in case they are put back. */
  #order: Item[];
  readonly #items = new Map<Resource, Item>();
  readonly #removed = new Set<Item>();
  readonly #sources = new Map<Item, Item>();
  /** New items that have no place in the order yet. */
  #unplaced: Item[] = [];

  constructor(items: readonly Item[]) {
    this.#order = items.map((item) => ({ ...item }));
    for (const item of this.#order) this.#items.set(item, item);
  }

  /** The items that are in, in order. */
  get items(): readonly Item[] {
    this.#place();
    return this.#removed.size === 0
      ? this.#order
      : this.#order.filter((item) => !this.#removed.has(item));
  }

  get generatedCount(): number {
    return this.#sources.size;
  }

  /** The item behind a resource that was handed to a function. */
  itemOf(resource: Resource): Item {
    const item = this.#items.get(resource);
    if (!item) throw new TypeError("A function passed a resource that its context did not give it");
    return item;
  }

  /** The item that this run generated `item` from. */
  sourceOf(item: Item): Item | undefined {
    return this.#sources.get(item);
  }

  add(item: Item, source: Item): void {
    this.#items.set(item, item);
    this.#sources.set(item, source);
    this.#unplaced.push(item);
  }

  remove(item: Item): void {
    this.#removed.add(item);
  }

  restore(item: Item): void {
    this.#removed.delete(item);
  }

  /** Functions hold on to the item, and so see the change. Gives whether it was renamed. */
  update(item: Item, object: Fields): boolean {
    const identity = identityOf(item);
    Object.assign(item, headerOf(object), { object });
    return identityOf(item) !== identity;
  }

  /**
   * Puts each new item after its source. `kubectl apply` goes in order, so a snapshot is then there
   * before the Workflow that follows its template. One in another namespace waits for that.
   */
  #place(): void {
    if (this.#unplaced.length === 0) return;
    const namespaces = new Map<string | undefined, Item>();
    for (const item of this.#order) {
      if (item.kind === "Namespace" && item.group === "") namespaces.set(item.name, item);
    }
    const followers = Map.groupBy(this.#unplaced, (item) => {
      const source = this.#sources.get(item);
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
