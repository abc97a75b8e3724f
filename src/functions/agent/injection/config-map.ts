// The ConfigMap that the sidecar mounts, in each namespace that has an injected workload, and its text.
import type { V1ConfigMap } from "@kubernetes/client-node";
import {
  asFields,
  type Fields,
  getIn,
  isFields,
  isList,
  type Path,
  presentKeys,
  setIn,
  sha256,
  type Value,
} from "../../../data/mod.ts";
import { type Context, generatedBy } from "../../../engine/mod.ts";
import { compareUtf8 } from "../../../go/mod.ts";
import {
  CONFIG_MAP,
  isInSyncPhase,
  isKind,
  NAMESPACE,
  readHeader,
  type Resource,
  syncWave,
  validateLabelValue,
  withSyncWave,
} from "../../../kube/mod.ts";
import { writeJson } from "../../../yaml/mod.ts";
import { FUNCTION_NAME } from "../annotations.ts";
import { mayUse } from "../checks/order.ts";
import type { Target } from "../selection/pod.ts";
import type { Settings } from "../settings.ts";
import type { Agent } from "../spec/agent.ts";
import { isInjectedAndEncrypted } from "./encrypted.ts";
import { CERTS_DIRECTORY, mountsCa } from "./sidecar.ts";

const INSTANCE_LABEL = "app.kubernetes.io/instance";

type Namespace = string | undefined;

/** Emits the ConfigMap where it is needed. Returns the checksum for the pods of each namespace. */
export function emitConfigMaps(
  context: Context<Settings>,
  agent: Agent,
  targets: readonly Target[],
): (namespace: Namespace) => string | undefined {
  const { configMap, configChecksum } = context.settings;
  if (!configMap) return () => undefined;

  const name = agent.spec.name_override;
  const namespaceOf = ({ namespace }: Resource) => namespace ?? context.defaultNamespace;
  const namespacesWith = (resources: readonly Resource[], generator: string | undefined) =>
    new Set(
      resources.filter((resource) =>
        (resource.name === name || resource.formerNames.includes(name)) &&
        isKind(resource, CONFIG_MAP) && generatedBy(resource.object) === generator
      ).map(namespaceOf),
    );
  const injected = Map.groupBy(targets, ({ namespace }) => namespace);
  const needed = new Set([
    ...injected.keys(),
    // Under a selector the earlier ConfigMaps stay, for the workloads out of sight.
    ...namespacesWith(context.resources, FUNCTION_NAME),
    ...context.resources.filter(isInjectedAndEncrypted).map(namespaceOf),
  ]);
  const handWritten = namespacesWith(context.visible, undefined);
  const emitted = needed.difference(handWritten);

  const fault = validateLabelValue(agent.spec.labels?.[INSTANCE_LABEL] ?? agent.resource.name);
  if (fault && emitted.size > 0) {
    const message = `cannot be the ConfigMap's label ${INSTANCE_LABEL}: ${fault}`;
    context.error(agent.resource, message, ["metadata", "name"]);
  }

  const file = buildConfigFile(agent);
  for (const namespace of [...emitted].sort()) {
    const object = buildConfigMap(agent, namespace, file);
    const users = injected.get(namespace)?.map(({ workload }) => workload.resource) ?? [];
    context.generate(
      mayUse("argocd", context) ? withWaveOfUsers(object, users, context) : object,
      agent.resource,
    );
  }
  const checksum = configChecksum ? sha256(file).toHex() : undefined;
  return (namespace) => emitted.has(namespace) ? checksum : undefined;
}

/** Returns the ConfigMap in a sync wave no earlier than its Namespace's, and no later than any user's. */
function withWaveOfUsers(configMap: Fields, users: readonly Resource[], context: Context): Fields {
  const { namespace, name } = readHeader(configMap);
  const home = namespace === undefined ? undefined : context.find(NAMESPACE, undefined, namespace);
  // Under a selector, the earlier ConfigMap has the wave that the workloads out of sight need.
  const kept = context.find(CONFIG_MAP, namespace, name);
  const own = syncWave({ object: configMap });
  const wave = [...users, ...kept ? [kept] : []].filter(isInSyncPhase).reduce(
    (earliest, user) => Math.min(earliest, syncWave(user)),
    home && syncWave(home) > 0 ? Math.max(own, syncWave(home)) : own,
  );
  return withSyncWave(configMap, wave);
}

function buildConfigMap({ resource, spec }: Agent, namespace: Namespace, file: string): Fields {
  return {
    ...CONFIG_MAP,
    metadata: {
      name: spec.name_override,
      namespace,
      labels: {
        "app.kubernetes.io/name": "aperture",
        [INSTANCE_LABEL]: resource.name,
        "app.kubernetes.io/component": "aperture-agent",
        "app.kubernetes.io/managed-by": "precast",
        ...spec.labels,
      },
      annotations: spec.annotations,
    },
    data: { "aperture-agent.yaml": file },
  } satisfies V1ConfigMap;
}

/** `spec.config` as written, since the agent has its own defaults, and what the operator adds. */
function buildConfigFile({ resource, spec }: Agent): string {
  const written = asFields(getIn(resource.object, ["spec", "config"]));
  const needsCaFile = mountsCa(spec) && spec.config.agent_functions.client.grpc.tls.ca_file === "";
  const additions: [Path, Value | undefined][] = [
    [["fluxninja", "installation_mode"], "KUBERNETES_SIDECAR"],
    [["server", "listener", "addr"], getIn(written, ["server", "addr"])],
    [
      ["agent_functions", "client", "grpc", "tls", "ca_file"],
      needsCaFile ? `${CERTS_DIRECTORY}/${spec.controller_client_cert.clientCertKeyName}` : null,
    ],
  ];
  const config = additions.reduce(
    (config, [path, value]) => value ? setIn(config, path, value) : config,
    written,
  );
  return `${sortedJson(config, "")}\n`;
}

/** Hosts order keys differently, and the checksum must not depend on the host. */
function sortedJson(value: Value, indent: string): string {
  if (!isList(value) && !isFields(value)) return writeJson(value);
  const inner = `${indent}  `;
  const members = isList(value)
    ? value.map((item) => sortedJson(item, inner))
    : presentKeys(value).sort(compareUtf8).map((key) =>
      `${writeJson(key)}: ${sortedJson(value[key] ?? null, inner)}`
    );
  const body = members.length > 0 ? `\n${inner}${members.join(`,\n${inner}`)}\n${indent}` : "";
  return isList(value) ? `[${body}]` : `{${body}}`;
}
