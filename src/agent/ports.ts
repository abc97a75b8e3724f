// The ports that the agent listens on.
import { InputError } from "../data/error.ts";
import { formatPath, getIn, type Path } from "../data/path.ts";
import type { Fields } from "../data/value.ts";
import type { AgentSpec } from "./spec.ts";

export interface AgentPort {
  readonly name: string;
  readonly number: number;
  /** The field of the Agent that sets it. */
  readonly field: Path;
}

const CONFIG = ["spec", "config"];
const ADDRESS = [...CONFIG, "server", "listener", "addr"];
const OLD_ADDRESS = [...CONFIG, "server", "addr"];

export function agentPorts({ config: { server, dist_cache, otel } }: AgentSpec): AgentPort[] {
  const cachePort = (name: string, key: keyof typeof dist_cache) => ({
    name,
    number: dist_cache[key],
    field: [...CONFIG, "dist_cache", key],
  });
  const otelPort = (name: string, key: keyof typeof otel.ports) => ({
    name,
    number: otel.ports[key],
    field: [...CONFIG, "otel", "ports", key],
  });
  return [
    {
      name: "server",
      number: server.listener.addr ?? server.addr ?? 8080,
      field: server.addr && !server.listener.addr ? OLD_ADDRESS : ADDRESS,
    },
    cachePort("dist-cache", "bind_addr"),
    cachePort("memberlist", "memberlist_bind_addr"),
    otelPort("otel-debug", "debug_port"),
    otelPort("otel-health", "health_check_port"),
    otelPort("otel-pprof", "pprof_port"),
    otelPort("otel-zpages", "zpages_port"),
  ].filter(({ number }) => number !== 0);
}

/** Fields of the Agent that contradict each other. */
export function portFaults(agent: Fields, ports: readonly AgentPort[]): InputError[] {
  const repeats = ports.flatMap((port) => {
    const first = ports.find(({ number }) => number === port.number) ?? port;
    if (first === port) return [];
    const message = `port ${port.number} is also that of ${formatPath(first.field)}; change one`;
    return new InputError(message, port.field);
  });
  const [address, old] = [getIn(agent, ADDRESS), getIn(agent, OLD_ADDRESS)];
  if (!address || !old || address === old) return repeats;
  const message = `differs from ${formatPath(ADDRESS)}, which has replaced it; remove one`;
  return [new InputError(message, OLD_ADDRESS), ...repeats];
}
