// Whether the agent can run in a pod, beside what is there already.
import { asFields, asList, equal, type Fields, getIn, type Value } from "../../../data/mod.ts";
import { type Context, error, type Finding, ignorableError, warning } from "../../../engine/mod.ts";
import { CONTAINER, OPT_OUT } from "../annotations.ts";
import type { Settings } from "../settings.ts";
import type { Agent } from "../spec/agent.ts";
import { containerPath } from "../workload.ts";
import type { Target } from "./pod.ts";

const OS_LABEL = "kubernetes.io/os";
const REQUIRED_NODE_TERMS = [
  "nodeAffinity",
  "requiredDuringSchedulingIgnoredDuringExecution",
  "nodeSelectorTerms",
];

/** Warns, and returns false, if the pod's node is no place for the agent. */
export function checkNode(context: Context<Settings>, { workload, written }: Target): boolean {
  const { resource, pod } = workload;
  if (isWindows(written)) {
    const message =
      `not injected, as the pod runs on Windows and the agent only on Linux; ${OPT_OUT}`;
    context.warn(resource, "agent/windows", message, [...pod, "spec"]);
    return false;
  }
  if (written.hostNetwork === true && context.settings.hostNetwork === "skip") {
    const message = "not injected, as the agent would take ports of the node; " +
      `use the setting "hostNetwork: inject", or ${OPT_OUT}`;
    context.warn(resource, "agent/host-network", message, [...pod, "spec", "hostNetwork"]);
    return false;
  }
  return true;
}

export function isWindows({ os, nodeSelector, affinity }: Fields): boolean {
  const asksForWindows = (term: Value) =>
    asList(asFields(term).matchExpressions).map(asFields).some(({ key, operator, values }) =>
      key === OS_LABEL && operator === "In" && equal(values, ["windows"])
    );
  const terms = asList(getIn(affinity, REQUIRED_NODE_TERMS));
  return asFields(os).name === "windows" || asFields(nodeSelector)[OS_LABEL] === "windows" ||
    (terms.length > 0 && terms.every(asksForWindows));
}

export function checkContainers(context: Context<Settings>, agent: Agent, target: Target): void {
  context.report(
    [...checkNames(agent, target), ...checkCompletion(target, context.settings)],
    target.workload.resource,
  );
}

function checkNames({ spec }: Agent, { workload, pod }: Target): Finding[] {
  return pod.spec.containers.flatMap(({ name }, index) => {
    if (!spec.initContainers.some((container) => container.name === name)) return [];
    return error(`the Agent adds an init container that is also named "${name}"; rename one`, [
      ...containerPath(workload, { list: "containers", index }),
      "name",
    ]);
  });
}

function checkCompletion({ workload, pod }: Target, { nativeSidecar }: Settings): Finding[] {
  const { stub, hasStub, finishes } = pod;
  if (!finishes || !hasStub || stub?.list !== "containers") return [];
  // A bare Pod may be a server that is merely not restarted, and "never" asks for this placement.
  const isBroken = workload.resource.group === "batch" && nativeSidecar !== "never";
  const report = isBroken ? ignorableError : warning;
  const message = `the pod cannot finish while the agent runs; move ${CONTAINER} to initContainers`;
  return [report("agent/blocks-completion", message, containerPath(workload, stub))];
}
