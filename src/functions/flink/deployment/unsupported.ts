// Refuses the fields and values of a FlinkCluster that a FlinkDeployment cannot express.
import { nonEmpty } from "../../../data/mod.ts";
import { error } from "../../../engine/mod.ts";
import { type Cluster, getControl } from "../cluster/cluster.ts";
import { unportableFields } from "../cluster/fields.ts";
import type { Report } from "../origins.ts";
import { type PartialCluster, ROLES } from "../schema/cluster.ts";
import { CONTROL_PATH } from "../schema/job.ts";

const PROBES = ["livenessProbe", "readinessProbe"] as const;
const PROBE_HANDLERS = ["exec", "httpGet", "tcpSocket", "grpc"];

/** The only values that a FlinkDeployment can express. */
const FIXED_JOB_FIELDS = {
  mode: "Application",
  restartPolicy: "Never",
  takeSavepointOnUpdate: true,
};

/** `base` is the cluster that the job started from. */
export function checkConvertible(cluster: Cluster, base: PartialCluster, report: Report): void {
  checkFields(cluster, base, report);
  checkValues(cluster, report);
}

function checkFields({ spec }: Cluster, base: PartialCluster, report: Report): void {
  // The job's metadata is copied to the submitter Pod. Only what the user wrote for that Pod counts.
  const job = {
    ...spec.job,
    podLabels: nonEmpty(base.spec?.job?.podLabels),
    podAnnotations: nonEmpty(base.spec?.job?.podAnnotations),
  };
  for (const { path, unknown } of unportableFields({ ...spec, job })) {
    report(error(unknown ?? "has no counterpart in a FlinkDeployment; remove it", path));
  }
}

function checkValues(cluster: Cluster, report: Report): void {
  const { spec } = cluster;
  if (getControl(cluster) === "savepoint") {
    report(
      error("cannot be savepoint in a FlinkDeployment; raise savepointGeneration", CONTROL_PATH),
    );
  }
  if (spec.jobManager.accessScope === "VPC") {
    report(error("cannot be VPC in a FlinkDeployment", ["spec", "jobManager", "accessScope"]));
  }
  for (const [field, fixed] of Object.entries(FIXED_JOB_FIELDS)) {
    if ((spec.job[field] ?? fixed) === fixed) continue;
    report(error(`can only be ${fixed} in a FlinkDeployment`, ["spec", "job", field]));
  }
  for (const role of ROLES) {
    for (const field of PROBES) {
      const probe = spec[role][field];
      if (!probe || PROBE_HANDLERS.some((handler) => probe[handler])) continue;
      const message = `needs a handler in a FlinkDeployment: one of ${PROBE_HANDLERS.join(", ")}`;
      report(error(message, ["spec", role, field]));
    }
  }
}
