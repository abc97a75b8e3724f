// Reads the Agent in use, with the ports that it listens on, and reports all that is wrong with it.
import * as z from "zod/mini";
import {
  asFields,
  type Fields,
  formatPath,
  getIn,
  InputError,
  nearest,
  own,
  type Path,
  presentEntries,
  type Value,
} from "../../../data/mod.ts";
import type { Context } from "../../../engine/mod.ts";
import type { Resource } from "../../../kube/mod.ts";
import { CONTAINER } from "../annotations.ts";
import type { Settings } from "../settings.ts";
import { type AgentSpec, agentSpec } from "./schema.ts";

export interface AgentPort {
  readonly name: string;
  readonly number: number;
  /** The field of the Agent that sets it. */
  readonly field: Path;
}

const CONFIG = ["spec", "config"];
const ADDRESS = [...CONFIG, "server", "listener", "addr"];
const OLD_ADDRESS = [...CONFIG, "server", "addr"];

function agentPorts({ config: { server, dist_cache, otel } }: AgentSpec): AgentPort[] {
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
function validatePorts(agent: Fields, ports: readonly AgentPort[]): InputError[] {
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

/** The Agent in use. */
export interface Agent {
  readonly resource: Resource;
  readonly spec: AgentSpec;
  readonly ports: readonly AgentPort[];
  /** Where the pods find the API key, if they are given one. */
  readonly apiKey: { readonly name: string; readonly key: string } | undefined;
}

export const API_KEY_VARIABLE = "APERTURE_AGENT_FLUXNINJA_API_KEY";

/** Fields of `spec.config` that must stay out of a ConfigMap, and the variable to use for each. */
const SECRET_FIELDS = [
  { path: ["etcd", "password"], variable: "APERTURE_AGENT_ETCD_PASSWORD" },
  { path: ["fluxninja", "api_key"], variable: API_KEY_VARIABLE },
  { path: ["fluxninja", "agent_api_key"], variable: API_KEY_VARIABLE },
];

/** Returns undefined if the Agent is too faulty to go on with. */
export function readAgent(context: Context<Settings>, resource: Resource): Agent | undefined {
  warnOfIgnoredFields(context, resource, agentSpec, resource.object.spec, ["spec"]);
  if (context.settings.configMap) refuseSecrets(context, resource);
  const spec = context.parse(resource, agentSpec, ["spec"]);
  if (!spec) return undefined;

  const ports = agentPorts(spec);
  const faults = validatePorts(resource.object, ports);
  for (const { message, path } of faults) context.error(resource, message, path);
  checkSpec(context, resource, spec);
  return faults.length > 0
    ? undefined
    : { resource, spec, ports, apiKey: apiKeySecret(resource, spec) };
}

function apiKeySecret(resource: Resource, { secrets }: AgentSpec): Agent["apiKey"] {
  const { create, secretKeyRef: { name, key } } = secrets.fluxNinjaExtension;
  if (!create && name === "") return undefined;
  // kustomize renames the Secret as it did the Agent, and updates references to the original name.
  return { name: name || `${resource.formerNames[0] ?? resource.name}-agent-apikey`, key };
}

/**
 * Fields that get no warning. The agent itself reads all of `config`. The other two are for a
 * DaemonSet, but Aperture's Helm chart always writes them, so the user cannot remove them.
 */
const UNCHECKED_FIELDS = ["config", "minReadySeconds", "serviceAccount"];

function warnOfIgnoredFields(
  context: Context,
  resource: Resource,
  schema: z.ZodMiniObject,
  value: Value | undefined,
  path: Path,
): void {
  for (const [key, child] of presentEntries(asFields(value))) {
    if (child === null || (schema === agentSpec && UNCHECKED_FIELDS.includes(key))) continue;
    const field = own(schema.shape, key);
    if (!field) {
      const meant = nearest(key, Object.keys(schema.shape));
      const hint = meant ? `; did you mean "${meant}"?` : "";
      context.warn(
        resource,
        "agent/ignored-field",
        `is ignored, as it has no effect on a sidecar${hint}`,
        [...path, key],
      );
    } else if (
      field instanceof z.ZodMiniPrefault && field.def.innerType instanceof z.ZodMiniObject
    ) {
      warnOfIgnoredFields(context, resource, field.def.innerType, child, [...path, key]);
    }
  }
}

function refuseSecrets(context: Context, resource: Resource): void {
  for (const { path, variable } of SECRET_FIELDS) {
    const field = ["spec", "config", ...path];
    if ((getIn(resource.object, field) ?? "") === "") continue;
    context.error(
      resource,
      "would put a secret in a ConfigMap; " +
        `remove it, and set ${variable} from a secretKeyRef in spec.extraEnvVars`,
      field,
    );
  }
}

function checkSpec(context: Context, resource: Resource, spec: AgentSpec): void {
  const namesake = spec.initContainers.findIndex(({ name }) => name === CONTAINER);
  if (namesake >= 0) {
    const path = ["spec", "initContainers", namesake, "name"];
    context.error(resource, `"${CONTAINER}" is the name of the sidecar; choose another`, path);
  }
  if (spec.secrets.fluxNinjaExtension.value !== "") {
    context.warn(
      resource,
      "agent/inline-secret",
      "is not used, as precast makes no Secret; remove it, and provide the Secret yourself",
      ["spec", "secrets", "fluxNinjaExtension", "value"],
    );
  }
  const { endpoints, client } = spec.config.agent_functions;
  const hasAuthority = spec.controller_client_cert.configMapName || client.grpc.tls.ca_file;
  if (endpoints.length > 0 && !hasAuthority) {
    context.warn(
      resource,
      "agent/missing-ca",
      "precast cannot read the controller's CA from the cluster; " +
        "set spec.controller_client_cert.configMapName, or " +
        "spec.config.agent_functions.client.grpc.tls.ca_file",
      ["spec", "config", "agent_functions", "endpoints"],
    );
  }
}
