import type { Item } from "./item.ts";
import { identityOf } from "./resource.ts";

type Identified = Parameters<typeof identityOf>[0];

/** Items by identity. Each kind is indexed when it is first asked for, as most never are. */
export class IdentityIndex {
  readonly #kinds = new Map<string, Map<string, Item>>();

  constructor(
    private readonly items: readonly Item[],
    private readonly defaultNamespace: string | undefined,
  ) {}

  find(wanted: Identified): Item | undefined {
    const identity = identityOf(wanted, this.defaultNamespace);
    const item = this.#ofKind(wanted.kind).get(identity);
    // It may have been renamed since.
    return item?.name === wanted.name ? item : undefined;
  }

  add(item: Item): void {
    this.#ofKind(item.kind).set(identityOf(item, this.defaultNamespace), item);
  }

  #ofKind(kind: string): Map<string, Item> {
    const known = this.#kinds.get(kind);
    if (known) return known;
    const ofKind = this.items.filter((item) => item.kind === kind);
    const made = new Map(ofKind.map((item) => [identityOf(item, this.defaultNamespace), item]));
    this.#kinds.set(kind, made);
    return made;
  }
}
