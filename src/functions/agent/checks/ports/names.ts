// Ports that share a name with one of the agent's.
import { asFields, asList, formatPath } from "../../../../data/mod.ts";
import { error, type Finding, ignorableError, warning } from "../../../../engine/mod.ts";
import { displayName } from "../../../../kube/mod.ts";
import type { Pod, Target } from "../../selection/pod.ts";
import type { Agent } from "../../spec/agent.ts";
import { containerPath, type PlacedContainer } from "../../workload.ts";
import type { Caller } from "./callers.ts";

export function checkStubPorts({ ports }: Agent, { workload, pod: { stub } }: Target): Finding[] {
  return stub?.ports.flatMap(({ name, containerPort }, i) => {
    const port = ports.find((port) => (port.name === name) !== (port.number === containerPort));
    if (!port) return [];
    const message =
      `matches only in part the agent's port "${port.name}", which is ${port.number} ` +
      `by ${formatPath(port.field)}; give it both that name and number, or remove it`;
    return error(message, [...containerPath(workload, stub), "ports", i]);
  }) ?? [];
}

/** A Service takes the first port of a name, looking in `containers` before `initContainers`. */
export function checkPortNames(
  { ports }: Agent,
  { workload, pod }: Target,
  neighbours: readonly PlacedContainer[],
  callers: readonly Caller[],
): Finding[] {
  return neighbours.flatMap((neighbour) =>
    asList(neighbour.container.ports).map(asFields).flatMap(({ name, containerPort }, i) => {
      if (!ports.some((port) => port.name === name && port.number !== containerPort)) return [];
      const path = [...containerPath(workload, neighbour), "ports", i];
      const shared =
        `container "${neighbour.container.name}" and the agent both have a port named "${name}"`;
      const caller = isAgentBefore(neighbour, pod) && callers.find(({ port }) => port === name);
      return caller
        ? ignorableError(
          "agent/port-name",
          `${shared}, so ${displayName(caller.resource)} would reach the agent; rename it`,
          path,
        )
        : warning(
          "agent/port-name",
          `${shared}, so what targets that name may reach the wrong one; rename it`,
          path,
        );
    })
  );
}

function isAgentBefore(
  { list, index }: PlacedContainer,
  { stub, hasStub, isNative }: Pod,
): boolean {
  if (isNative !== (list === "initContainers")) return !isNative;
  return hasStub && stub !== undefined && stub.index < index;
}
