// Why a selected workload is not made to roll, for one object or for any.
import {
  inPlaceUpdates,
  isAnyOf,
  isConfigMaker,
  reloaderRule,
  type Resource,
  revisionName,
  workloadKind,
} from "../../../kube/mod.ts";
import { isAskedFor, REFERRERS } from "../core/mod.ts";

/** A Pod would not restart, a Job cannot be changed, and the others have no pods that live on. */
export function takesChecksums(workload: Resource): boolean {
  return workloadKind(workload)?.lifetime !== "single" && !isAnyOf(workload, REFERRERS) &&
    !isConfigMaker(workload);
}

/**
 * Returns whether the team has told Reloader not to restart a workload for an object. precast's own
 * annotation overrules a general opt-out that stands beside it.
 */
export function isOptedOut(workload: Resource, config: Resource): boolean {
  const rule = reloaderRule(workload, config);
  return rule === "excluded" || (rule === "ignored" && !isAskedFor(config)) ||
    (rule === "off" && !isAskedFor(workload));
}

/** Returns why a new pod template would be refused, or would replace no pod. */
export function findObstacle(workload: Resource): string | undefined {
  if (inPlaceUpdates(workload) === "always") return "its pods are only ever updated in place";
  return revisionName(workload) && !isAskedFor(workload)
    ? "Knative refuses a new template under the same revision name"
    : undefined;
}
