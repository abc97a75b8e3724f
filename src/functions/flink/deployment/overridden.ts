// A partial FlinkDeployment is merged over the job's other fields, and must not undo them silently.
import { equal, type Path } from "../../../data/mod.ts";
import { ignorableError, warning } from "../../../engine/mod.ts";
import {
  CONVERTED_FIELDS,
  formatOrigin,
  isInPartialDeployment,
  optionPath,
  specPath,
  type Tracer,
} from "../origins.ts";
import { getOption } from "../properties.ts";
import { type DeploymentSpec, getField } from "../schema/deployment.ts";

/** Setting either of these removes the other. */
const SCALE_FIELDS = ["job.parallelism", "taskManager.replicas"];

/** Reports each field of the job whose value a partial FlinkDeployment has replaced. */
export function checkOverridden(
  before: DeploymentSpec,
  after: DeploymentSpec,
  { trace, report }: Tracer,
): void {
  const reportLoss = (path: Path, replacedBy: readonly Path[] = [path]) => {
    const loser = trace(path).find((origin) => !isInPartialDeployment(origin));
    const winner = replacedBy.flatMap(trace).find(isInPartialDeployment);
    if (loser?.within !== "job" || !winner) return;
    const message = `has no effect, as ${formatOrigin(winner)} is merged over it`;
    // The job's own flinkDeployment is its author's last word, and its jars are still staged.
    if (winner.within === "job" || equal(path, specPath("job.jarURI"))) {
      return report(warning("flink/ignored-field", message), loser);
    }
    const advice = "remove it, or move that default to defaultFlinkCluster";
    report(ignorableError("flink/ignored-field", `${message}; ${advice}`), loser);
  };
  // A savepointsDir still has an effect when the upgradeMode that it implies is replaced.
  const fields = Object.keys(CONVERTED_FIELDS).filter((field) => field !== "job.upgradeMode");
  for (const field of [...fields, "job.state"]) {
    const old = getField(before, field);
    if (old === undefined || equal(old, getField(after, field))) continue;
    reportLoss(
      specPath(field),
      SCALE_FIELDS.includes(field) ? SCALE_FIELDS.map(specPath) : undefined,
    );
  }
  for (const [key, value] of Object.entries(before.flinkConfiguration ?? {})) {
    if (value !== getOption(after.flinkConfiguration ?? {}, key)) reportLoss(optionPath(key));
  }
}
