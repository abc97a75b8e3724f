// Injects the Aperture agent as a sidecar, as the operator's webhook would in the cluster.
import type { Context, KrmFunction } from "../../engine/mod.ts";
import { isKind, NAMESPACE, type Resource, WORKLOADS, workloadsIn } from "../../kube/mod.ts";
import { FUNCTION_NAME, INJECTION_RECORD } from "./annotations.ts";
import { checkAdmission } from "./checks/admission/admit.ts";
import { appliedFinder } from "./checks/applied.ts";
import { checkAutoscalers } from "./checks/autoscalers.ts";
import { checkWaves, dependencyFinder } from "./checks/order.ts";
import { portChecker } from "./checks/ports/conflicts.ts";
import { checkTokens, reportPrerequisites } from "./checks/prerequisites.ts";
import { CODES } from "./codes.ts";
import { checksums } from "./explain.ts";
import { emitConfigMaps } from "./injection/config-map.ts";
import { checkEdits } from "./injection/edits.ts";
import { keepEncryptedSidecars } from "./injection/encrypted.ts";
import { makeInjector } from "./injection/inject.ts";
import { undoInjections, type Undone } from "./injection/undo.ts";
import { recommend } from "./recommend.ts";
import { reportNotInjected, selectTargets } from "./selection/targets.ts";
import { type Settings, settings } from "./settings.ts";
import { readAgent } from "./spec/agent.ts";
import { AGENT, chooseAgent, isInSidecarMode, mayHideAgent } from "./spec/choose.ts";

export const agent: KrmFunction<Settings, Undone | undefined> = {
  name: FUNCTION_NAME,
  summary: "Inject the Aperture agent into workloads as a sidecar",
  settings,
  kinds: [AGENT, NAMESPACE, ...WORKLOADS],
  codes: CODES,
  records: [INJECTION_RECORD],
  worksOn: (resource, { uninject }) =>
    !uninject && isKind(resource, AGENT) && isInSidecarMode(resource),
  recommend,
  explain: { checksums },
  undo,
  // All the workloads of a namespace mount one ConfigMap.
  isShared: () => true,
  discards: (undone) => undone !== undefined,
  run,
};

/** Returns undefined, and undoes nothing, if the Agent in use may be outside the input. */
function undo(context: Context<Settings>): Undone | undefined {
  return mayHideAgent(context) ? undefined : undoInjections(context);
}

// An earlier function may have generated the Agent, so `undo` gets a second try.
function run(context: Context<Settings>, undone = undo(context)): void {
  if (!undone) return;
  const source = chooseAgent(context);
  if (source) injectAll(context, source, undone);
  else {
    for (const workload of workloadsIn(context.resources)) {
      reportNotInjected(context, workload, undone.get(workload.resource)?.additions, undefined);
    }
  }
  checkEdits(context, undone);
  keepEncryptedSidecars(context);
}

function injectAll(context: Context<Settings>, source: Resource, undone: Undone): void {
  const agent = readAgent(context, source);
  if (!agent) return;
  context.consume(source);

  const findDependencies = dependencyFinder(context, agent);
  const findApplied = appliedFinder(context);
  const checkPorts = portChecker(context, agent, findApplied);
  const targets = selectTargets(context, agent, undone, findDependencies, checkPorts);
  const checksumIn = emitConfigMaps(context, agent, targets);
  const inject = makeInjector(agent);
  for (const { workload, pod, namespace } of targets) {
    context.edit(workload.resource, () => inject(workload, pod, checksumIn(namespace)));
  }
  checkAdmission(context, agent, targets, findApplied);
  checkAutoscalers(context, targets, findApplied);
  checkWaves(context, targets, findDependencies);
  checkTokens(context, targets);
  reportPrerequisites(context, agent, targets);
}
