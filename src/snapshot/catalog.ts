import type { Resource } from "../krm/resource.ts";
import { isLocalConfig } from "../kube/object.ts";
import { CLUSTER_TEMPLATE, isTarget, isTemplate } from "./kinds.ts";
import type { Target } from "./references.ts";

/** The ConfigMaps and templates that references can name. */
export class Catalog<T extends Resource = Resource> {
  readonly #byName = new Map<string, T>();
  /** Undefined where several objects once had the name. */
  readonly #byFormerName = new Map<string, T | undefined>();

  /** Of two with one name, the later counts. */
  constructor(resources: readonly T[], readonly defaultNamespace?: string) {
    for (const resource of resources.filter(isTarget)) {
      // Such a template is neither applied nor frozen, so no run can call it.
      if (isTemplate(resource) && isLocalConfig(resource.object)) continue;
      this.#byName.set(this.keyOf(resource), resource);
      for (const name of new Set(resource.formerNames)) {
        const key = this.keyOf({ ...resource, name });
        this.#byFormerName.set(key, this.#byFormerName.has(key) ? undefined : resource);
      }
    }
  }

  /** The object that has this name now. */
  named(target: Target): T | undefined {
    return this.#byName.get(this.keyOf(target));
  }

  /** The object that a reference means. kustomize renames objects before it updates references. */
  resolve(target: Target): T | undefined {
    return this.named(target) ?? this.#byFormerName.get(this.keyOf(target));
  }

  /** kustomize gives a cluster template a namespace, which means nothing. */
  keyOf({ kind, namespace = this.defaultNamespace, name }: Target): string {
    return `${kind}/${kind === CLUSTER_TEMPLATE.kind ? "" : namespace ?? ""}/${name}`;
  }
}
