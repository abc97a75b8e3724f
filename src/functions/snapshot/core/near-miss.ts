// A referrer may well start a template that is applied from elsewhere. But if a template of the input
// nearly fits, the reference is more likely a slip.
import { distance } from "fastest-levenshtein";
import { type Finding, warning } from "../../../engine/mod.ts";
import {
  displayName,
  isClusterScoped,
  type ObjectRef,
  type Reference,
  type Resource,
} from "../../../kube/mod.ts";

/** Returns a function that finds the one of `templates` that a reference which leads nowhere nearly names. */
export function nearMissFinder(
  templates: readonly Resource[],
): (reference: ObjectRef) => Resource | undefined {
  // Names that are one slip apart have a variant in common, so not every pair need be compared.
  let byVariant: Map<string, Resource[]> | undefined;
  const indexVariants = () => {
    const map = new Map<string, Resource[]>();
    for (const template of templates) {
      for (const variant of variants(template.name)) map.getOrInsert(variant, []).push(template);
    }
    return map;
  };
  return (reference) => {
    const index = byVariant ??= indexVariants();
    return variants(reference.name).flatMap((variant) => index.get(variant) ?? [])
      .find((template) => isNearMiss(reference, template));
  };
}

/** The name, and the name less each one of its characters. */
function variants(name: string): string[] {
  if (name.length > LONGEST_NAME) return [];
  return [name, ...Array.from(name, (_, i) => name.slice(0, i) + name.slice(i + 1))];
}

const LONGEST_NAME = 253;

function isNearMiss(reference: ObjectRef, template: Resource): boolean {
  const isSameKind = reference.kind === template.kind;
  const isElsewhere = !isClusterScoped(template) && reference.namespace !== undefined &&
    template.namespace !== undefined && reference.namespace !== template.namespace;
  if (isElsewhere) return false;
  // Then one of the two lacks its namespace, or `clusterScope` is wrong.
  if (reference.name === template.name) return true;
  return isSameKind && isTypo(reference.name, template.name);
}

/** One character is wrong or out of place. `build-v1` and `build-v2` are meant to differ. */
function isTypo(a: string, b: string): boolean {
  const letters = (name: string) => name.replace(/\d/g, "");
  const sorted = (name: string) => [...name].sort().join("");
  return Math.max(a.length, b.length) > 3 && letters(a) !== letters(b) &&
    (distance(a, b) === 1 || sorted(a) === sorted(b));
}

export function nearMiss(reference: Reference, near: Resource): Finding {
  let cure = "give both a namespace, or set defaultNamespace";
  if (near.kind !== reference.kind) cure = "correct clusterScope";
  if (near.name !== reference.name) cure = "correct the name";
  const message = `${displayName(reference)} is not in the input, but ${displayName(near)} is; ` +
    `${cure}, or list it under external`;
  return warning("snapshot/near-miss", message, reference.path);
}
