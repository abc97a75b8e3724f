// Names that users keep in Git, and that therefore never change.

export const FUNCTION_NAME = "agent";

/** The agent's container. One of this name that the user wrote is a stub. */
export const CONTAINER = "aperture-agent";

/** On a Namespace: `enabled` selects its workloads. */
export const NAMESPACE_LABEL = "aperture-injection";

/** On a pod template: `"true"` or `"false"`. */
export const INJECTION = "sidecar.fluxninja.com/injection";

/** On a pod template: its agent group, in place of the Agent's. */
export const AGENT_GROUP = "sidecar.fluxninja.com/agent-group";

/** On a workload: what was injected. */
export const RECORD = "precast.dev/agent-injected";

/** On a pod template: the SHA-256 of the agent's config file. */
export const CHECKSUM = "precast.dev/agent-config-checksum";
