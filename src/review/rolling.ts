// Whether a workload's controller will replace its Pods.
import { equal, type Path } from "../data/mod.ts";
import { groupKind, objectId, readWorkloadRef, type Resource } from "../kube/mod.ts";
import { readField, type Verdict } from "./immutable.ts";
import { isSameAmount, isSameWhenStored, type QuantityTest, storedChanges } from "./server.ts";

/** The kinds that roll, and how the controller of each compares quantities in two pod templates. */
const ROLLING: ReadonlyMap<string, QuantityTest> = new Map([
  ["Deployment.apps", isSameAmount],
  ["StatefulSet.apps", isSameWhenStored],
  ["DaemonSet.apps", isSameAmount],
  ["Rollout.argoproj.io", isSameWhenStored],
]);

/** `rollout` is the Argo Rollout that takes its pod template from this workload, if one does. */
export function judgeRollout(before: Resource, after: Resource, rollout?: Resource): Verdict {
  const owner = rollout ?? after;
  const isSameQuantity = ROLLING.get(groupKind(owner));
  if (!isSameQuantity) return "no";
  const [old, current] = [readPace(rollout ?? before), readPace(owner)];
  if (current.spared >= Math.min(old.replicas, current.replicas)) return "no";

  const isInTemplate = ([top, key]: Path) => top === "spec" && key === "template";
  if (storedChanges(before, after, isSameQuantity).some(isInTemplate)) return "yes";
  // An earlier change may have been held back. And nothing fills in the defaults of a Rollout.
  const isRespelled = owner.kind === "Rollout" &&
    !equal(readField(before, "spec.template"), readField(after, "spec.template"));
  return current.spared < old.spared || isRespelled ? "may" : "no";
}

/** `spared` is how many Pods keep their template when it changes. */
function readPace(workload: Resource): { replicas: number; spared: number } {
  const read = (field: string) => readField(workload, `spec.${field}`);
  const isHeld = read("paused") === true || read("updateStrategy.type") === "OnDelete";
  return {
    replicas: Number(read("replicas") ?? 1),
    spared: isHeld ? Infinity : Number(read("updateStrategy.rollingUpdate.partition")) || 0,
  };
}

/** The Rollouts that have a `workloadRef`, by the `objectId` of what that names. */
export function rolloutsByWorkload(resources: readonly Resource[]): Map<string, Resource> {
  return new Map(resources.flatMap((rollout) => {
    const workload = readWorkloadRef(rollout);
    return workload ? [[objectId(workload), rollout]] : [];
  }));
}
