// What a FlinkCluster may say and a FlinkDeployment cannot.
import { nonEmpty, presentKeys } from "../../../data/mod.ts";
import { error } from "../../../engine/mod.ts";
import { type Cluster, ROLES } from "../cluster.ts";
import { unportableFields } from "../fields.ts";
import type { Report } from "../report.ts";
import type { PartialCluster } from "../schema/cluster.ts";
import { isAtLeast, parseVersion } from "../values.ts";

const LOG_FILES = ["log4j-console.properties", "logback-console.xml"];
const PROBES = ["livenessProbe", "readinessProbe"] as const;
const PROBE_HANDLERS = ["exec", "httpGet", "tcpSocket", "grpc"];

/** How a FlinkDeployment's job always behaves. */
const FIXED_JOB_FIELDS = {
  mode: "Application",
  restartPolicy: "Never",
  takeSavepointOnUpdate: true,
};

/** `defaults` is the cluster that the job started from. */
export function checkFields({ spec }: Cluster, defaults: PartialCluster, report: Report): void {
  // The submitter Pod's copy of the job's labels is no loss, so only what was written for it counts.
  const job = {
    ...spec.job,
    podLabels: nonEmpty(defaults.spec?.job?.podLabels),
    podAnnotations: nonEmpty(defaults.spec?.job?.podAnnotations),
  };
  for (const { path, unknown } of unportableFields({ ...spec, job })) {
    report(error(unknown ?? "has no counterpart in a FlinkDeployment; remove it", path));
  }
}

export function checkValues({ spec }: Cluster, report: Report): void {
  const version = parseVersion(spec.flinkVersion);
  if (spec.flinkVersion === "" || (version && !isAtLeast(version, 1, 15))) {
    report(error("a FlinkDeployment needs a version of 1.15 or later", ["spec", "flinkVersion"]));
  }
  for (const [field, fixed] of Object.entries(FIXED_JOB_FIELDS)) {
    if ((spec.job[field] ?? fixed) === fixed) continue;
    report(error(`can only be ${fixed} in a FlinkDeployment`, ["spec", "job", field]));
  }
  for (const file of presentKeys(spec.logConfig ?? {})) {
    if (LOG_FILES.includes(file)) continue;
    const message = `a FlinkDeployment takes only ${LOG_FILES.join(" and ")}`;
    report(error(message, ["spec", "logConfig", file]));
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
