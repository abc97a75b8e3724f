import { equal, type Fields } from "../../../data/mod.ts";
import type { Context } from "../../../engine/mod.ts";
import {
  displayName,
  type ObjectIndex,
  type ObjectRef,
  readHeader,
  type Resource,
  syncWave,
  withSyncWave,
} from "../../../kube/mod.ts";
import { isOutput } from "./annotations.ts";
import { storedData } from "./manifests.ts";
import { findAllTargets, usageFinder } from "./references/targets.ts";

/** What one render generates, and what becomes of the objects that were there before. */
export class Outputs {
  readonly #generated = new Map<string, Resource>();
  readonly #replaced = new Set<Resource>();

  constructor(private readonly context: Context, private readonly index: ObjectIndex) {}

  /** An object that has the name already is taken over, if it is old output or has this content. */
  add(manifest: Fields, source: Resource): void {
    const namesake = this.index.get(readHeader(manifest));
    const replaces = namesake && !this.#replaced.has(namesake) ? namesake : undefined;
    if (
      replaces && !isOutput(replaces) &&
      !equal(frozenContent(replaces.object), frozenContent(manifest))
    ) {
      const message = `${replaces.name} has different content from what ${displayName(source)} ` +
        "gives under that name; rename or remove it";
      return this.context.error(replaces, message);
    }
    if (replaces) this.#replaced.add(replaces);
    // What has made the old one go in an earlier wave may only be hidden.
    const object = replaces && this.context.mayLack("applied")
      ? withSyncWave(manifest, Math.min(syncWave(replaces), syncWave({ object: manifest })))
      : manifest;
    const output = this.context.generate(object, source, { replaces });
    this.#generated.set(this.index.key(output), output);
  }

  get generated(): Resource[] {
    return [...this.#generated.values()];
  }

  get(target: ObjectRef): Resource | undefined {
    return this.#generated.get(this.index.key(target));
  }

  has(target: ObjectRef): boolean {
    return this.#generated.has(this.index.key(target));
  }

  /** Puts back the old output that was not made again, but that something still names, and returns it. */
  keepWhatIsUsed(): Resource[] {
    const { context } = this;
    const unused = new Set(context.discarded.filter((old) => !this.#replaced.has(old)));
    if (unused.size === 0) return [];
    const meantBy = usageFinder([...unused], context.defaultNamespace);
    const users = [...context.visible, ...this.#generated.values()];
    const count = users.length;
    for (const user of users) {
      for (const old of findAllTargets(user).flatMap(meantBy)) {
        if (!unused.delete(old)) continue;
        context.restore(old);
        users.push(old);
      }
    }
    return users.slice(count);
  }
}

function frozenContent(object: Fields): Fields {
  return { spec: object.spec, ...storedData(object) };
}
