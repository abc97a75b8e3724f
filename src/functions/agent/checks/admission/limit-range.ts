// What a namespace's LimitRanges give to a pod, and what they demand of it.
import { asFields, asList, type Fields, getIn } from "../../../../data/mod.ts";
import {
  displayName,
  formatQuantity,
  type Kind,
  type Quantity,
  type Resource,
  toNumber,
} from "../../../../kube/mod.ts";
import type { AdmissionCheck, Violation } from "./check.ts";
import {
  type Amounts,
  firstStated,
  podTotals,
  readAmounts,
  readRequirements,
  type Requirements,
} from "./resources.ts";

export const LIMIT_RANGE: Kind = { apiVersion: "v1", kind: "LimitRange" };

function limitEntries({ object }: Resource, type: "Container" | "Pod"): Fields[] {
  return asList(getIn(object, ["spec", "limits"])).map(asFields).filter((entry) =>
    entry.type === type
  );
}

/** What a container gets if it states nothing. The API server fills a missing default from the bounds. */
export function containerDefaults(ranges: readonly Resource[]): Requirements {
  const entries = ranges.flatMap((range) => limitEntries(range, "Container"));
  const from = (...keys: string[]) =>
    firstStated(...entries.flatMap((entry) => keys.map((key) => readAmounts(entry[key]))));
  return {
    requests: from("defaultRequest", "default", "max", "min"),
    limits: from("default", "max"),
  };
}

export function limitRangeCheck(range: Resource, defaults: Requirements): AdmissionCheck {
  const forContainers = limitEntries(range, "Container").map(readBounds);
  const forPods = limitEntries(range, "Pod").map(readBounds);
  return {
    code: "agent/limit-range",
    judge: displayName(range),
    cure: "change the Agent's resources",
    violations(spec) {
      const pod = readRequirements(spec, defaults);
      return [
        ...forContainers.flatMap((bounds) =>
          pod.containers.flatMap((container) =>
            outOfBounds(`container "${container.name}"`, container, bounds)
          )
        ),
        ...forPods.flatMap((bounds) => outOfBounds("the pod", podTotals(pod), bounds)),
      ];
    },
  };
}

type Bounds = Readonly<Record<"min" | "max" | "ratio", Amounts>>;

function readBounds({ min, max, maxLimitRequestRatio }: Fields): Bounds {
  return { min: readAmounts(min), max: readAmounts(max), ratio: readAmounts(maxLimitRequestRatio) };
}

function outOfBounds(
  subject: string,
  { requests, limits }: Requirements,
  { min, max, ratio }: Bounds,
): Violation[] {
  const failing = (
    bounds: Amounts,
    demand: (bound: string) => string,
    holds: (bound: Quantity, request: bigint | undefined, limit: bigint | undefined) => boolean,
  ) =>
    [...bounds].flatMap(([resource, bound]) => {
      if (holds(bound, requests.get(resource)?.nanos, limits.get(resource)?.nanos)) return [];
      const message = `for ${resource}, ${subject} needs ${demand(formatQuantity(bound))}`;
      return { rule: message, message };
    });
  return [
    ...failing(
      min,
      (least) => `a request, and any limit, of at least ${least}`,
      ({ nanos }, request, limit = nanos) =>
        request !== undefined && request >= nanos && limit >= nanos,
    ),
    ...failing(
      max,
      (most) => `a limit, and any request, of at most ${most}`,
      ({ nanos }, request = 0n, limit) => limit !== undefined && limit <= nanos && request <= nanos,
    ),
    ...failing(
      ratio,
      (most) => `a limit of at most ${most} times its request`,
      (most, request = 0n, limit = 0n) =>
        request > 0n && limit > 0n && Number(limit) / Number(request) <= toNumber(most),
    ),
  ];
}
