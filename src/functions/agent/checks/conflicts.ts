// Whether the agent can live in a pod beside what is there already.
import {
  asFields,
  asList,
  equal,
  type Fields,
  formatPath,
  getIn,
  type Path,
  type Value,
} from "../../../data/mod.ts";
import { type Context, error, type Finding, warning } from "../../../engine/mod.ts";
import { getPodSpec, type Workload } from "../../../kube/mod.ts";
import type { Agent } from "../spec/agent.ts";
import { CONTAINER, OPT_OUT } from "../annotations.ts";
import type { Pod, Port } from "../selection/pod.ts";
import type { Settings } from "../settings.ts";
import { CONTAINER_GROUPS, containerPath } from "../workload.ts";

/** A port of a container that runs alongside the agent. */
interface ContainerPort extends Port {
  readonly container: string | undefined;
  readonly path: Path;
}

const OS_LABEL = "kubernetes.io/os";
const REQUIRED_NODE_TERMS = [
  "nodeAffinity",
  "requiredDuringSchedulingIgnoredDuringExecution",
  "nodeSelectorTerms",
];

/** Reports what is in the way. Returns false if this workload is to be skipped. */
export function checkFit(
  context: Context<Settings>,
  agent: Agent,
  workload: Workload,
  pod: Pod,
): boolean {
  const { hostNetwork, portConflict } = context.settings;
  const { resource } = workload;

  if (isWindows(getPodSpec(workload))) {
    const message =
      `not injected, as the pod runs on Windows and the agent only on Linux; ${OPT_OUT}`;
    context.warn(resource, "agent/windows", message, [...workload.pod, "spec"]);
    return false;
  }
  if (pod.spec.hostNetwork && hostNetwork === "skip") {
    context.warn(
      resource,
      "agent/host-network",
      "not injected, as the agent would take ports of the node; " +
        `use the setting "hostNetwork: inject", or ${OPT_OUT}`,
      [...workload.pod, "spec", "hostNetwork"],
    );
    return false;
  }

  const others = otherPorts(agent, workload, pod);
  const clashes = portClashes(agent, others, portConflict);
  context.report(clashes, resource);
  if (clashes.length > 0 && portConflict === "skip") return false;

  context.report([
    ...stubPortFaults(agent, workload, pod),
    ...nameClashes(agent, workload, pod),
    ...sharedPortNames(agent, others),
    ...blockedCompletion(workload, pod),
  ], resource);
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

function otherPorts(agent: Agent, workload: Workload, { spec }: Pod): ContainerPort[] {
  const { containers, initContainers: own = [] } = spec;
  const added = agent.spec.initContainers.filter((a) => !own.some((b) => a.name === b.name));
  const groups = { containers, initContainers: [...own, ...added] };
  return CONTAINER_GROUPS.flatMap((list) =>
    groups[list].flatMap(({ name: container, restartPolicy, ports = [] }, index) => {
      const keepsRunning = list === "containers" || restartPolicy === "Always";
      if (container === CONTAINER || !keepsRunning) return [];
      const path = containerPath(workload, { list, index });
      return ports.map((port, i) => ({ ...port, container, path: [...path, "ports", i] }));
    })
  );
}

function portClashes(
  { ports }: Agent,
  others: readonly ContainerPort[],
  policy: Settings["portConflict"],
): Finding[] {
  const lead = policy === "skip" ? "not injected: " : "";
  return others.flatMap(({ container, containerPort, protocol, path }) => {
    const port = ports.find(({ number }) => number === containerPort);
    if (!port || (protocol || "TCP") !== "TCP") return [];
    const message = `${lead}container "${container}" and the agent both listen on port ` +
      `${containerPort}; change ${formatPath(port.field)} in the Agent, or ${OPT_OUT}`;
    return policy === "error"
      ? error(message, path)
      : warning("agent/port-conflict", message, path);
  });
}

function sharedPortNames({ ports }: Agent, others: readonly ContainerPort[]): Finding[] {
  return others.flatMap(({ container, name, containerPort, path }) => {
    if (!ports.some((port) => port.name === name && port.number !== containerPort)) return [];
    const message = `container "${container}" and the agent both have a port named "${name}", ` +
      "so a Service that targets that name may reach the wrong one; rename it";
    return warning("agent/port-name", message, path);
  });
}

function stubPortFaults({ ports }: Agent, workload: Workload, { stub }: Pod): Finding[] {
  return stub?.ports.flatMap(({ name, containerPort }, i) => {
    const port = ports.find((port) => (port.name === name) !== (port.number === containerPort));
    if (!port) return [];
    const message = `matches only in part the agent's port "${port.name}", which is ` +
      `${port.number} by ${
        formatPath(port.field)
      }; give it both that name and number, or remove it`;
    return error(message, [...containerPath(workload, stub), "ports", i]);
  }) ?? [];
}

function nameClashes({ spec }: Agent, workload: Workload, pod: Pod): Finding[] {
  return pod.spec.containers.flatMap(({ name }, index) => {
    if (!spec.initContainers.some((container) => container.name === name)) return [];
    return error(`the Agent adds an init container that is also named "${name}"; rename one`, [
      ...containerPath(workload, { list: "containers", index }),
      "name",
    ]);
  });
}

function blockedCompletion(workload: Workload, { stub, hasStub, finishes }: Pod): Finding[] {
  if (!finishes || !hasStub || stub?.list !== "containers") return [];
  const message = `the pod cannot finish while the agent runs; move ${CONTAINER} to initContainers`;
  return [warning("agent/blocks-completion", message, containerPath(workload, stub))];
}
