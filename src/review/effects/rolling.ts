// Whether a workload's controller will replace its pods.
import { asFields, asList, equal, getIn } from "../../data/mod.ts";
import {
  annotationText,
  groupKind,
  objectId,
  podTemplatePaths,
  readWorkloadRef,
  type Resource,
  workloadKind,
} from "../../kube/mod.ts";
import { readField, type Verdict } from "./immutable.ts";
import { isTemplateChanged, type Trigger, TRIGGERS } from "./roll-triggers.ts";

/** `rollout` is the Argo Rollout that takes its pod template from this workload, if one does. */
export function judgeRollout(before: Resource, after: Resource, rollout?: Resource): Verdict {
  const owner = rollout ?? after;
  const isTriggered = triggerOf(owner);
  if (!isTriggered) return "no";
  const [old, current] = [readPace(rollout ?? before), readPace(owner)];
  if (current.spared >= Math.min(old.replicas, current.replicas)) return "no";
  if (isTriggered(before, after)) return "yes";
  // An earlier change may have been held back. And nothing fills in the defaults of a Rollout.
  const isRespelled = owner.kind === "Rollout" &&
    !equal(readField(before, "spec.template"), readField(after, "spec.template"));
  return current.spared < old.spared || isRespelled ? "may" : "no";
}

function triggerOf(workload: Resource): Trigger | undefined {
  return isDeclaredWorkload(workload) ? isTemplateChanged : TRIGGERS.get(groupKind(workload));
}

/** Returns whether the user has selected an object of an unknown kind, so that its pods roll. */
export function isDeclaredWorkload(resource: Resource): boolean {
  return annotationText(resource, "precast.dev/snapshot") === "true" && resource.group !== "" &&
    !workloadKind(resource) &&
    podTemplatePaths(resource).some((path) => getIn(resource.object, [...path, "spec"]));
}

/** Why pods keep their template when it changes. */
export type Hold = "paused" | "onDelete" | "partition" | "noTrigger" | "noRollouts";

export interface Pace {
  readonly replicas: number;
  /** How many pods keep their template when it changes. */
  readonly spared: number;
  /** Set if any do. */
  readonly hold: Hold | undefined;
}

export function readPace(workload: Resource): Pace {
  // A UnitedDeployment has the strategy beside the pod template, further down.
  const [template = []] = podTemplatePaths(workload);
  const strategy = asFields(getIn(workload.object, [...template.slice(0, -1), "updateStrategy"]));
  const { paused, partition } = { ...strategy, ...asFields(strategy.rollingUpdate) };
  const replicas = countReplicas(workload);
  const held = (hold: Hold): Pace => ({ replicas, spared: Infinity, hold });

  if (!triggerOf(workload)) return held("noRollouts");
  if (paused === true || readField(workload, "spec.paused") === true) return held("paused");
  if (strategy.type === "OnDelete") return held("onDelete");
  if (lacksConfigTrigger(workload)) return held("noTrigger");
  const spared = String(partition).endsWith("%")
    ? Math.ceil(replicas * parseFloat(String(partition)) / 100) || 0
    : Number(partition) || 0;
  return { replicas, spared, hold: spared > 0 ? "partition" : undefined };
}

function countReplicas(workload: Resource): number {
  if (workload.kind === "DaemonSet") return Infinity;
  if (readField(workload, "spec.job.state") === "suspended") return 0;
  return Number(readField(workload, "spec.replicas") ?? 1);
}

/** A DeploymentConfig with no `triggers` at all is given that one. */
function lacksConfigTrigger(workload: Resource): boolean {
  const triggers = workload.kind === "DeploymentConfig" && readField(workload, "spec.triggers");
  return !!triggers && !asList(triggers).some((each) => asFields(each).type === "ConfigChange");
}

/** Returns the Rollouts that have a `workloadRef`, by the `objectId` of what that names. */
export function rolloutsByWorkload(resources: readonly Resource[]): Map<string, Resource> {
  return new Map(resources.flatMap((rollout) => {
    const workload = readWorkloadRef(rollout);
    return workload ? [[objectId(workload), rollout]] : [];
  }));
}
