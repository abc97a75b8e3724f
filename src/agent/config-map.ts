// The ConfigMap that the sidecar mounts: one in each namespace that has an injected workload.
import type { V1ConfigMap } from "@kubernetes/client-node";
import { sha256 } from "../data/hash.ts";
import type { Fields } from "../data/value.ts";
import type { Context } from "../krm/function.ts";
import { generatorOf } from "../krm/marks.ts";
import { CONFIG_MAP, isKind, type Resource } from "../krm/resource.ts";
import { labelValueFault } from "../kube/names.ts";
import type { Agent } from "./agent.ts";
import { configFileOf } from "./config-file.ts";
import { FUNCTION_NAME } from "./names.ts";
import type { Settings } from "./settings.ts";

const INSTANCE_LABEL = "app.kubernetes.io/instance";

type Namespace = string | undefined;

/** Emits the ConfigMap where it is needed. Gives the checksum for the pods of each namespace. */
export function emitConfigMaps(
  context: Context<Settings>,
  agent: Agent,
  injected: readonly Namespace[],
): (namespace: Namespace) => string | undefined {
  const { configMap, configChecksum } = context.settings;
  if (!configMap) return () => undefined;

  const name = agent.spec.name_override;
  const namespacesWith = (resources: readonly Resource[], generator: string | undefined) =>
    new Set(
      resources.filter((resource) =>
        (resource.name === name || resource.formerNames.includes(name)) &&
        isKind(resource, CONFIG_MAP) && generatorOf(resource.object) === generator
      ).map(({ namespace }) => namespace ?? context.defaultNamespace),
    );
  // One that was not withdrawn may serve workloads out of sight, so it is kept up to date.
  const needed = new Set(injected).union(namespacesWith(context.resources, FUNCTION_NAME));
  const handWritten = namespacesWith([...context.resources, ...context.readOnly], undefined);
  const emitted = needed.difference(handWritten);

  const fault = labelValueFault(agent.spec.labels?.[INSTANCE_LABEL] ?? agent.resource.name);
  if (fault && emitted.size > 0) {
    const message = `cannot be the ConfigMap's label ${INSTANCE_LABEL}: ${fault}`;
    context.error(agent.resource, message, ["metadata", "name"]);
  }

  const file = configFileOf(agent);
  for (const namespace of [...emitted].sort()) {
    context.generate(configMapOf(agent, namespace, file), agent.resource);
  }
  const checksum = configChecksum ? sha256(file).toHex() : undefined;
  return (namespace) => emitted.has(namespace) ? checksum : undefined;
}

function configMapOf({ resource, spec }: Agent, namespace: Namespace, file: string): Fields {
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
