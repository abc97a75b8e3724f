import { equal, type Fields } from "../data/value.ts";
import type { Context } from "../krm/function.ts";
import { headerOf } from "../krm/item.ts";
import { type Resource, titleOf } from "../krm/resource.ts";
import { isOutput } from "./annotations.ts";
import type { Catalog } from "./catalog.ts";
import { storedData } from "./content.ts";
import type { Target } from "./references.ts";
import { allReferencesOf, usageFinder } from "./usage.ts";

/** What one render generates, and what becomes of the objects that were there before. */
export class Outputs {
  readonly #generated = new Map<string, Resource>();
  readonly #replaced = new Set<Resource>();

  constructor(private readonly context: Context, private readonly catalog: Catalog) {}

  /** An object that has the name already is taken over, if it is old output or has this content. */
  add(manifest: Fields, source: Resource): void {
    const namesake = this.catalog.named(headerOf(manifest));
    const replaces = namesake && !this.#replaced.has(namesake) ? namesake : undefined;
    if (
      replaces && !isOutput(replaces) && !equal(contentOf(replaces.object), contentOf(manifest))
    ) {
      const message = `${replaces.name} has different content from what ${titleOf(source)} ` +
        "gives under that name; rename or remove it";
      return this.context.error(replaces, message);
    }
    if (replaces) this.#replaced.add(replaces);
    const output = this.context.generate(manifest, source, { replaces });
    this.#generated.set(this.catalog.keyOf(output), output);
  }

  has(target: Target): boolean {
    return this.#generated.has(this.catalog.keyOf(target));
  }

  /** Puts back the old output that was not made again, but that something still names. */
  keepWhatIsUsed(): void {
    const { context } = this;
    const unused = new Set(context.withdrawn.filter((old) => !this.#replaced.has(old)));
    if (unused.size === 0) return;
    const meantBy = usageFinder([...unused], context.defaultNamespace);
    const users = [...context.resources, ...context.readOnly, ...this.#generated.values()];
    for (const user of users) {
      for (const old of allReferencesOf(user).flatMap(meantBy)) {
        if (!unused.delete(old)) continue;
        context.reinstate(old);
        users.push(old);
      }
    }
  }
}

function contentOf(object: Fields): Fields {
  return { spec: object.spec, ...storedData(object) };
}
