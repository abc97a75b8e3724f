// Finds what a Composition names: its Synthesizer, and the objects bound to it.
import { equal } from "../data/value.ts";
import type { Context } from "../krm/function.ts";
import { isKind, type Resource } from "../krm/resource.ts";
import { SYNTHESIZER, type SynthesizerSpec, synthesizerSpecSchema } from "./api.ts";

/** The namespace that a Composition or a Symphony counts as in. */
export function assumedNamespace(resource: Resource, context: Context): string {
  return resource.namespace ?? context.defaultNamespace ?? "default";
}

export interface Synthesizer {
  readonly resource: Resource;
  readonly spec: SynthesizerSpec;
  /** Its definitions in this package: none if it is a subpackage's, several if it is repeated. */
  readonly copies: readonly Resource[];
}

/** The objects in sight, by kind and name. Each kind is indexed when it is first asked for. */
export class Catalog {
  readonly #context: Context;
  readonly #resources: readonly Resource[];
  readonly #kinds = new Map<string, Map<string, Resource[]>>();
  readonly #ownSynthesizers: ReadonlySet<Resource>;
  readonly #specs = new Map<Resource, SynthesizerSpec | undefined>();

  /** Checks this package's Synthesizers, used or not. A subpackage's are checked when used. */
  constructor(context: Context, generated: readonly Resource[]) {
    this.#context = context;
    this.#resources = context.resources.concat(generated, context.readOnly);
    this.#ownSynthesizers = new Set(context.resources.filter((it) => isKind(it, SYNTHESIZER)));
    for (const resource of this.#ownSynthesizers) this.#specOf(resource);
  }

  /** The object of that kind and name in the first of `namespaces` that has one. */
  find(
    { group, version, kind }: { group: string; version?: string; kind: string },
    name: string,
    namespaces: readonly (string | undefined)[],
  ): Resource | undefined {
    const candidates = namespaces.flatMap((namespace) =>
      this.#lookUp(group, kind, name, namespace)
    );
    return candidates.find(({ apiVersion }) =>
      !version || apiVersion.split("/").at(-1) === version
    );
  }

  /** The Synthesizer that `composition` names. If there is no sound one, an error is reported. */
  synthesizerOf(composition: Resource, name: string): Synthesizer | undefined {
    const path = ["spec", "synthesizer", "name"];
    const named = this.#lookUp(composition.group, SYNTHESIZER.kind, name);
    const copies = named.filter((it) => this.#ownSynthesizers.has(it));
    const [resource, ...others] = copies.length > 0 ? copies : named;
    if (!resource) {
      this.#context.error(composition, `Synthesizer "${name}" is not among the inputs`, path);
      return undefined;
    }
    if (others.some(({ object }) => !equal(object.spec, resource.object.spec))) {
      const message = `there are different Synthesizers named "${name}", and a cluster holds one`;
      this.#context.error(composition, message, path);
      return undefined;
    }
    const spec = this.#specOf(resource);
    return spec && { resource, spec, copies };
  }

  #specOf(synthesizer: Resource): SynthesizerSpec | undefined {
    if (!this.#specs.has(synthesizer)) {
      const spec = this.#context.parse(synthesizer, synthesizerSpecSchema, ["spec"]);
      this.#specs.set(synthesizer, spec);
    }
    return this.#specs.get(synthesizer);
  }

  /** kustomize shows new names but old references, so a former name will do if no other has it. */
  #lookUp(group: string, kind: string, name: string, namespace = ""): Resource[] {
    const type = `${group}/${kind}`;
    const index = this.#kinds.get(type) ??
      indexed(this.#resources.filter((it) => it.kind === kind && it.group === group));
    this.#kinds.set(type, index);
    const found = index.get(`${namespace}/${name}`) ?? [];
    const current = found.filter((it) => it.name === name);
    return current.length > 0 ? current : found;
  }
}

function indexed(resources: readonly Resource[]): Map<string, Resource[]> {
  const index = new Map<string, Resource[]>();
  for (const resource of resources) {
    // A Synthesizer is cluster-scoped, whatever namespace it is written with.
    const namespace = isKind(resource, SYNTHESIZER) ? "" : resource.namespace ?? "";
    for (const name of new Set([resource.name, ...resource.formerNames])) {
      const key = `${namespace}/${name}`;
      index.set(key, [...index.get(key) ?? [], resource]);
    }
  }
  return index;
}
