// One Composition with all that it refers to: what both a Pod and a local run are made from.
import type { Context } from "../krm/function.ts";
import type { Resource } from "../krm/resource.ts";
import { compositionSchema, type EnvVar } from "./api.ts";
import { assumedNamespace, type Catalog, type Synthesizer } from "./catalog.ts";
import { ownEnv } from "./env.ts";
import { type Input, resolveInputs } from "./inputs.ts";
import type { Settings } from "./settings.ts";

export interface Synthesis {
  readonly composition: Resource;
  /** The namespace that the Composition counts as in. */
  readonly namespace: string;
  /** The UUID of the synthesis in flight, if the Composition came from a cluster. */
  readonly liveUuid: string | undefined;
  readonly synthesizer: Synthesizer;
  /** The name by which the Composition knows its Synthesizer. */
  readonly synthesizerName: string;
  readonly inputs: readonly Input[];
  /** What the Composition adds to Eno's own variables. */
  readonly env: readonly EnvVar[];
}

/** Gives undefined, having said why, if the Composition is not to be synthesized. */
export function planSynthesis(
  composition: Resource,
  catalog: Catalog,
  context: Context<Settings>,
): Synthesis | undefined {
  const parsed = context.parse(composition, compositionSchema);
  if (!parsed) return undefined;
  const { metadata, spec, status } = parsed;
  const outcome = context.settings.run === "pod" ? "it gives no Pod" : "it is not run";
  if (metadata.deletionTimestamp) {
    const path = ["metadata", "deletionTimestamp"];
    context.warn(composition, `it is being deleted, so ${outcome}`, path);
    return undefined;
  }
  if (status?.inFlightSynthesis?.canceled) {
    const path = ["status", "inFlightSynthesis", "canceled"];
    context.warn(composition, `its synthesis was canceled, so ${outcome}`, path);
    return undefined;
  }
  if (composition.namespace === undefined && context.defaultNamespace === undefined) {
    const message = 'is not set, so "default" is assumed; set it, or the setting defaultNamespace';
    context.warn(composition, message, ["metadata", "namespace"]);
  }

  const synthesizer = catalog.synthesizerOf(composition, spec.synthesizer.name);
  if (!synthesizer) return undefined;
  const inputs = resolveInputs(composition, spec.bindings, synthesizer, catalog, context);
  return inputs && {
    composition,
    namespace: assumedNamespace(composition, context),
    liveUuid: status?.inFlightSynthesis?.uuid || undefined,
    synthesizer,
    synthesizerName: spec.synthesizer.name,
    inputs,
    env: ownEnv(composition, spec.synthesisEnv, context),
  };
}
