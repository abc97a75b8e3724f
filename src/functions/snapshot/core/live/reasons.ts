// Why a ConfigMap gets no copy: the input shows that Git does not hold what the cluster does.
import { asFields, memoized, nonEmpty } from "../../../../data/mod.ts";
import { type Finding, info, warning } from "../../../../engine/mod.ts";
import {
  isEncrypted,
  isSkippedByApplier,
  labelOrAnnotation,
  type Resource,
} from "../../../../kube/mod.ts";
import { isAskedFor } from "../annotations.ts";
import type { Write } from "./scripts.ts";
import { writeFinder } from "./writes.ts";

const REASONS = {
  encrypted: "SOPS has encrypted it",
  skipped: "its applier is told to skip it",
  filled: "a controller fills it",
  written: "something in the input writes to it",
  empty: "it is empty, as a placeholder is",
};

export type LiveReason = keyof typeof REASONS;

/** Returns why a ConfigMap must keep its own name, or undefined if it can be copied. */
export type WhyLive = (configMap: Resource) => LiveReason | undefined;

/** Labels and annotations by which a ConfigMap asks for its data to be filled in. */
const FILL_REQUESTS = [
  "avp.kubernetes.io/path",
  "config.kubernetes.io/apply-time-mutation",
  "config.openshift.io/inject-trusted-cabundle",
  "control-plane.alpha.kubernetes.io/leader",
  "reflector.v1.k8s.emberstack.com/reflects",
  "replicator.v1.mittwald.de/replicate-from",
  "service.alpha.openshift.io/inject-cabundle",
  "service.beta.openshift.io/inject-cabundle",
];

/** `resources` are searched for writers, when the first ConfigMap is asked about. */
export function liveReasonFinder(
  resources: readonly Resource[],
  defaultNamespace?: string,
): WhyLive {
  let findWrites: ((configMap: Resource) => Write[]) | undefined;
  return memoized((configMap: Resource): LiveReason | undefined => {
    if (isSkippedByApplier(configMap)) return "skipped";
    const writes = (findWrites ??= writeFinder(resources, defaultNamespace))(configMap);
    if (asksToBeFilled(configMap) || writes.some(({ isByArgo }) => isByArgo)) return "filled";
    if (isEncrypted(configMap)) return "encrypted";
    // The rest are signs, not proof, so the user can overrule them.
    if (isAskedFor(configMap)) return undefined;
    if (writes.length > 0) return "written";
    return isEmpty(configMap) ? "empty" : undefined;
  });
}

/** Says why an object stays live. It is a warning only if the user has asked for that very object. */
export function staysLive(resource: Resource, reason: LiveReason): Finding {
  const message = `stays live, as ${REASONS[reason]}`;
  return isAskedFor(resource)
    ? warning("snapshot/stays-live", message, [], resource)
    : info(message, [], resource);
}

function asksToBeFilled(configMap: Resource): boolean {
  return labelOrAnnotation(configMap, "workflows.argoproj.io/configmap-type") === "Cache" ||
    FILL_REQUESTS.some((key) => (labelOrAnnotation(configMap, key) ?? "false") !== "false");
}

/** Data that is no map is left for the check of its copy to refuse. */
function isEmpty({ object }: Resource): boolean {
  return [object.data ?? {}, object.binaryData ?? {}].every((data) =>
    data === asFields(data) && !nonEmpty(data)
  );
}
