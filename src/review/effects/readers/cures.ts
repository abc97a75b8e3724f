// What to do about a workload that is stale or broken, in one line.
import {
  annotationText,
  type Config,
  CONFIG_MAP,
  inPlaceUpdates,
  isKind,
  reloaderRule,
  revisionName,
  workloadKind,
} from "../../../kube/mod.ts";
import { type Hold, readPace } from "../rolling.ts";
import type { Versions } from "./renewal.ts";

export const CURE_FOR_BROKEN = "put it back, or take the reference out, or mark that optional";

const CURES_FOR_HOLDS: Readonly<Record<Hold, string>> = {
  paused: "its rollouts are paused: resume them, and restart it",
  onDelete: "its update strategy is OnDelete: delete its pods after the sync",
  partition: "its partition spares some pods: lower that, and restart it",
  noTrigger: "it has no ConfigChange trigger: start a rollout after the sync",
  noRollouts: "its kind never replaces pods: delete them after the sync",
};

export function cureForStale({ after: workload, rollout }: Versions, config: Config): string {
  if (workload.kind === "Pod") return "it is a bare Pod: delete it, and sync again";
  if (workloadKind(workload)?.lifetime === "single") {
    return "it runs once: give it a new name, or make it a hook, if it is to run again";
  }
  const { hold } = readPace(rollout ?? workload);
  if (hold) return CURES_FOR_HOLDS[hold];
  if (revisionName(workload)) return "give its revision a new name, or none";
  if (inPlaceUpdates(workload) === "always") {
    return "it is only updated in place: delete its pods after the sync";
  }
  if ([workload, config].some((each) => annotationText(each, "precast.dev/snapshot") === "false")) {
    return 'precast.dev/snapshot is "false": take that off, or restart it after the sync';
  }
  const rule = reloaderRule(workload, config);
  if (rule === "ignored" || rule === "excluded" || rule === "off") {
    return "a Reloader annotation opts out: take that off, or restart it after the sync";
  }
  const settings = isKind(config, CONFIG_MAP)
    ? "snapshot.workloadSelector"
    : "snapshot.workloadSelector and secretSelector";
  return `have precast roll it with ${settings}, or restart it after the sync`;
}
