// Which Agent is in use, and whether enough is in sight to say.
import * as z from "zod/mini";
import { getIn } from "../data/path.ts";
import { suggestion } from "../data/suggest.ts";
import type { Context } from "../krm/function.ts";
import { CONSUMED_BY, generatorOf, SOURCE, sourceFinder } from "../krm/marks.ts";
import { isKind, type Kind, type Resource, titleOf } from "../krm/resource.ts";
import { annotationOf } from "../kube/object.ts";
import { FUNCTION_NAME, RECORD } from "./names.ts";
import type { Settings } from "./settings.ts";

export const AGENT: Kind = { apiVersion: "fluxninja.com/v1alpha1", kind: "Agent" };

const mode = z.optional(z.object({
  sidecar: z.optional(z.object({ enabled: z.optional(z.boolean()) })),
}));

/** The Agent to inject, if there is one. */
export function chooseAgent(context: Context<Settings>): Resource | undefined {
  const { name, uninject } = context.settings;
  if (uninject) return undefined;
  const { agents, candidates } = agentsIn(context);
  if (name !== undefined && agents.length > 0 && candidates.length === 0) {
    const hint = suggestion(name, agents.map((agent) => agent.name));
    context.error(undefined, `no Agent is named ${JSON.stringify(name)}${hint}`, ["name"]);
  }

  const [chosen, ...rivals] = candidates.filter((agent) =>
    context.parse(agent, mode, ["spec"])?.sidecar?.enabled
  );
  if (!chosen || rivals.length === 0) return chosen;
  const cure = name === undefined ? 'pick one with the setting "name"' : "rename one of them";
  context.error(
    chosen,
    `only one Agent can be injected, and sidecar mode is also on in ${
      rivals.map(titleOf).join(", ")
    }; ${cure}`,
    ["spec", "sidecar", "enabled"],
  );
  return undefined;
}

/**
 * Whether the Agent in use may exist outside the input, so that its work must stay as it is.
 * Rendered output has lost it but keeps the other Agents, and a selector can hide any object.
 */
export function isAgentOutOfSight(context: Context<Settings>): boolean {
  const { resources, settings, view } = context;
  if (settings.uninject || view === "full") return false;
  const { agents, candidates } = agentsIn(context);
  const [bystander] = agents;
  if (!bystander) return true;
  if (candidates.some(isInSidecarMode) || agents.some(isConsumed)) return false;

  // The ConfigMaps of the last render name the Agent that it used.
  const traces = resources.filter(({ object }) =>
    generatorOf(object) === FUNCTION_NAME && annotationOf(object, SOURCE) !== undefined
  );
  if (traces.length > 0) return !traces.some(sourceFinder(agents));
  const hasInjection = resources.some(({ object }) => annotationOf(object, RECORD) !== undefined);
  if (view === "list" || !hasInjection) return false;
  context.warn(
    bystander,
    "earlier injection is left as it is, since the selectors may hide the Agent that it came " +
      "from; select every Agent, or render without selectors",
  );
  return true;
}

function agentsIn(
  { resources, settings: { name } }: Context<Settings>,
): { agents: Resource[]; candidates: Resource[] } {
  const agents = resources.filter((resource) => isKind(resource, AGENT));
  const candidates = agents.filter((agent) =>
    name === undefined || agent.name === name || agent.formerNames.includes(name)
  );
  return { agents, candidates };
}

function isInSidecarMode({ object }: Resource): boolean {
  return getIn(object, ["spec", "sidecar", "enabled"]) === true;
}

function isConsumed({ object }: Resource): boolean {
  return annotationOf(object, CONSUMED_BY) === FUNCTION_NAME;
}
