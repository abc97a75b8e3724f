// Finds the ConfigMaps and Secrets that a set of manifests holds or makes.
import { asFields } from "../../data/mod.ts";
import { compareUtf8 } from "../../go/mod.ts";
import { hookPhases, isEarlyHook } from "../appliers.ts";
import { getAnnotations, getLabels } from "../metadata.ts";
import { ObjectIndex } from "../object-index.ts";
import { type ObjectRef, objectRef, type Resource } from "../resource.ts";
import { type Content, mergeContents } from "./content.ts";
import { isConfigMaker, type Product, productsOf } from "./makers.ts";

/** A ConfigMap or a Secret, as far as one maker shows it. Its `object` has only metadata. */
export interface Config extends Resource {
  /** The object itself, or what a controller makes it from. */
  readonly maker: Resource;
  readonly product: Product;
}

export class ConfigIndex {
  readonly #index: ObjectIndex<Config>;
  readonly #contents = new Map<Config, Content>();
  #byPlace: Map<string, Config[]> | undefined;

  constructor(resources: readonly Resource[], defaultNamespace?: string) {
    const configs = resources.filter(isConfigMaker)
      .flatMap((maker) => productsOf(maker).map((product) => toConfig(maker, product)));
    this.#index = new ObjectIndex(configs, defaultNamespace);
  }

  get configs(): readonly Config[] {
    return this.#index.resources;
  }

  /** Returns what a reference of `user` means: one entry for each object that adds to it. */
  find(user: Resource, ref: ObjectRef): Config[] {
    const found = this.#index.resolveAll(this.#index.renamedWith(user, ref));
    const candidates = found.length > 0 ? found : this.namesakes(ref);
    const isClear = found.length > 0 || new Set(candidates.map((c) => c.namespace)).size === 1;
    return isClear ? withoutTwins(user, candidates).toSorted(byMaker) : [];
  }

  /** Returns what a reference may mean once applied, where it or its target has no namespace yet. */
  namesakes(ref: ObjectRef): Config[] {
    if (this.#index.defaultNamespace !== undefined) return [];
    return this.#index.inAnyNamespace(ref)
      .filter(({ namespace }) => namespace === undefined || ref.namespace === undefined);
  }

  /** Returns the names of a kind's objects that are in a namespace, or may be applied to it. */
  names(kind: string, namespace: string | undefined): string[] {
    const place = (namespace = this.#index.defaultNamespace) => namespace ?? "";
    const byPlace = this.#byPlace ??= Map.groupBy(this.configs, (each) => place(each.namespace));
    const near = place(namespace) === ""
      ? this.configs
      : [place(namespace), ""].flatMap((key) => byPlace.get(key) ?? []);
    return near.filter((config) => config.kind === kind).map(({ name }) => name);
  }

  /** Returns what the object holds that `configs` add to. */
  content(configs: readonly Config[]): Content {
    return mergeContents(
      configs.map((config) => this.#contents.getOrInsertComputed(config, () => this.#read(config))),
    );
  }

  #read({ maker, product }: Config): Content {
    return product.readContent((kind, name) =>
      this.find(maker, objectRef(kind, maker.namespace, name))
        .find((config) => config.maker.kind === kind.kind)?.maker
    );
  }
}

function toConfig(maker: Resource, product: Product): Config {
  const { kind, name, metadata: { labels, annotations } = {} } = product;
  return {
    ...objectRef(kind, maker.namespace, name ?? maker.name),
    apiVersion: kind.apiVersion,
    formerNames: name === undefined ? maker.formerNames : [],
    object: {
      metadata: {
        labels: { ...getLabels(maker.object), ...asFields(labels) },
        annotations: { ...asFields(annotations), ...getAnnotations(maker.object) },
      },
    },
    maker,
    product,
  };
}

/** A chart can have a hook and an ordinary object of one name. Each is for its own time. */
function withoutTwins(user: Resource, configs: readonly Config[]): readonly Config[] {
  if (configs.length < 2) return configs;
  const isEarly = isEarlyHook(user);
  const timely = configs.filter(({ maker }) =>
    isEarly ? isEarlyHook(maker) : hookPhases(maker).length === 0
  );
  return timely.length > 0 ? timely : configs;
}

/** Hosts differ in the order of their objects. */
function byMaker({ maker: a }: Config, { maker: b }: Config): number {
  return compareUtf8(a.kind, b.kind) || compareUtf8(a.name, b.name);
}
