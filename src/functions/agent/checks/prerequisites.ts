// What the sidecar needs and precast leaves to the user: its API key, and access to the API server.
import { asFields, asList, asText, memoized } from "../../../data/mod.ts";
import type { Context } from "../../../engine/mod.ts";
import { SERVICE_ACCOUNT } from "../../../kube/mod.ts";
import type { Agent } from "../spec/agent.ts";
import type { Pod, Target } from "../selection/pod.ts";
import { findStubs } from "../workload.ts";

const TOKEN_DIRECTORY = "/var/run/secrets/kubernetes.io/serviceaccount";

export function warnOfMissingTokens(context: Context, targets: readonly Target[]): void {
  const findAccount = memoized((namespace: string | undefined) =>
    memoized((name: string) => context.find(SERVICE_ACCOUNT, namespace, name))
  );
  for (const { workload, pod, namespace, written } of targets) {
    const account = findAccount(namespace)(accountName(pod));
    if (
      (written.automountServiceAccountToken ?? account?.object.automountServiceAccountToken) !==
        false
    ) continue;
    const mounts = findStubs(workload).flatMap(({ container }) => asList(container.volumeMounts));
    if (mounts.some((mount) => asText(asFields(mount).mountPath)?.startsWith(TOKEN_DIRECTORY))) {
      continue;
    }
    context.warn(
      workload.resource,
      "agent/no-token",
      "the agent watches pods and nodes, but gets no service account token; set this to true, " +
        `or mount a token at ${TOKEN_DIRECTORY} with the Agent's extraVolumeMounts`,
      [...workload.pod, "spec", "automountServiceAccountToken"],
    );
  }
}

function accountName({ spec }: Pod): string {
  return spec.serviceAccountName || spec.serviceAccount || "default";
}

/** What the operator would create for the injected pods, and precast leaves to the user. */
export function reportPrerequisites(
  context: Context,
  { resource, apiKey }: Agent,
  targets: readonly Target[],
): void {
  if (targets.length === 0) return;
  const formatNames = (getName: (target: Target) => string) => {
    const names = targets.map((target) =>
      target.namespace ? `${target.namespace}/${getName(target)}` : getName(target)
    );
    return [...new Set(names)].sort().join(", ");
  };

  if (apiKey) {
    context.info(
      resource,
      `precast makes no Secret; provide the API key as "${apiKey.key}" in Secret ` +
        formatNames(() => apiKey.name),
    );
  }
  context.info(
    resource,
    "precast makes no RBAC; grant get, list and watch on pods and nodes to ServiceAccount " +
      formatNames(({ pod }) => accountName(pod)),
  );
}
