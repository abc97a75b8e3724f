// Whether the pods of a namespace still fit in its quota together.
import { asFields, type Fields, type Value } from "../../../../data/mod.ts";
import { type Finding, ignorableError } from "../../../../engine/mod.ts";
import { getPodSpec, type Resource, type Workload } from "../../../../kube/mod.ts";
import type { Target } from "../../selection/pod.ts";
import { runsPods, withoutStub } from "../../workload.ts";
import { newReasons } from "./check.ts";
import { addUsage, exceededLimits } from "./quota.ts";
import type { Requirements } from "./resources.ts";

/** Jobs give their share back, and wait for it, so each has only to fit beside the pods that stay. */
export function checkTotalUsage(
  quota: Resource,
  defaults: Requirements,
  workloads: readonly Workload[],
  targets: readonly Target[],
): Finding[] {
  const { staying = [], jobs = [] } = Object.groupBy(
    workloads.filter(runsPods),
    ({ resource }) => resource.group === "batch" ? "jobs" : "staying",
  );
  const overrunsOf = (getSpec: (workload: Workload) => Fields) => {
    const pods = (workload: Workload) => ({ spec: getSpec(workload), count: podCount(workload) });
    const steady = addUsage(new Map(), quota, staying.map(pods), defaults);
    return (job: Workload | undefined) => {
      const used = addUsage(steady, quota, job ? [pods(job)] : [], defaults);
      return exceededLimits("the pods in the input take", quota, used);
    };
  };
  const written = new Map(targets.map(({ workload, written }) => [workload.resource, written]));
  const after = overrunsOf(getPodSpec);
  const before = overrunsOf((each) => {
    const spec = written.get(each.resource);
    return spec ? withoutStub(spec) : getPodSpec(each);
  });

  for (const job of [undefined, ...jobs]) {
    const reasons = newReasons(after(job), () => before(job));
    if (!reasons) continue;
    const message = `with the agent, ${reasons}, so some will be refused; ` +
      "change the Agent's resources, or the quota";
    return [ignorableError("agent/quota", message, ["spec", "hard"], quota)];
  }
  return [];
}

/** Returns how many pods it runs at once. A DaemonSet counts as one. */
function podCount({ resource: { object } }: Workload): number {
  const spec = asFields(object.spec);
  const { replicas, parallelism, completions } = spec.jobTemplate
    ? asFields(asFields(spec.jobTemplate).spec)
    : spec;
  if (spec.suspend === true) return 0;
  return Math.min(asCount(replicas ?? parallelism) ?? 1, asCount(completions) ?? Infinity);
}

function asCount(value: Value | undefined): number | undefined {
  return typeof value === "number" && Number.isInteger(value) ? value : undefined;
}
