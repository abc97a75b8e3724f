import { getSource, type KrmFunction } from "../../engine/mod.ts";
import {
  COMPOSITION,
  isAnyOf,
  isKind,
  type Kind,
  ObjectIndex,
  type Resource,
  SYNTHESIZER,
} from "../../kube/mod.ts";
import { SYMPHONY } from "./api.ts";
import { CODES } from "./codes.ts";
import { checkReadable } from "./encrypted.ts";
import { inputs, lineage } from "./explain.ts";
import { planSynthesis } from "./plan.ts";
import { recommend } from "./recommend.ts";
import { runLocally } from "./run-local.ts";
import { emitWorkloads } from "./run-pod.ts";
import { type Settings, settings } from "./settings.ts";
import { expandSymphony } from "./symphony.ts";
import { synthesizerFinder } from "./synthesizers.ts";

/** Turns Eno's Compositions and Symphonies into synthesis Pods, or into what those would make. */
export const synthesis: KrmFunction<Settings> = {
  name: "synthesis",
  summary: "Turn Eno Compositions into synthesis Pods, or run their Synthesizers here",
  settings,
  kinds: [COMPOSITION, SYMPHONY, SYNTHESIZER],
  codes: CODES,
  worksOn: (resource) => isAnyOf(resource, [COMPOSITION, SYMPHONY]) && !isSynthesized(resource),
  recommend,
  explain: { lineage, inputs },

  async run(context) {
    const sources = (kind: Kind) =>
      context.resources.filter((resource) => isKind(resource, kind) && !isSynthesized(resource))
        .filter((source) => checkReadable(context, source));

    const generated = sources(SYMPHONY).flatMap((symphony) => expandSymphony(symphony, context));
    const index = new ObjectIndex([...context.visible, ...generated]);
    const findSynthesizer = synthesizerFinder(index, context);
    const syntheses = [...sources(COMPOSITION), ...generated].flatMap((composition) =>
      planSynthesis(composition, index, findSynthesizer, context) ?? []
    );
    if (context.settings.run === "local") await runLocally(syntheses, context);
    else emitWorkloads(syntheses, context);
  },
};

/** A Composition that a Synthesizer printed is not synthesized, even when it comes back as input. */
function isSynthesized(resource: Resource): boolean {
  return isKind(getSource(resource), COMPOSITION);
}
