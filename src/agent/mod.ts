// Injects the Aperture agent as a sidecar, as the operator's webhook would in the cluster.
import type { Context, KrmFunction } from "../krm/function.ts";
import { WORKLOADS } from "../kube/workloads.ts";
import { readAgent } from "./agent.ts";
import { AGENT, chooseAgent, isAgentOutOfSight } from "./choose.ts";
import { emitConfigMaps } from "./config-map.ts";
import { injectorOf } from "./inject.ts";
import { FUNCTION_NAME } from "./names.ts";
import { reportPrerequisites } from "./prerequisites.ts";
import { NAMESPACE } from "./select.ts";
import { type Settings, settings } from "./settings.ts";
import { passOver, targetsOf } from "./targets.ts";
import { undoInjections, type Undone } from "./undo.ts";
import { workloadsIn } from "./workload.ts";

export const agent: KrmFunction<Settings, Undone | undefined> = {
  name: FUNCTION_NAME,
  summary: "Inject the Aperture agent into workloads as a sidecar",
  settings,
  kinds: [AGENT, NAMESPACE, ...WORKLOADS],
  undo,
  // Under a selector, workloads that are out of sight may still mount the ConfigMap.
  withdraws: (_, { view }, undone) => undone !== undefined && view !== "selection",
  run,
};

/** Gives undefined if all must stay as it is. */
function undo(context: Context<Settings>): Undone | undefined {
  return isAgentOutOfSight(context) ? undefined : undoInjections(context);
}

// If there was no Agent to undo by, an earlier function may have generated one since.
function run(context: Context<Settings>, undone = undo(context)): void {
  if (!undone) return;
  const source = chooseAgent(context);
  if (!source) {
    for (const workload of workloadsIn(context.resources)) {
      passOver(context, workload, undone.get(workload.resource));
    }
    return;
  }

  const agent = readAgent(context, source);
  if (!agent) return;
  context.consume(source);

  const targets = targetsOf(context, agent, undone);
  const checksumIn = emitConfigMaps(context, agent, targets.map(({ namespace }) => namespace));
  const inject = injectorOf(agent, context.settings);
  for (const { workload, pod, namespace } of targets) {
    context.edit(workload.resource, () => inject(workload, pod, checksumIn(namespace)));
  }
  reportPrerequisites(context, agent, targets);
}
