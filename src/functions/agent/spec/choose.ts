// Which Agent is in use, and whether the input holds enough to say.
import * as z from "zod/mini";
import { asFields, asList, asText, getIn, suggestion } from "../../../data/mod.ts";
import { CONSUMED_BY, type Context, findSource, generatedBy, SOURCE } from "../../../engine/mod.ts";
import {
  CONFIG_MAP,
  displayName,
  getAnnotation,
  getPodSpec,
  isEncrypted,
  isKind,
  type Kind,
  ObjectIndex,
  type Resource,
  type Workload,
  workloadsIn,
} from "../../../kube/mod.ts";
import { CONFIG_VOLUME, FUNCTION_NAME, RECORD } from "../annotations.ts";
import { entryName } from "../injection/lists.ts";
import type { Settings } from "../settings.ts";

export const AGENT: Kind = { apiVersion: "fluxninja.com/v1alpha1", kind: "Agent" };

const ENABLED = ["spec", "sidecar", "enabled"];
const mode = z.optional(z.object({
  sidecar: z.optional(z.object({ enabled: z.optional(z.boolean()) })),
}));

/** Returns the Agent to inject, if there is one. */
export function chooseAgent(context: Context<Settings>): Resource | undefined {
  const { name, uninject } = context.settings;
  if (uninject) return undefined;
  const { agents, candidates } = agentsIn(context);
  if (name !== undefined && agents.length > 0 && candidates.length === 0) {
    const hint = suggestion(name, agents.map((agent) => agent.name));
    context.error(undefined, `no Agent is named ${JSON.stringify(name)}${hint}`, ["name"]);
  }

  const [chosen, ...rivals] = candidates.filter((agent) =>
    isEncrypted(agent)
      ? isInSidecarMode(agent)
      : context.parse(agent, mode, ["spec"])?.sidecar?.enabled
  );
  // An Agent whose mode is ciphertext may be the one that is meant, if there is no other.
  const meant = chosen ??
    candidates.find((agent) => isEncrypted(agent) && asText(getIn(agent.object, ENABLED)));
  if (meant && isEncrypted(meant)) {
    const message = "cannot be injected, as SOPS has encrypted it; decrypt it, and take its " +
      "secret values from a Secret with spec.extraEnvVars";
    context.error(meant, message);
    return undefined;
  }
  if (!chosen || rivals.length === 0) return chosen;
  const cure = name === undefined ? 'pick one with the setting "name"' : "rename one of them";
  context.error(
    chosen,
    `only one Agent can be injected, and sidecar mode is also on in ${
      rivals.map(displayName).join(", ")
    }; ${cure}`,
    ENABLED,
  );
  return undefined;
}

/**
 * Whether the Agent in use may exist outside the input, so that its work must stay as it is.
 * Rendered output has lost it but keeps the other Agents, and a selector can hide any object.
 */
export function mayHideAgent(context: Context<Settings>): boolean {
  const { resources, settings, mayLack } = context;
  if (settings.uninject || !mayLack("local-config")) return false;
  const { agents, candidates } = agentsIn(context);
  const [otherAgent] = agents;
  if (!otherAgent) return true;
  if (candidates.some(isInSidecarMode) || agents.some(isConsumed)) return false;

  // The ConfigMaps of the last render name the Agent that it used.
  const configMaps = resources.filter(({ object }) =>
    generatedBy(object) === FUNCTION_NAME && getAnnotation(object, SOURCE) !== undefined
  );
  const index = new ObjectIndex(agents);
  if (configMaps.length > 0) return !configMaps.some((configMap) => findSource(configMap, index));
  const injected = workloadsIn(resources)
    .filter(({ resource }) => getAnnotation(resource.object, RECORD) !== undefined);
  const mayLackAgent = (workload: Workload) =>
    mayLack("applied") || !settings.configMap || hasOwnConfigMap(workload, context);
  if (!injected.some(mayLackAgent)) return false;
  context.warn(
    otherAgent,
    "agent/hidden-agent",
    "earlier injection is left as it is, since the input may lack the Agent that it came " +
      "from; include every Agent, or render the whole package",
  );
  return true;
}

/** For such a workload no ConfigMap is generated, so nothing in the output names its Agent. */
function hasOwnConfigMap(workload: Workload, context: Context): boolean {
  const volume = asList(getPodSpec(workload).volumes).find((each) =>
    entryName(each) === CONFIG_VOLUME
  );
  const name = entryName(asFields(volume).configMap) ?? "";
  return context.find(CONFIG_MAP, workload.resource.namespace, name) !== undefined;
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

export function isInSidecarMode({ object }: Resource): boolean {
  return getIn(object, ENABLED) === true;
}

function isConsumed({ object }: Resource): boolean {
  return getAnnotation(object, CONSUMED_BY) === FUNCTION_NAME;
}
