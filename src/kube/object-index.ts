import { asText, getIn } from "../data/mod.ts";
import {
  CUSTOM_RESOURCE_DEFINITION,
  groupKind,
  isClusterScoped,
  isKind,
  NAMESPACE,
} from "./kinds.ts";
import { objectId, type ObjectRef, objectRef, type Resource } from "./resource.ts";

/** By namespace, and then by name. */
type ByNamespace<T> = Map<string, Map<string, T[]>>;

/**
 * Finds objects by name.
 *
 * kustomize renames objects before it updates the references to them, so a function sees
 * `prod-scripts` while a Pod still names `scripts`. `get` knows only the present name; `resolve`
 * and `resolveAll` also know the former ones.
 */
export class ObjectIndex<T extends Resource = Resource> {
  readonly #resources: T[];
  /** Each kind is indexed when it is first asked for, as most never are. */
  readonly #kinds = new Map<string, ByNamespace<T>>();
  #namesakes: Map<string, T[]> | undefined;

  constructor(resources: readonly T[], readonly defaultNamespace?: string) {
    this.#resources = [...resources];
  }

  get resources(): readonly T[] {
    return this.#resources;
  }

  /** The object that has this name now. Of two, the later counts. */
  get(ref: ObjectRef): T | undefined {
    return this.#lookUp(ref).findLast(({ name }) => name === ref.name);
  }

  /** The object that a reference means, unless several once had that name. */
  resolve(ref: ObjectRef): T | undefined {
    const found = this.resolveAll(ref);
    return found.length === 1 ? found[0] : this.get(ref);
  }

  /** The objects that have this name or, if there are none, those that once had it. */
  resolveAll(ref: ObjectRef): T[] {
    const found = this.#lookUp(ref);
    const current = found.filter(({ name }) => name === ref.name);
    return current.length > 0
      ? current
      : found.filter(({ formerNames }) => formerNames.includes(ref.name));
  }

  /**
   * A base that is used twice, under two prefixes, leaves two objects with one former name.
   * kustomize then takes the one that it renamed along with the referrer, and so does this.
   */
  renamedWith(referrer: Resource, ref: ObjectRef): ObjectRef {
    const candidates = referrer.formerNames.map((former) =>
      this.get({ ...ref, name: referrer.name.replace(former, () => ref.name) })
    );
    return candidates.find((target) => target?.formerNames.includes(ref.name)) ?? ref;
  }

  /** The objects of this kind and name, whatever their namespace. */
  inAnyNamespace(ref: ObjectRef): readonly T[] {
    const key = (ref: ObjectRef) => objectId({ ...ref, namespace: "" });
    this.#namesakes ??= Map.groupBy(this.#resources, key);
    return this.#namesakes.get(key(ref)) ?? [];
  }

  /** What a reference may mean once applied, as an object with no namespace can go to any. */
  possibleTargets(ref: ObjectRef): T[] {
    const exact = this.get(ref);
    if (exact) return [exact];
    if (!ref.namespace) return [...this.inAnyNamespace(ref)];
    return this.#lookUp({ ...ref, namespace: undefined })
      .filter(({ namespace, name }) => !namespace && name === ref.name);
  }

  /** Adds an object, or one that is there already under its new name. */
  add(resource: T): void {
    this.#insert(this.#ofKind(resource.kind), resource);
    this.#resources.push(resource);
    this.#namesakes = undefined;
  }

  /** A string that two references share if they name the same object. */
  key(ref: ObjectRef): string {
    return `${ref.group}/${ref.kind}/${this.#namespace(ref)}/${ref.name}`;
  }

  #namespace(ref: ObjectRef): string {
    return isClusterScoped(ref) ? "" : ref.namespace ?? this.defaultNamespace ?? "";
  }

  #lookUp(ref: ObjectRef): readonly T[] {
    const found = this.#ofKind(ref.kind).get(this.#namespace(ref))?.get(ref.name) ?? [];
    return found.filter(({ group }) => group === ref.group);
  }

  #ofKind(kind: string): ByNamespace<T> {
    return this.#kinds.getOrInsertComputed(kind, () => {
      const index: ByNamespace<T> = new Map();
      for (const each of this.#resources) if (each.kind === kind) this.#insert(index, each);
      return index;
    });
  }

  #insert(index: ByNamespace<T>, resource: T): void {
    const byName = index.getOrInsertComputed(this.#namespace(resource), () => new Map());
    byName.getOrInsert(resource.name, []).push(resource);
    for (const name of resource.formerNames) {
      const holders = byName.getOrInsert(name, []);
      if (!holders.includes(resource)) holders.push(resource);
    }
  }
}

/** Returns a function that finds the Namespace and the CRD that an object needs, where they are among `resources`. */
export function namespaceAndCrdFinder<T extends Resource>(
  resources: readonly T[],
  defaultNamespace?: string,
): (object: ObjectRef) => T[] {
  const index = new ObjectIndex(resources);
  const crds = resources.filter((resource) => isKind(resource, CUSTOM_RESOURCE_DEFINITION));
  const crdsByKind = new Map(crds.map((crd) => [definedKind(crd), crd]));
  return (object) => {
    const namespace = isClusterScoped(object) ? undefined : object.namespace ?? defaultNamespace;
    return [
      index.get(objectRef(NAMESPACE, undefined, namespace ?? "")),
      crdsByKind.get(groupKind(object)),
    ].filter((found) => found !== undefined);
  };
}

/** The kind that a CustomResourceDefinition defines, as `groupKind` writes it. */
function definedKind({ object }: Resource): string {
  const text = (...path: string[]) => asText(getIn(object, ["spec", ...path])) ?? "";
  return groupKind({ group: text("group"), kind: text("names", "kind") });
}
