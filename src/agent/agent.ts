// Reads the Agent in use, and reports all that is wrong with it.
import * as z from "zod/mini";
import { getIn, type Path } from "../data/path.ts";
import { nearest } from "../data/suggest.ts";
import { asFields, entriesOf, own, type Value } from "../data/value.ts";
import type { Context } from "../krm/function.ts";
import type { Resource } from "../krm/resource.ts";
import { CONTAINER } from "./names.ts";
import { type AgentPort, agentPorts, portFaults } from "./ports.ts";
import type { Settings } from "./settings.ts";
import { type AgentSpec, agentSpec } from "./spec.ts";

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

/** Gives undefined if the Agent is too faulty to go on with. */
export function readAgent(context: Context<Settings>, resource: Resource): Agent | undefined {
  warnOfIgnoredFields(context, resource, agentSpec, resource.object.spec, ["spec"]);
  if (context.settings.configMap) refuseSecrets(context, resource);
  const spec = context.parse(resource, agentSpec, ["spec"]);
  if (!spec) return undefined;

  const ports = agentPorts(spec);
  const faults = portFaults(resource.object, ports);
  for (const { message, path } of faults) context.error(resource, message, path);
  checkSpec(context, resource, spec);
  return faults.length > 0
    ? undefined
    : { resource, spec, ports, apiKey: apiKeyOf(resource, spec) };
}

function apiKeyOf(resource: Resource, { secrets }: AgentSpec): Agent["apiKey"] {
  const { create, secretKeyRef: { name, key } } = secrets.fluxNinjaExtension;
  if (!create && name === "") return undefined;
  // kustomize renames the Secret as it did the Agent, and mends references to the original name.
  return { name: name || `${resource.formerNames[0] ?? resource.name}-agent-apikey`, key };
}

function warnOfIgnoredFields(
  context: Context,
  resource: Resource,
  schema: z.ZodMiniObject,
  value: Value | undefined,
  path: Path,
): void {
  for (const [key, child] of entriesOf(asFields(value))) {
    // What precast does not read of `config`, the agent does.
    if (child === null || (schema === agentSpec && key === "config")) continue;
    const field = own(schema.shape, key);
    if (!field) {
      const meant = nearest(key, Object.keys(schema.shape));
      const hint = meant ? `; did you mean "${meant}"?` : "";
      context.warn(resource, `is ignored, as it has no effect on a sidecar${hint}`, [...path, key]);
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
      "is not used, as precast makes no Secret; remove it, and provide the Secret yourself",
      ["spec", "secrets", "fluxNinjaExtension", "value"],
    );
  }
  const { endpoints, client } = spec.config.agent_functions;
  const hasAuthority = spec.controller_client_cert.configMapName || client.grpc.tls.ca_file;
  if (endpoints.length > 0 && !hasAuthority) {
    context.warn(
      resource,
      "precast cannot read the controller's CA from the cluster; " +
        "set spec.controller_client_cert.configMapName, or " +
        "spec.config.agent_functions.client.grpc.tls.ca_file",
      ["spec", "config", "agent_functions", "endpoints"],
    );
  }
}
