import * as z from "zod/mini";
import { described, nonEmptyText } from "../../kube/mod.ts";

export const settings = z.strictObject({
  name: described(
    "The Agent to use, if several are in sidecar mode.",
    z.optional(nonEmptyText),
  ),
  unknownNamespace: described(
    "What to do with a workload whose Namespace is neither in the input nor listed by the Agent. " +
      "auto injects if the workload has no namespace or the Agent lists none.",
    z._default(z.enum(["auto", "inject", "skip"]), "auto"),
  ),
  nativeSidecar: described(
    "When the agent is an init container that keeps running, which needs Kubernetes 1.29. " +
      "auto is for pods that run to completion.",
    z._default(z.enum(["auto", "always", "never"]), "auto"),
  ),
  hostNetwork: described(
    "What to do with a pod on the host's network, where the agent would take ports of the node.",
    z._default(z.enum(["skip", "inject"]), "skip"),
  ),
  portConflict: described(
    "What to do when another container listens on a port of the agent.",
    z._default(z.enum(["error", "warn", "skip"]), "error"),
  ),
  configMap: described(
    "Emit the agent's ConfigMap in each namespace that has an injected workload.",
    z._default(z.boolean(), true),
  ),
  configChecksum: described(
    "Put a checksum of the emitted config on each pod template, so that a change rolls the pods.",
    z._default(z.boolean(), true),
  ),
  uninject: described(
    "Undo all earlier injection and inject nothing. Needs no Agent.",
    z._default(z.boolean(), false),
  ),
});

export type Settings = z.output<typeof settings>;
