import { asText } from "../data/value.ts";
import type { KrmFunction } from "../krm/function.ts";
import { SOURCE } from "../krm/marks.ts";
import { isKind, type Kind, type Resource } from "../krm/resource.ts";
import { annotationOf } from "../kube/object.ts";
import { COMPOSITION, SYMPHONY, SYNTHESIZER } from "./api.ts";
import { Catalog } from "./catalog.ts";
import { planSynthesis } from "./plan.ts";
import { runLocally } from "./run-local.ts";
import { emitWorkloads } from "./run-pod.ts";
import { type Settings, settings } from "./settings.ts";
import { expandSymphony } from "./symphony.ts";

/** Turns Eno's Compositions and Symphonies into synthesis Pods, or into what those would make. */
export const synthesis: KrmFunction<Settings> = {
  name: "synthesis",
  summary: "Turn Eno Compositions into synthesis Pods, or run their Synthesizers here",
  settings,
  kinds: [COMPOSITION, SYMPHONY, SYNTHESIZER],

  async run(context) {
    const sources = (kind: Kind) =>
      context.resources.filter((resource) => isKind(resource, kind) && !isSynthesized(resource));

    const generated = sources(SYMPHONY).flatMap((symphony) => expandSymphony(symphony, context));
    const catalog = new Catalog(context, generated);
    const syntheses = [...sources(COMPOSITION), ...generated].flatMap((composition) =>
      planSynthesis(composition, catalog, context) ?? []
    );
    if (context.settings.run === "local") await runLocally(syntheses, context);
    else emitWorkloads(syntheses, context);
  },
};

/** What a command gave is final, even if it is a Composition and comes back in as input. */
function isSynthesized({ object, group }: Resource): boolean {
  const source = asText(annotationOf(object, SOURCE));
  return source?.startsWith(`${COMPOSITION.kind}.${group}/`) ?? false;
}
