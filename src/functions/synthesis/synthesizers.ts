// Finds the Synthesizer that a Composition names.
import { equal, memoized } from "../../data/mod.ts";
import type { Context } from "../../engine/mod.ts";
import {
  isEncrypted,
  isKind,
  type ObjectIndex,
  objectRef,
  type Resource,
  SYNTHESIZER,
} from "../../kube/mod.ts";
import { type SynthesizerSpec, synthesizerSpecSchema } from "./api.ts";
import { checkReadable } from "./encrypted.ts";
import type { Settings } from "./settings.ts";

export interface Synthesizer {
  readonly resource: Resource;
  readonly spec: SynthesizerSpec;
  /** Its definitions in this package: none if it is a subpackage's, several if it is repeated. */
  readonly copies: readonly Resource[];
}

/** Returns the Synthesizer of that name. If there is none to use, it says why. */
export type SynthesizerFinder = (composition: Resource, name: string) => Synthesizer | undefined;

/** Checks this package's Synthesizers, used or not. A subpackage's are checked when used. */
export function synthesizerFinder(
  index: ObjectIndex,
  context: Context<Settings>,
): SynthesizerFinder {
  const readSpec = memoized((resource: Resource) =>
    context.parse(resource, synthesizerSpecSchema, ["spec"])
  );
  const own = new Set(context.resources.filter((resource) => isKind(resource, SYNTHESIZER)));
  for (const resource of own) if (!isEncrypted(resource)) readSpec(resource);

  return (composition, name) => {
    const path = ["spec", "synthesizer", "name"];
    const named = index.resolveAll(objectRef(SYNTHESIZER, undefined, name));
    const copies = named.filter((resource) => own.has(resource));
    const [resource, ...others] = copies.length > 0 ? copies : named;
    if (!resource) {
      context.error(composition, `Synthesizer "${name}" is not among the inputs`, path);
      return undefined;
    }
    if (!checkReadable(context, composition, resource)) return undefined;
    if (others.some(({ object }) => !equal(object.spec, resource.object.spec))) {
      const message = `there are different Synthesizers named "${name}", and a cluster holds one`;
      context.error(composition, message, path);
      return undefined;
    }
    const spec = readSpec(resource);
    return spec && { resource, spec, copies };
  };
}
