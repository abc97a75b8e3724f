// Decides whether a Composition is synthesized, and gathers what goes into that.
import type { Context } from "../../engine/mod.ts";
import type { ObjectIndex, Resource } from "../../kube/mod.ts";
import { compositionSchema } from "./api.ts";
import { ownEnv } from "./env.ts";
import { assumedNamespace, resolveInputs, type Synthesis } from "./inputs.ts";
import type { Settings } from "./settings.ts";
import type { SynthesizerFinder } from "./synthesizers.ts";

/** Returns undefined, having said why, if the Composition is not to be synthesized. */
export function planSynthesis(
  composition: Resource,
  index: ObjectIndex,
  findSynthesizer: SynthesizerFinder,
  context: Context<Settings>,
): Synthesis | undefined {
  const parsed = context.parse(composition, compositionSchema);
  if (!parsed) return undefined;
  const { metadata, spec, status } = parsed;
  const outcome = context.settings.run === "pod" ? "it gives no Pod" : "it is not run";
  if (metadata.deletionTimestamp) {
    const path = ["metadata", "deletionTimestamp"];
    context.warn(
      composition,
      "synthesis/not-synthesized",
      `it is being deleted, so ${outcome}`,
      path,
    );
    return undefined;
  }
  if (status?.inFlightSynthesis?.canceled) {
    const path = ["status", "inFlightSynthesis", "canceled"];
    context.warn(
      composition,
      "synthesis/not-synthesized",
      `its synthesis was canceled, so ${outcome}`,
      path,
    );
    return undefined;
  }
  if (composition.namespace === undefined && context.defaultNamespace === undefined) {
    const message = 'is not set, so "default" is assumed; set it, or the setting defaultNamespace';
    context.warn(composition, "synthesis/no-namespace", message, ["metadata", "namespace"]);
  }

  const synthesizer = findSynthesizer(composition, spec.synthesizer.name);
  if (!synthesizer) return undefined;
  const inputs = resolveInputs(composition, spec.bindings, synthesizer, index, context);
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
