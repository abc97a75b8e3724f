// The settings that `init` writes for workloads.
import type { RecommendedSetting } from "../../../engine/mod.ts";
import {
  hookPhases,
  isAnyOf,
  JOB,
  type ObjectIndex,
  POD,
  type Resource,
} from "../../../kube/mod.ts";
import { findTargets, freezable, isSubstitutedByFlux } from "../core/mod.ts";

const FOR_WORKLOADS: readonly RecommendedSetting[] = [
  { comment: "The workloads that roll: all of them.", line: "workloadSelector: {}" },
  {
    comment:
      "They roll on Secrets too. Anyone who can read a checksum can test guesses against it.",
    line: "secretSelector: {}",
  },
];

export function recommendForWorkloads(
  workloads: readonly Resource[],
  index: ObjectIndex,
): RecommendedSetting[] {
  return [...FOR_WORKLOADS, chooseMode(workloads, index)];
}

/** Checksums, if copies would break something that works today. */
function chooseMode(workloads: readonly Resource[], index: ObjectIndex): RecommendedSetting {
  const line = "workloadMode: checksum";
  const configMaps = (workload: Resource) =>
    freezable(findTargets(workload)).flatMap((reference) => index.resolve(reference) ?? []);
  const isUpdatedInPlace = (workload: Resource) =>
    workload.name !== "" && hookPhases(workload).length === 0;

  const fixed = workloads.filter((each) => isAnyOf(each, [POD, JOB]) && isUpdatedInPlace(each));
  if (fixed.some((workload) => configMaps(workload).length > 0)) {
    return {
      comment: "A Job or a Pod could not be updated to name a new copy of a ConfigMap.",
      line,
    };
  }
  if (workloads.flatMap(configMaps).some(isSubstitutedByFlux)) {
    return {
      comment: "A ConfigMap holds ${…}, which Flux could not refill in an immutable copy.",
      line,
    };
  }
  const comment = "Put a checksum on the pods, in place of making immutable copies of ConfigMaps.";
  return { comment, line, isSuggestion: true };
}
