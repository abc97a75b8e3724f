// With `postBuild`, Flux replaces each `${variable}` in the text of an object, after precast has run.
import type { Value } from "../../../data/mod.ts";
import { marshal } from "../../../go/mod.ts";
import { labelOrAnnotation, type Resource, shortened } from "../../../kube/mod.ts";

export const SUBSTITUTE = "kustomize.toolkit.fluxcd.io/substitute";

/** Whether Flux would change `part` of the object. It takes `$${` for a plain `${`. */
export function isSubstituted(resource: Resource, part: Value = null): boolean {
  return labelOrAnnotation(resource, SUBSTITUTE) !== "disabled" &&
    /(?<!\$)\$\{/.test(marshal(part));
}

/** As much of a name as fits. One with a variable is kept whole, since its length is not known yet. */
export function fitName(name: string, length: number): string {
  return name.includes("${") ? name : shortened(name, length);
}
