// A pod's requests and limits as the API server sees them: with its defaults, and summed.
import {
  asFields,
  asList,
  type Fields,
  InputError,
  presentEntries,
  type Value,
} from "../../../../data/mod.ts";
import { formatQuantity, parseQuantity, type Quantity } from "../../../../kube/mod.ts";
import { entryName } from "../../injection/lists.ts";
import type { Violation } from "./check.ts";

/** By the name of a resource, such as `cpu`. */
export type Amounts = ReadonlyMap<string, Quantity>;

export interface Requirements {
  readonly requests: Amounts;
  readonly limits: Amounts;
}

interface ContainerRequirements extends Requirements {
  readonly name: string | undefined;
  readonly isInit: boolean;
  readonly keepsRunning: boolean;
}

export interface PodRequirements {
  /** Init containers come first, in the order in which they start. */
  readonly containers: readonly ContainerRequirements[];
  /** The pod's own `resources`. */
  readonly podLevel: Requirements;
}

/** The resources that a pod may have at its own level, and that a quota wants stated. */
export const COMPUTE_RESOURCES = ["cpu", "memory"];

/** What is no quantity is left out: the API server refuses that with or without the agent. */
export function readAmounts(value: Value | undefined): Amounts {
  const amounts = new Map<string, Quantity>();
  for (const [resource, amount] of presentEntries(asFields(value))) {
    try {
      amounts.set(resource, parseQuantity(String(amount)));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  }
  return amounts;
}

/** For each resource, the amount in the first of `layers` that has one. */
export function firstStated(...layers: Amounts[]): Amounts {
  return new Map(layers.toReversed().flatMap((layer) => [...layer]));
}

/** `defaults` are those of the namespace's LimitRanges, which the API server applies last. */
export function readRequirements(spec: Fields, defaults: Requirements): PodRequirements {
  const written = (["initContainers", "containers"] as const).flatMap((list) =>
    asList(spec[list]).map((container) => {
      const { resources, restartPolicy } = asFields(container);
      const limits = readAmounts(asFields(resources).limits);
      const requests = firstStated(readAmounts(asFields(resources).requests), limits);
      const isInit = list === "initContainers";
      const keepsRunning = !isInit || restartPolicy === "Always";
      return { name: entryName(container), isInit, keepsRunning, requests, limits };
    })
  );
  const limits = readAmounts(asFields(spec.resources).limits);
  const summed = limits.size === 0 ? [] : [...sumContainers(written, "requests")];
  const requests = firstStated(
    readAmounts(asFields(spec.resources).requests),
    new Map(summed.filter(([resource]) => COMPUTE_RESOURCES.includes(resource))),
    limits,
  );
  return {
    containers: written.map((container) => ({
      ...container,
      requests: firstStated(container.requests, defaults.requests),
      limits: firstStated(container.limits, defaults.limits),
    })),
    podLevel: { requests, limits },
  };
}

/** The most that the containers have at one time. An init container that ends gives its share back. */
function sumContainers(
  containers: readonly ContainerRequirements[],
  side: keyof Requirements,
): Amounts {
  const running = new Map<string, Quantity>();
  const peak = new Map<string, Quantity>();
  for (const container of containers) {
    for (const [resource, amount] of container[side]) {
      const sum = { ...amount, nanos: amount.nanos + (running.get(resource)?.nanos ?? 0n) };
      if (container.keepsRunning) running.set(resource, sum);
      if (sum.nanos >= (peak.get(resource)?.nanos ?? 0n)) peak.set(resource, sum);
    }
  }
  return peak;
}

/** What the pod as a whole counts for, against a quota or a LimitRange. */
export function podTotals({ containers, podLevel }: PodRequirements): Requirements {
  return {
    requests: firstStated(podLevel.requests, sumContainers(containers, "requests")),
    limits: firstStated(podLevel.limits, sumContainers(containers, "limits")),
  };
}

/** Amounts that contradict each other. */
export function requirementViolations({ containers, podLevel }: PodRequirements): Violation[] {
  const requested = sumContainers(containers, "requests");
  return [
    ...containers.flatMap(({ name, requests, limits }) =>
      excesses(`container "${name}" requests`, requests, "its limit", limits)
    ),
    ...excesses("the containers request", requested, "the pod's request", podLevel.requests),
    ...excesses("the containers request", requested, "the pod's limit", podLevel.limits),
    ...containers.filter(({ isInit }) => !isInit).flatMap(({ name, limits }) =>
      excesses(`container "${name}" is limited to`, limits, "the pod's limit", podLevel.limits)
    ),
  ];
}

/** A violation for each of `amounts` that is above its bound. */
export function excesses(
  subject: string,
  amounts: Amounts,
  bound: string,
  bounds: Amounts,
): Violation[] {
  return [...bounds].flatMap(([resource, most]) => {
    const amount = amounts.get(resource);
    if (!amount || amount.nanos <= most.nanos) return [];
    return {
      rule: `${subject} ${bound} ${resource}`,
      message: `${subject} ${formatQuantity(amount)} of ${resource}, above ${bound} of ${
        formatQuantity(most)
      }`,
    };
  });
}
