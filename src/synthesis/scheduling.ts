// Where a synthesis Pod may run.
import { type Fields, nonEmpty, type StringMap } from "../data/value.ts";
import type { Affinity } from "./api.ts";
import type { Settings } from "./settings.ts";

export function tolerationsOf(
  { taintTolerationKey: key, taintTolerationValue: value }: Settings,
): Fields[] | undefined {
  if (!key) return undefined;
  const match = value ? { operator: "Equal", value } : { operator: "Exists" };
  return [{ key, ...match, effect: "NoSchedule" }];
}

/** The built-in terms, followed by the Synthesizer's. Pods with `peers` as labels spread out. */
export function affinityOf(own: Affinity, settings: Settings, peers: StringMap): Fields {
  const nodeSelectorTerms = nonEmpty([...nodeTermsOf(settings), ...requiredNodeTermsOf(own)]);
  const spread = {
    weight: 100,
    podAffinityTerm: {
      labelSelector: { matchLabels: peers },
      topologyKey: "kubernetes.io/hostname",
    },
  };
  return {
    nodeAffinity: nonEmpty({
      requiredDuringSchedulingIgnoredDuringExecution: nodeSelectorTerms && { nodeSelectorTerms },
      preferredDuringSchedulingIgnoredDuringExecution: nonEmpty(
        own.nodeAffinity?.preferredDuringSchedulingIgnoredDuringExecution,
      ),
    }),
    podAffinity: own.podAffinity,
    podAntiAffinity: {
      requiredDuringSchedulingIgnoredDuringExecution: nonEmpty(
        own.podAntiAffinity?.requiredDuringSchedulingIgnoredDuringExecution,
      ),
      preferredDuringSchedulingIgnoredDuringExecution: [
        spread,
        ...own.podAntiAffinity?.preferredDuringSchedulingIgnoredDuringExecution ?? [],
      ],
    },
  };
}

export function requiredNodeTermsOf({ nodeAffinity }: Affinity): readonly Fields[] {
  return nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms ?? [];
}

function nodeTermsOf({ nodeAffinityKey: key, nodeAffinityValue: value }: Settings): Fields[] {
  if (!key) return [];
  const match = value ? { operator: "In", values: [value] } : { operator: "Exists" };
  return [{ matchExpressions: [{ key, ...match }] }];
}
