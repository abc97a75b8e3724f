// How a job's state outlasts an upgrade, and the directories that this needs.
import type { StringMap } from "../../../data/mod.ts";
import { error, warning } from "../../../engine/mod.ts";
import { isInPartialDeployment, optionPath, specPath, type Tracer } from "../origins.ts";
import { getOption } from "../properties.ts";
import type { DeploymentSpec } from "../schema/deployment.ts";

const UPGRADE_MODE = specPath("job.upgradeMode");

const NEED_SAVEPOINTS = [
  "kubernetes.operator.periodic.savepoint.interval",
  "kubernetes.operator.job.upgrade.last-state.max.allowed.checkpoint.age",
];

/** Unless the user has chosen a mode, a job that checkpoints to a directory keeps its state. */
export function chooseUpgradeMode(spec: DeploymentSpec, tracer: Tracer): DeploymentSpec {
  const { job, flinkConfiguration = {} } = spec;
  if (isModeChosen(tracer) || !hasCheckpointDirectory(flinkConfiguration)) return spec;
  const upgradeMode = hasSavepointDirectory(flinkConfiguration) ? "savepoint" : "last-state";
  return { ...spec, job: { ...job, upgradeMode } };
}

export function checkState(
  { job = {}, flinkConfiguration = {} }: DeploymentSpec,
  tracer: Tracer,
): void {
  const { report } = tracer;
  const { upgradeMode = "stateless", savepointTriggerNonce } = job;

  if (upgradeMode !== "stateless" && !hasCheckpointDirectory(flinkConfiguration)) {
    const message = `upgrades by ${upgradeMode} also need the property state.checkpoints.dir ` +
      "or execution.checkpointing.dir";
    report(error(message, UPGRADE_MODE));
  }
  if (!hasSavepointDirectory(flinkConfiguration)) {
    const message = "needs a directory for savepoints: the cluster's job.savepointsDir, " +
      "or the property state.savepoints.dir or execution.checkpointing.savepoint-dir";
    if (upgradeMode === "savepoint") report(error(message, UPGRADE_MODE));
    if (savepointTriggerNonce !== undefined) {
      report(error(message, specPath("job.savepointTriggerNonce")));
    }
    for (const option of NEED_SAVEPOINTS.filter((option) => option in flinkConfiguration)) {
      report(error(message, optionPath(option)));
    }
  }
  if (upgradeMode === "stateless" && !isModeChosen(tracer)) {
    report(warning(
      "flink/stateless-upgrade",
      "is not set, nor is a directory for checkpoints, so upgradeMode is stateless and an " +
        "upgrade loses the job's state",
      UPGRADE_MODE,
    ));
  }
}

function isModeChosen({ trace }: Tracer): boolean {
  return trace(UPGRADE_MODE).some(isInPartialDeployment);
}

function hasCheckpointDirectory(configuration: StringMap): boolean {
  return Boolean(getOption(configuration, "execution.checkpointing.dir")?.trim());
}

function hasSavepointDirectory(configuration: StringMap): boolean {
  return Boolean(getOption(configuration, "execution.checkpointing.savepoint-dir")?.trim());
}
