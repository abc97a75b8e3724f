// The names, labels and annotations that users keep in Git. One annotation records what was
// injected into a workload, so that it can be taken out again.
import * as z from "zod/mini";
import type { JsonRecord } from "../../engine/mod.ts";

export const FUNCTION_NAME = "agent";

/** The agent's container. One of this name that the user wrote is a stub. */
export const CONTAINER = "aperture-agent";

/** The volume of the agent's ConfigMap. */
export const CONFIG_VOLUME = "aperture-agent-config";

/** On a Namespace: `enabled` selects its workloads. */
export const NAMESPACE_LABEL = "aperture-injection";

/** On a pod template: `"true"` or `"false"`. */
export const INJECTION = "sidecar.fluxninja.com/injection";

/** How a message says to leave a workload out. */
export const OPT_OUT = `annotate the pod with ${INJECTION}: "false"`;

/** On a pod template: its agent group, in place of the Agent's. */
export const AGENT_GROUP = "sidecar.fluxninja.com/agent-group";

/** On a workload: what was injected. */
export const RECORD = "precast.dev/agent-injected";

/** On a pod template: the SHA-256 of the agent's config file. */
export const CHECKSUM = "precast.dev/agent-config-checksum";

/** The fields of the container that are filled whole, in the order in which they are written. */
export const SINGLE_FIELDS = [
  "image",
  "imagePullPolicy",
  "restartPolicy",
  "command",
  "args",
  "resources.limits",
  "resources.requests",
  "securityContext",
  "lifecycle",
  "livenessProbe",
  "readinessProbe",
] as const;

export type SingleField = typeof SINGLE_FIELDS[number];

const keys = z.optional(z.array(z.string()));

const schema = z.strictObject({
  /** The stub's image was `auto`. */
  auto: z.optional(z.boolean()),
  /** There was no stub. */
  created: z.optional(z.boolean()),
  /** Of the values that were injected. Records that older releases wrote may lack it, or `names`. */
  digest: z.optional(z.string()),
  env: keys,
  envFrom: keys,
  fields: z.optional(z.array(z.enum(SINGLE_FIELDS))),
  imagePullSecrets: keys,
  initContainers: keys,
  /** Of the ConfigMaps, Secrets and claims in the injected values, which the digest leaves out. */
  names: keys,
  ports: keys,
  volumeMounts: keys,
  volumes: keys,
});

export type InjectionRecord = Readonly<z.output<typeof schema>>;

/** Fixes the order of the keys, at less cost than a list of them for `JSON.stringify`. */
const IN_ORDER = Object.fromEntries(
  Object.keys(schema.shape).sort().map((key) => [key, undefined]),
);

export function formatRecord(record: InjectionRecord): string {
  return JSON.stringify({ ...IN_ORDER, ...record });
}

export const INJECTION_RECORD: JsonRecord<InjectionRecord> = {
  key: RECORD,
  schema,
  ifDamaged: "cannot read this record of the earlier injection; restore it from version control, " +
    `or remove it along with the ${CONTAINER} container and its volumes`,
};
