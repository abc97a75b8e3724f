// What the sidecar needs and precast leaves to the user: its API key, and access to the API server.
import { asFields, asList, asText, memoized } from "../../../data/mod.ts";
import { type Context, ignorableError } from "../../../engine/mod.ts";
import {
  displayName,
  isLocalConfig,
  objectRef,
  SERVICE_ACCOUNT,
  type Workload,
} from "../../../kube/mod.ts";
import type { Agent } from "../spec/agent.ts";
import type { Pod, Target } from "../selection/pod.ts";
import { findStubs } from "../workload.ts";

const TOKEN_DIRECTORY = "/var/run/secrets/kubernetes.io/serviceaccount";

/** Call this once the targets are injected. */
export function checkTokens(context: Context, targets: readonly Target[]): void {
  const findAccount = memoized((namespace: string | undefined) =>
    memoized((name: string) => {
      const account = context.index.resolve(objectRef(SERVICE_ACCOUNT, namespace, name));
      return account && !isLocalConfig(account.object) ? account : undefined;
    })
  );
  for (const { workload, pod, namespace, written } of targets) {
    const account = findAccount(namespace)(accountName(pod));
    const isAutomounted = written.automountServiceAccountToken ??
      account?.object.automountServiceAccountToken;
    if (isAutomounted !== false || mountsToken(workload)) continue;
    const cause = account && written.automountServiceAccountToken !== false
      ? ` from ${displayName(account)}`
      : "";
    const message =
      `the agent watches pods and nodes, but gets no service account token${cause}; ` +
      `set this to true, or mount a token at ${TOKEN_DIRECTORY} with the Agent's extraVolumeMounts`;
    const path = [...workload.pod, "spec", "automountServiceAccountToken"];
    context.report([ignorableError("agent/no-token", message, path)], workload.resource);
  }
}

/** Whether the agent has a mount at the token's directory, inside it, or above it among secrets. */
function mountsToken(workload: Workload): boolean {
  return findStubs(workload).flatMap(({ container }) => asList(container.volumeMounts)).some(
    (mount) => {
      // /var/run is a link to /run.
      const path = (asText(asFields(mount).mountPath) ?? "").replace(/^\/run\//, "/var/run/");
      return path.startsWith(TOKEN_DIRECTORY) ||
        (path.startsWith("/var/run/secrets") && TOKEN_DIRECTORY.startsWith(path));
    },
  );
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
