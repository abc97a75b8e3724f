// A FlinkDeployment's `job`.
import { type Fields, nonEmpty } from "../../data/value.ts";
import type { Cluster } from "../cluster.ts";
import { CONTROL_PATH, controlOf } from "../control.ts";
import type { Report } from "../report.ts";
import { schemeOf } from "../uri.ts";
import { isAtLeast, parseVersion } from "../version.ts";

/** The property's name before and since Flink 1.20. */
const CHECKPOINT_DIRS = ["state.checkpoints.dir", "execution.checkpointing.dir"];

export function jobOf(cluster: Cluster, report: Report): Fields {
  const { job } = cluster.spec;
  const control = controlOf(cluster);
  if (control === "savepoint") {
    report.error(
      CONTROL_PATH,
      "cannot be savepoint in a FlinkDeployment; raise savepointGeneration",
    );
  }
  return {
    jarURI: jarUriOf(cluster, report),
    entryClass: job.className,
    args: job.args,
    state: control === "job-cancel" ? "suspended" : "running",
    upgradeMode: upgradeModeOf(cluster, report),
    initialSavepointPath: nonEmpty(job.fromSavepoint),
    allowNonRestoredState: job.allowNonRestoredState,
    savepointTriggerNonce: job.savepointGeneration || undefined,
  };
}

function jarUriOf({ spec }: Cluster, report: Report): string | undefined {
  const { jarFile } = spec.job;
  if (jarFile === undefined) return undefined;
  if (jarFile.startsWith("/")) return `local://${jarFile}`;

  const path = ["spec", "job", "jarFile"];
  const scheme = schemeOf(jarFile);
  const version = parseVersion(spec.flinkVersion);
  if (scheme === "") {
    report.error(path, "a FlinkDeployment's jarFile must be an absolute path or have a scheme");
  } else if (scheme !== "local" && version && !isAtLeast(version, 1, 19)) {
    report.error(
      path,
      `a FlinkDeployment needs Flink 1.19 or later to fetch a jarFile by ${scheme}; ` +
        "put the jar in the image, or fetch it with an init container",
    );
  }
  return jarFile;
}

/** The operator refuses `savepoint` unless it has a directory for savepoints and for checkpoints. */
function upgradeModeOf({ spec }: Cluster, report: Report): string {
  const path = ["spec", "job", "savepointsDir"];
  if (spec.job.savepointsDir) {
    if (!CHECKPOINT_DIRS.some((key) => spec.flinkProperties?.[key])) {
      report.error(
        path,
        `upgrades by savepoint also need the property ${CHECKPOINT_DIRS.join(" or ")}`,
      );
    }
    return "savepoint";
  }
  if (spec.job.autoSavepointSeconds !== undefined) {
    report.error(["spec", "job", "autoSavepointSeconds"], "needs job.savepointsDir");
  }
  report.warn(path, "is not set, so upgradeMode is stateless and an upgrade loses the job's state");
  return "stateless";
}
