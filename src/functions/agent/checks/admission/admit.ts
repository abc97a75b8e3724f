// Reports the pods that the API server will refuse because of the agent, as far as the input shows.
//
// A rule that the pod breaks even without the agent is passed over. Such a pod is evidence that
// something outside the input sees to that rule: a mutating webhook, an exemption, or a LimitRange.
import { asFields } from "../../../../data/mod.ts";
import { type Context, ignorableError } from "../../../../engine/mod.ts";
import { getPodSpec, type Kind, NAMESPACE, WORKLOADS, workloadsIn } from "../../../../kube/mod.ts";
import type { Target } from "../../selection/pod.ts";
import type { Agent } from "../../spec/agent.ts";
import { isUnset, withoutStub } from "../../workload.ts";
import type { AppliedFinder } from "../applied.ts";
import { type AdmissionCheck, newReasons } from "./check.ts";
import { containerDefaults, LIMIT_RANGE, limitRangeCheck } from "./limit-range.ts";
import { podSecurityCheck } from "./pod-security.ts";
import { quotaCheck, RESOURCE_QUOTA } from "./quota.ts";
import { checkTotalUsage } from "./usage.ts";
import { mountsPodVolume, validationCheck } from "./validation.ts";

/** Call this once the targets are injected. */
export function checkAdmission(
  context: Context,
  agent: Agent,
  injected: readonly Target[],
  findApplied: AppliedFinder,
): void {
  const needsVolume = mountsPodVolume(agent);
  const admit = (targets: readonly Target[], check: AdmissionCheck) =>
    targets.map((target) => admitPod(context, target, check)).every(Boolean);

  for (const [namespace, targets] of Map.groupBy(injected, ({ namespace }) => namespace)) {
    const all = (kind: Kind) => findApplied(kind).get(namespace) ?? [];
    const defaults = containerDefaults(all(LIMIT_RANGE));
    const validation = validationCheck(defaults);

    // Most pods have no part in whether their sidecar is valid, so the first answers for the rest.
    const isPlain = ({ pod, written }: Target) =>
      !pod.stub && !needsVolume && isUnset(written.resources) &&
      !asFields(written.securityContext).runAsNonRoot;
    const sample = targets.find(isPlain)?.workload;
    const arePlainValid = sample && validation.violations(getPodSpec(sample), sample).length === 0;
    admit(arePlainValid ? targets.filter((target) => !isPlain(target)) : targets, validation);

    for (const check of all(NAMESPACE).flatMap((each) => podSecurityCheck(each) ?? [])) {
      admit(targets, check);
    }
    for (const range of all(LIMIT_RANGE)) admit(targets, limitRangeCheck(range, defaults));
    for (const quota of all(RESOURCE_QUOTA)) {
      // One pod that is refused says it all, and is where the user can overrule the error.
      if (!admit(targets, quotaCheck(quota, defaults))) continue;
      const workloads = workloadsIn(WORKLOADS.flatMap(all));
      context.report(checkTotalUsage(quota, defaults, workloads, targets));
    }
  }
}

/** Reports an error, and returns false, if the agent makes the pod fail the check. */
function admitPod(context: Context, { workload, written }: Target, check: AdmissionCheck): boolean {
  const reasons = newReasons(
    check.violations(getPodSpec(workload), workload),
    () => check.violations(withoutStub(written), workload),
  );
  if (!reasons) return true;
  const message = `with the agent, ${check.judge} will refuse the pod: ${reasons}; ${check.cure}`;
  const path = [...workload.pod, "spec"];
  context.report([ignorableError(check.code, message, path)], workload.resource);
  return false;
}
