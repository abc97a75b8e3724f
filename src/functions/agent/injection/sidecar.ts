// The container and the volumes that an Agent adds to a pod. Workloads share these values.
import type { V1EnvVar, V1Probe, V1SecurityContext } from "@kubernetes/client-node";
import { type Fields, nonEmpty, type Value } from "../../../data/mod.ts";
import { CONFIG_VOLUME, type SingleField } from "../annotations.ts";
import { type Agent, API_KEY_VARIABLE } from "../spec/agent.ts";
import type { AgentSpec } from "../spec/schema.ts";
import { lacking, type ListName } from "./lists.ts";

export const CERTS_DIRECTORY = "/etc/aperture/aperture-agent/certs";
const CONFIG_DIRECTORY = "/etc/aperture/aperture-agent/config";
const DEFAULT_USER = 1001;

export interface Sidecar {
  readonly fields: Readonly<Record<SingleField, Value | undefined>>;
  readonly lists: Readonly<Record<ListName, readonly Fields[]>>;
}

/** What the sidecar takes from each pod. */
export interface Variant {
  /** The pod's own agent group. */
  readonly group?: string;
  readonly isNative?: boolean;
  /** The pod's own `securityContext`. */
  readonly security?: {
    readonly runAsUser?: number | string;
    readonly runAsNonRoot?: boolean | string;
  };
}

export function buildSidecar(agent: Agent, { group, isNative, security }: Variant = {}): Sidecar {
  const { spec, ports } = agent;
  const caVolume = nonEmpty(spec.controller_client_cert.configMapName);
  return {
    fields: {
      "image": imageReference(spec),
      "imagePullPolicy": spec.image.pullPolicy,
      "restartPolicy": isNative ? "Always" : undefined,
      "command": nonEmpty(spec.command),
      "args": nonEmpty(spec.args),
      "resources.limits": nonEmpty(spec.resources.limits),
      "resources.requests": nonEmpty(spec.resources.requests),
      "securityContext": buildSecurityContext(spec, security),
      "lifecycle": nonEmpty(spec.lifecycleHooks),
      "livenessProbe": nonEmpty(spec.customLivenessProbe) ?? buildProbe(spec, "liveness"),
      "readinessProbe": nonEmpty(spec.customReadinessProbe) ?? buildProbe(spec, "readiness"),
    },
    lists: {
      ports: ports.map(({ name, number }) => ({ name, containerPort: number, protocol: "TCP" })),
      env: layered("env", spec.extraEnvVars, builtInEnv(agent, group)),
      envFrom: [
        ...spec.extraEnvVarsCM ? [{ configMapRef: { name: spec.extraEnvVarsCM } }] : [],
        ...spec.extraEnvVarsSecret ? [{ secretRef: { name: spec.extraEnvVarsSecret } }] : [],
      ],
      volumeMounts: layered("volumeMounts", spec.extraVolumeMounts, [
        { name: CONFIG_VOLUME, mountPath: CONFIG_DIRECTORY },
        ...mountsCa(spec) ? [{ name: caVolume, mountPath: CERTS_DIRECTORY }] : [],
      ]),
      imagePullSecrets: spec.image.pullSecrets.map((name) => ({ name })),
      initContainers: spec.initContainers,
      volumes: layered("volumes", spec.extraVolumes, [
        configMapVolume(CONFIG_VOLUME, spec.name_override),
        ...caVolume ? [configMapVolume(caVolume, caVolume)] : [],
      ]),
    },
  };
}

/** The agent needs the controller's CA only if it has a controller to call. */
export function mountsCa({ controller_client_cert, config }: AgentSpec): boolean {
  return controller_client_cert.configMapName !== "" && config.agent_functions.endpoints.length > 0;
}

function layered(list: ListName, extra: readonly Fields[], builtIn: readonly Fields[]): Fields[] {
  return [...extra, ...lacking(list, extra, builtIn)];
}

function imageReference({ image: { registry, repository, tag, digest } }: AgentSpec): string {
  return `${registry && `${registry}/`}${repository}${digest ? `@${digest}` : `:${tag}`}`;
}

/** A container's fields override the pod's, so a default is left out where the pod says otherwise. */
function buildSecurityContext(
  { containerSecurityContext }: AgentSpec,
  pod: Variant["security"] = {},
): Fields | undefined {
  const { enabled, runAsUser, runAsGroup, runAsNonRoot, ...rest } = containerSecurityContext;
  if (!enabled) return undefined;
  // An Agent that asks for runAsNonRoot could not start as the user of a pod that runs as root.
  const inheritsUser = (pod.runAsUser ?? DEFAULT_USER) !== DEFAULT_USER &&
    !(runAsNonRoot && pod.runAsUser === 0);
  return {
    runAsUser: runAsUser ?? (inheritsUser ? undefined : DEFAULT_USER),
    runAsGroup,
    runAsNonRoot: runAsNonRoot ?? (pod.runAsNonRoot ? undefined : false),
    ...rest,
  } satisfies V1SecurityContext;
}

function buildProbe(spec: AgentSpec, sort: "liveness" | "readiness"): Fields | undefined {
  const { enabled, initialDelaySeconds, ...timing } = spec[`${sort}Probe`];
  if (!enabled) return undefined;
  return {
    httpGet: {
      path: `/v1/status/system/${sort}`,
      port: "server",
      scheme: spec.config.server.tls.enabled ? "HTTPS" : "HTTP",
    },
    initialDelaySeconds: initialDelaySeconds || undefined,
    ...timing,
  } satisfies V1Probe;
}

function builtInEnv({ spec, apiKey }: Agent, podGroup: string | undefined): Fields[] {
  const group = podGroup || spec.config.agent_info.agent_group;
  const fromField = (fieldPath: string) => ({ fieldRef: { apiVersion: "v1", fieldPath } });
  return [
    { name: "NODE_NAME", valueFrom: fromField("spec.nodeName") },
    ...group ? [{ name: "APERTURE_AGENT_AGENT_INFO_AGENT_GROUP", value: group }] : [],
    {
      name: "APERTURE_AGENT_SERVICE_DISCOVERY_KUBERNETES_POD_NAME",
      valueFrom: fromField("metadata.name"),
    },
    { name: "APERTURE_AGENT_SERVICE_DISCOVERY_KUBERNETES_ENABLED", value: "false" },
    ...apiKey
      ? [{ name: API_KEY_VARIABLE, valueFrom: { secretKeyRef: { ...apiKey, optional: false } } }]
      : [],
  ] satisfies V1EnvVar[];
}

function configMapVolume(name: string, configMap: string): Fields {
  return { name, configMap: { name: configMap, defaultMode: 0o644 } };
}
