// The containers of a pod share its ports. The API server accepts two that listen on the same one,
// but only the first to start can bind it.
import {
  asFields,
  asList,
  asText,
  formatPath,
  getIn,
  memoized,
  type Path,
} from "../../../../data/mod.ts";
import { type Context, type Finding, ignorableError, warning } from "../../../../engine/mod.ts";
import {
  CONFIG_MAP,
  displayName,
  getLabels,
  getPodAnnotations,
  objectRef,
  podAnnotationPath,
} from "../../../../kube/mod.ts";
import { CONTAINER, OPT_OUT } from "../../annotations.ts";
import { lacking } from "../../injection/lists.ts";
import type { Target } from "../../selection/pod.ts";
import type { Settings } from "../../settings.ts";
import type { Agent } from "../../spec/agent.ts";
import { CONTAINER_GROUPS, containerPath, type PlacedContainer } from "../../workload.ts";
import type { AppliedFinder } from "../applied.ts";
import { type Caller, callerFinder, SCRAPED_PORT } from "./callers.ts";
import { configuredPorts, probedPorts, stepPorts } from "./listeners.ts";
import { checkPortNames, checkStubPorts } from "./names.ts";
import { type ConfigReader, readOptions } from "./options.ts";

/** A sign that something other than the agent listens on a port. */
interface PortUse {
  readonly port: number | string;
  readonly sign: string;
  readonly path: Path;
}

/** Reports a pod's conflicts over ports. Returns false if the settings say to skip it for those. */
export type PortChecker = (target: Target) => boolean;

export function portChecker(
  context: Context<Settings>,
  agent: Agent,
  findApplied: AppliedFinder,
): PortChecker {
  const { portConflict } = context.settings;
  const numbers = agent.ports.map(({ number }) => number);
  const agentPorts = new RegExp(`\\b(${numbers.join("|")})\\b`);
  const inNamespace = memoized((namespace: string | undefined) => ({
    findCallers: callerFinder(findApplied, namespace, [
      ...numbers,
      ...agent.ports.map(({ name }) => name),
    ]),
    readConfig: (name: string) =>
      asFields(context.index.resolve(objectRef(CONFIG_MAP, namespace, name))?.object.data),
  }));

  return (target) => {
    const { resource, pod } = target.workload;
    const { findCallers, readConfig } = inNamespace(target.namespace);
    const neighbours = findNeighbours(agent, target);
    const callers = findCallers(getLabels(asFields(getIn(resource.object, pod))));
    const uses = [
      ...neighbours.flatMap((each) => usesInContainer(each, target, readConfig, agentPorts)),
      ...neighbours.flatMap((each) => usesByStep(each, target)),
      ...usesFromOutside(callers, target),
    ];
    const conflicts = uses.length > 0 ? describeConflicts(agent, uses, portConflict) : [];
    context.report(conflicts, resource);
    if (conflicts.length > 0 && portConflict === "skip") return false;
    context.report([
      ...checkStubPorts(agent, target),
      ...checkPortNames(agent, target, neighbours, callers),
    ], resource);
    return true;
  };
}

/** Returns the containers that run alongside the agent. */
function findNeighbours({ spec }: Agent, { written }: Target): PlacedContainer[] {
  const own = asList(written.initContainers);
  const lists = {
    containers: asList(written.containers),
    initContainers: [...own, ...lacking("initContainers", own, spec.initContainers)],
  };
  return CONTAINER_GROUPS.flatMap((list) =>
    lists[list].map((container, index) => ({ container: asFields(container), list, index }))
  ).filter(({ container: { name, restartPolicy }, list }) =>
    name !== CONTAINER && (list === "containers" || restartPolicy === "Always")
  );
}

function usesInContainer(
  neighbour: PlacedContainer,
  { workload }: Target,
  readConfig: ConfigReader,
  agentPorts: RegExp,
): PortUse[] {
  const { container } = neighbour;
  const name = asText(container.name) ?? "";
  const declared = asList(container.ports).map(asFields).map(({ containerPort, protocol }, i) => ({
    port: Number(containerPort),
    isTcp: (protocol || "TCP") === "TCP",
    path: ["ports", i],
  }));
  const options = readOptions(container, readConfig, agentPorts);
  const configured = options.length > 0 ? configuredPorts(options, name) : [];
  return [
    ...declared.filter(({ isTcp }) => isTcp),
    ...probedPorts(container),
    // An option does not tell the protocol, and a declaration does.
    ...configured.filter(({ port }) => !declared.some((other) => other.port === port)),
  ].filter(({ port }) => agentPorts.test(String(port))).map(({ port, path }) => ({
    port,
    sign: `container "${name}" and the agent both listen on port ${port}`,
    path: [...containerPath(workload, neighbour), ...path],
  }));
}

function usesByStep(neighbour: PlacedContainer, { workload }: Target): PortUse[] {
  return stepPorts(neighbour.container).map(({ port, path }) => ({
    port,
    sign: `the Dataflow step and the agent both listen on port ${port}`,
    path: [...containerPath(workload, neighbour), ...path],
  }));
}

function usesFromOutside(callers: readonly Caller[], { workload, pod }: Target): PortUse[] {
  const scraped = asText(getPodAnnotations(workload)[SCRAPED_PORT]);
  const use = (caller: string, port: number | string, path: Path) => ({
    port,
    sign: `${caller} calls port ${port} of the pod, and the agent would take that port`,
    path,
  });
  return [
    ...callers.map(({ resource, port }) =>
      use(displayName(resource), port, [...workload.pod, "spec"])
    ),
    ...scraped
      ? [use("Prometheus", Number(scraped), podAnnotationPath(workload.pod, SCRAPED_PORT))]
      : [],
    // A port that the stub declares is the one that these callers are meant for.
  ].filter(({ port }) => !pod.stub?.ports.some(({ containerPort }) => containerPort === port));
}

function describeConflicts(
  { ports }: Agent,
  uses: readonly PortUse[],
  policy: Settings["portConflict"],
): Finding[] {
  const lead = policy === "skip" ? "not injected: " : "";
  const report = policy === "error" ? ignorableError : warning;
  return ports.flatMap(({ number, field }) => {
    const use = uses.find(({ port }) => port === number);
    if (!use) return [];
    const cure = `change ${formatPath(field)} in the Agent, or ${OPT_OUT}`;
    return report("agent/port-conflict", `${lead}${use.sign}; ${cure}`, use.path);
  });
}
