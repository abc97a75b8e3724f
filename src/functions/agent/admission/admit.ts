// Warns where injection makes the API server refuse a pod, as far as the input shows.
//
// A rule that the pod breaks even without the agent gets no warning. Such a pod is evidence that
// something outside the input sees to that rule: a mutating webhook, an exemption, or a LimitRange.
import {
  asFields,
  asList,
  type Fields,
  memoized,
  nonEmpty,
  type Value,
} from "../../../data/mod.ts";
import type { Context } from "../../../engine/mod.ts";
import {
  getPodSpec,
  isKind,
  type Kind,
  NAMESPACE,
  type Resource,
  type Workload,
  WORKLOADS,
  workloadsIn,
} from "../../../kube/mod.ts";
import type { Agent } from "../spec/agent.ts";
import { entryName } from "../injection/lists.ts";
import { CONTAINER } from "../annotations.ts";
import type { Target } from "../selection/pod.ts";
import { isUnset, runsPods } from "../workload.ts";
import type { AdmissionCheck, Violation } from "./check.ts";
import { containerDefaults, LIMIT_RANGE, limitRangeCheck } from "./limit-range.ts";
import { podSecurityCheck } from "./pod-security.ts";
import { overruns, quotaCheck, RESOURCE_QUOTA } from "./quota.ts";
import type { Requirements } from "./resources.ts";
import { mountsPodVolume, validationCheck } from "./validation.ts";

/** Call this once the targets are injected. */
export function checkAdmission(context: Context, agent: Agent, injected: readonly Target[]): void {
  const inNamespace = namespaceContents(context);
  const needsVolume = mountsPodVolume(agent);
  for (const [namespace, targets] of Map.groupBy(injected, ({ namespace }) => namespace)) {
    const ranges = inNamespace(namespace, LIMIT_RANGE);
    const quotas = inNamespace(namespace, RESOURCE_QUOTA);
    const defaults = containerDefaults(ranges);
    const checks = [
      ...inNamespace(namespace, NAMESPACE).flatMap((resource) => podSecurityCheck(resource) ?? []),
      ...ranges.map((range) => limitRangeCheck(range, defaults)),
      ...quotas.map((quota) => quotaCheck(quota, defaults)),
    ];
    const validation = validationCheck(defaults);

    // Most pods have no part in whether their sidecar is valid, so the first answers for the rest.
    const isPlain = ({ pod, written }: Target) =>
      !pod.stub && isUnset(written.resources) && !needsVolume;
    const sample = targets.find(isPlain);
    const arePlainValid = sample &&
      validation.violations(getPodSpec(sample.workload), sample.workload).length === 0;
    for (const target of targets) {
      if (!arePlainValid || !isPlain(target)) warnIfRefused(context, target, validation);
      for (const check of checks) warnIfRefused(context, target, check);
    }

    if (quotas.length === 0) continue;
    const workloads = workloadsIn(WORKLOADS.flatMap((kind) => inNamespace(namespace, kind)));
    for (const quota of quotas) warnIfOverQuota(context, quota, defaults, workloads, targets);
  }
}

/** Returns the objects of a kind in a namespace. A Namespace counts as in itself. */
function namespaceContents(
  { visible, defaultNamespace }: Context,
): (namespace: string | undefined, kind: Kind) => readonly Resource[] {
  const byNamespace = memoized(
    (kind: Kind) =>
      Map.groupBy(
        visible.filter((resource) => isKind(resource, kind)),
        ({ name, namespace }) => kind === NAMESPACE ? name : namespace ?? defaultNamespace,
      ),
  );
  return (namespace, kind) => byNamespace(kind).get(namespace) ?? [];
}

function warnIfRefused(
  context: Context,
  { workload, written }: Target,
  check: AdmissionCheck,
): void {
  const reasons = newReasons(
    check.violations(getPodSpec(workload), workload),
    () => check.violations(withoutStub(written), workload),
  );
  if (!reasons) return;
  const message = `with the agent, ${check.judge} will refuse the pod: ${reasons}; ${check.cure}`;
  context.warn(workload.resource, check.code, message, [...workload.pod, "spec"]);
}

function newReasons(
  after: readonly Violation[],
  before: () => readonly Violation[],
): string | undefined {
  if (after.length === 0) return undefined;
  const broken = new Set(before().map(({ rule }) => rule));
  return nonEmpty(
    after.filter(({ rule }) => !broken.has(rule)).map(({ message }) => message).join("; "),
  );
}

/** A stub is a part of the agent, and on its own often lacks what the Agent will give it. */
function withoutStub(spec: Fields): Fields {
  const others = (list: Value | undefined) =>
    asList(list).filter((entry) => entryName(entry) !== CONTAINER);
  return {
    ...spec,
    containers: others(spec.containers),
    initContainers: others(spec.initContainers),
  };
}

function warnIfOverQuota(
  context: Context,
  quota: Resource,
  defaults: Requirements,
  workloads: readonly Workload[],
  targets: readonly Target[],
): void {
  const written = new Map(
    targets.map(({ workload, written }) => [workload.resource, withoutStub(written)]),
  );
  const taken = (getSpec: (workload: Workload) => Fields) => {
    const pods = workloads.filter(runsPods).map((each) => ({
      spec: getSpec(each),
      count: podCount(each),
    }));
    return overruns("the pods in the input take", quota, pods, defaults);
  };
  const reasons = newReasons(
    taken(getPodSpec),
    () => taken((each) => written.get(each.resource) ?? getPodSpec(each)),
  );
  if (!reasons) return;
  const message =
    `with the agent, ${reasons}, so some will be refused; change the Agent's resources, or the quota`;
  context.warn(quota, "agent/quota", message, ["spec", "hard"]);
}

/** The pods that it has once it is applied. A CronJob has none yet, and a DaemonSet at least one. */
function podCount({ resource: { kind, object } }: Workload): number {
  const { replicas, parallelism, suspend } = asFields(object.spec);
  if (kind === "CronJob" || suspend === true) return 0;
  const count = replicas ?? parallelism;
  return typeof count === "number" && Number.isInteger(count) ? count : 1;
}
