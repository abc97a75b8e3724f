// What a ResourceQuota demands of each pod, and what it allows to all of them together.
import { asFields, asList, asText, type Fields, findEntries, getIn } from "../../../../data/mod.ts";
import { displayName, type Kind, parseQuantity, type Resource } from "../../../../kube/mod.ts";
import { isUnset } from "../../workload.ts";
import type { AdmissionCheck, Violation } from "./check.ts";
import {
  type Amounts,
  COMPUTE_RESOURCES,
  excesses,
  type PodRequirements,
  podTotals,
  readAmounts,
  readRequirements,
  type Requirements,
} from "./resources.ts";

export const RESOURCE_QUOTA: Kind = { apiVersion: "v1", kind: "ResourceQuota" };

/** So many pods of one spec. */
interface Replicas {
  readonly spec: Fields;
  readonly count: number;
}

export function quotaCheck(quota: Resource, defaults: Requirements): AdmissionCheck {
  const hard = hardLimits(quota);
  const required = [...hard.keys()].map(parseKey).filter(({ resource }) =>
    COMPUTE_RESOURCES.includes(resource)
  );
  return {
    code: "agent/quota",
    judge: displayName(quota),
    cure: "change the Agent's resources, or the quota",
    violations(spec) {
      const pod = readRequirements(spec, defaults);
      if (!isInScope(quota, spec, pod)) return [];
      // A pod with resources of its own need not state them for each container.
      const unstated = pod.podLevel.requests.size > 0
        ? []
        : required.flatMap(({ side, resource }) =>
          pod.containers.filter((container) => !container[side].has(resource)).map(({ name }) => ({
            rule: `${side}.${resource}`,
            message: `container "${name}" needs ${side}.${resource}`,
          }))
        );
      const used = addUsage(new Map(), quota, [{ spec, count: 1 }], defaults);
      return [...unstated, ...exceededLimits("one pod takes", quota, used)];
    },
  };
}

/** Returns `usage` with what `pods` take of the quota added, by the quota's own keys. */
export function addUsage(
  usage: Amounts,
  quota: Resource,
  pods: readonly Replicas[],
  defaults: Requirements,
): Amounts {
  const hard = hardLimits(quota);
  const used = new Map(usage);
  for (const { spec, count } of pods) {
    const pod = readRequirements(spec, defaults);
    if (!isInScope(quota, spec, pod)) continue;
    const totals = podTotals(pod);
    for (const key of hard.keys()) {
      const { side, resource } = parseKey(key);
      const each = key === "pods" ? parseQuantity("1") : totals[side].get(resource);
      if (each) {
        used.set(key, {
          ...each,
          nanos: (used.get(key)?.nanos ?? 0n) + BigInt(count) * each.nanos,
        });
      }
    }
  }
  return used;
}

export function exceededLimits(subject: string, quota: Resource, usage: Amounts): Violation[] {
  return excesses(subject, usage, "the quota", hardLimits(quota));
}

function hardLimits({ object }: Resource): Amounts {
  return readAmounts(getIn(object, ["spec", "hard"]));
}

/** In a quota, `cpu` is short for `requests.cpu`. */
function parseKey(key: string): { side: keyof Requirements; resource: string } {
  const resource = key.replace(/^(requests|limits)\./, "");
  return { side: key.startsWith("limits.") ? "limits" : "requests", resource };
}

function isInScope({ object }: Resource, spec: Fields, pod: PodRequirements): boolean {
  const { scopes, scopeSelector } = asFields(object.spec);
  const terms = [
    ...asList(scopes).map((scopeName): Fields => ({ scopeName, operator: "Exists" })),
    ...asList(asFields(scopeSelector).matchExpressions).map(asFields),
  ];
  return terms.every(({ scopeName, operator, values }) => {
    switch (scopeName) {
      case "BestEffort":
      case "NotBestEffort":
        return isBestEffort(pod) === (scopeName === "BestEffort");
      case "Terminating":
      case "NotTerminating":
        return isUnset(spec.activeDeadlineSeconds) === (scopeName === "NotTerminating");
      case "PriorityClass": {
        const name = asText(spec.priorityClassName) ?? "";
        const isListed = isUnset(values) ? name !== "" : asList(values).includes(name);
        return isListed === (operator === "In" || operator === "Exists");
      }
      case "CrossNamespacePodAffinity":
        return findEntries(spec.affinity, new Set(["namespaces", "namespaceSelector"]), [])
          .some(({ value }) => !isUnset(value));
      default:
        return false;
    }
  });
}

function isBestEffort(pod: PodRequirements): boolean {
  const { requests, limits } = podTotals(pod);
  return COMPUTE_RESOURCES.every((resource) =>
    !requests.get(resource)?.nanos && !limits.get(resource)?.nanos
  );
}
