// Whether a change gives a workload new pods.
import {
  annotationText,
  type ConfigRead,
  findWaveReads,
  groupKind,
  hookPhases,
  isKind,
  JOB,
  reloaderRule,
  type Resource,
  SECRET_PROVIDER_CLASS,
  SYNC_OPTIONS,
  workloadKind,
} from "../../../kube/mod.ts";
import { readField } from "../immutable.ts";
import { judgeUpdate } from "../refusal.ts";
import { judgeRollout, readPace } from "../rolling.ts";
import type { ChangeFinder, ReadChange } from "./changes.ts";

/** A workload in two renders. */
export interface Versions {
  readonly before: Resource | undefined;
  readonly after: Resource;
  /** The Argo Rollout that takes its pod template from it, if one does. */
  readonly rollout: Resource | undefined;
}

/** `kept` is for pods that go on running, and `none` for a workload that has none before or after. */
export type Renewal = "rolls" | "restarted" | "next-run" | "kept" | "none";

export function judgeRenewal(
  { before, after, rollout }: Versions,
  reads: readonly ConfigRead[],
  findChanges: ChangeFinder,
): Renewal {
  if (!before) return "none";
  const [old, current] = [readPace(rollout ?? before), readPace(rollout ?? after)];
  if (old.replicas === 0 || current.replicas === 0) return "none";
  if (!current.hold && judgeRollout(before, after, rollout) === "yes") return "rolls";
  if (runsAgain(before, after)) return "next-run";
  // Reloader and Wave restart pods by changing their template. A Job is made anew.
  if (current.hold && !isKind(after, JOB)) return "kept";
  const isRestarted = findWaveReads(after).flatMap(findChanges).length > 0 ||
    reads.flatMap((read) => findChanges({ ...read, keys: undefined }))
      .some((change) => triggersReloader(after, change));
  return isRestarted ? "restarted" : "kept";
}

function runsAgain(before: Resource, workload: Resource): boolean {
  const lifetime = workloadKind(workload)?.lifetime;
  if (lifetime !== "single") return lifetime === "repeated";
  const options = annotationText(workload, SYNC_OPTIONS) ?? "";
  const isForced = annotationText(workload, "kustomize.toolkit.fluxcd.io/force") === "enabled" &&
    judgeUpdate(before, workload).verdict === "yes";
  // Each of these has a later sync make it anew.
  return isForced || workload.name === "" || hookPhases(workload).length > 0 ||
    (options.includes("Replace=true") && options.includes("Force=true")) ||
    readField(workload, "spec.ttlSecondsAfterFinished") !== null;
}

const RELOADED_KINDS = [
  "DaemonSet.apps",
  "Deployment.apps",
  "Job.batch",
  "Rollout.argoproj.io",
  "StatefulSet.apps",
];

/** By default, Reloader acts on an update, and not when an object is made or deleted. */
function triggersReloader(workload: Resource, { read, config, isUpdate }: ReadChange): boolean {
  if (!isUpdate || !RELOADED_KINDS.includes(groupKind(workload))) return false;
  const rule = reloaderRule(workload, config);
  const isSeen = read.access !== "unmounted" &&
    (read.access !== "driver" || isKind(config, SECRET_PROVIDER_CLASS));
  return rule === "listed" || (rule === "auto" && isSeen);
}
