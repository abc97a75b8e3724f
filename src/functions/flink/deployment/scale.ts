// How large a job runs. The operator ignores a job's parallelism when it has a number of task
// managers, so the last place that gives either one decides both.
import { error, warning } from "../../../engine/mod.ts";
import { type Report, specPath } from "../origins.ts";
import type { DeploymentSpec, PartialDeployment } from "../schema/deployment.ts";
import type { FlinkJob } from "../schema/job.ts";
import type { Settings } from "../schema/settings.ts";
import { parseInteger } from "../values.ts";

export interface Scale {
  readonly parallelism?: number;
  readonly replicas?: number;
}

export const SLOTS = "taskmanager.numberOfTaskSlots";

/** Returns the scale from the job's fields and its `flinkCluster`, or else the default cluster's. */
export function clusterScale({ spec }: FlinkJob, settings: Settings): Scale {
  const own = spec.flinkCluster?.spec;
  const base = settings.defaultFlinkCluster?.spec;
  return [
    {
      parallelism: spec.parallelism ?? own?.job?.parallelism,
      replicas: spec.taskManager?.replicas ?? own?.taskManager?.replicas,
    },
    { parallelism: base?.job?.parallelism, replicas: base?.taskManager?.replicas },
  ].find(isGiven) ?? { replicas: 1 };
}

export function getScale({ job, taskManager }: DeploymentSpec = {}): Scale {
  return { parallelism: job?.parallelism, replicas: taskManager?.replicas };
}

export function withScale(spec: DeploymentSpec, { parallelism, replicas }: Scale): DeploymentSpec {
  return {
    ...spec,
    taskManager: { ...spec.taskManager, replicas },
    job: { ...spec.job, parallelism },
  };
}

/** Returns the slots of each task manager, or undefined if the option is not valid. */
export function countSlots({ flinkConfiguration = {} }: DeploymentSpec): number | undefined {
  const slots = parseInteger(flinkConfiguration[SLOTS] ?? "1") ?? 0;
  return slots > 0 ? slots : undefined;
}

/** Returns `spec` with the scale of the last of `partials` that sets one. */
export function chooseScale(
  spec: DeploymentSpec,
  partials: readonly PartialDeployment[],
  report: Report,
): DeploymentSpec {
  const asked = partials.map(({ spec }) => getScale(spec)).findLast(isGiven);
  const merged = getScale(spec);
  // Taken from `merged`, where the job's nulls have had their effect.
  const pick = (key: keyof Scale) => asked && asked[key] === undefined ? undefined : merged[key];
  const [parallelism, replicas] = [pick("parallelism"), pick("replicas")];
  const slots = countSlots(spec);
  if (parallelism === undefined || replicas === undefined || slots === undefined) {
    return withScale(spec, { parallelism, replicas });
  }
  if (asked) {
    // A partial FlinkDeployment sets both, so the operator's own rule applies.
    if (parallelism > 0 && parallelism !== replicas * slots) {
      const message = `has no effect beside taskManager.replicas, which gives ${replicas * slots}`;
      report(warning("flink/ignored-field", message, specPath("job.parallelism")));
    }
    return spec;
  }
  const needed = Math.ceil(parallelism / slots);
  if (replicas !== needed) {
    report(error(
      `is ${replicas}, but a parallelism of ${parallelism} takes ${needed} when ${SLOTS} is ` +
        `${slots}; a FlinkDeployment follows only one of the two, so remove the other`,
      specPath("taskManager.replicas"),
    ));
  }
  return withScale(spec, { parallelism });
}

function isGiven({ parallelism, replicas }: Scale): boolean {
  return (parallelism ?? replicas) !== undefined;
}
