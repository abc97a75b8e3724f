// A FlinkDeployment's `job`.
import { type Fields, nonEmpty } from "../../../data/mod.ts";
import { error, warning } from "../../../engine/mod.ts";
import { getControl } from "../checks.ts";
import type { Cluster } from "../cluster.ts";
import type { Report } from "../report.ts";
import { CONTROL_PATH } from "../schema/job.ts";
import { isAtLeast, parseVersion, uriScheme } from "../values.ts";

/** The property's name before and since Flink 1.20. */
const CHECKPOINT_DIRS = ["state.checkpoints.dir", "execution.checkpointing.dir"];

export function buildJob(cluster: Cluster, report: Report): Fields {
  const { job } = cluster.spec;
  const control = getControl(cluster);
  if (control === "savepoint") {
    report(
      error("cannot be savepoint in a FlinkDeployment; raise savepointGeneration", CONTROL_PATH),
    );
  }
  return {
    jarURI: buildJarUri(cluster, report),
    entryClass: job.className,
    args: job.args,
    state: control === "job-cancel" ? "suspended" : "running",
    upgradeMode: chooseUpgradeMode(cluster, report),
    initialSavepointPath: nonEmpty(job.fromSavepoint),
    allowNonRestoredState: job.allowNonRestoredState,
    savepointTriggerNonce: job.savepointGeneration || undefined,
  };
}

function buildJarUri({ spec }: Cluster, report: Report): string | undefined {
  const { jarFile } = spec.job;
  if (jarFile === undefined) return undefined;
  if (jarFile.startsWith("/")) return `local://${jarFile}`;

  const path = ["spec", "job", "jarFile"];
  const scheme = uriScheme(jarFile);
  const version = parseVersion(spec.flinkVersion);
  if (scheme === "") {
    report(error("a FlinkDeployment's jarFile must be an absolute path or have a scheme", path));
  } else if (scheme !== "local" && version && !isAtLeast(version, 1, 19)) {
    report(error(
      `a FlinkDeployment needs Flink 1.19 or later to fetch a jarFile by ${scheme}; ` +
        "put the jar in the image, or fetch it with an init container",
      path,
    ));
  }
  return jarFile;
}

/** The operator refuses `savepoint` unless it has a directory for savepoints and for checkpoints. */
function chooseUpgradeMode({ spec }: Cluster, report: Report): string {
  const path = ["spec", "job", "savepointsDir"];
  if (spec.job.savepointsDir) {
    if (!CHECKPOINT_DIRS.some((key) => spec.flinkProperties?.[key])) {
      report(
        error(`upgrades by savepoint also need the property ${CHECKPOINT_DIRS.join(" or ")}`, path),
      );
    }
    return "savepoint";
  }
  if (spec.job.autoSavepointSeconds !== undefined) {
    report(error("needs job.savepointsDir", ["spec", "job", "autoSavepointSeconds"]));
  }
  report(
    warning(
      "flink/stateless-upgrade",
      "is not set, so upgradeMode is stateless and an upgrade loses the job's state",
      path,
    ),
  );
  return "stateless";
}
