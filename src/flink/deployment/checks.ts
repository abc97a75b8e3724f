// What a FlinkCluster may say and a FlinkDeployment cannot.
import { getIn } from "../../data/path.ts";
import { asFields, keysOf, nonEmpty } from "../../data/value.ts";
import { type Cluster, ROLES } from "../cluster.ts";
import { defaultsFor } from "../defaults.ts";
import { unportableFields } from "../fields.ts";
import type { Report } from "../report.ts";
import type { FlinkJob } from "../schema/job.ts";
import type { Settings } from "../schema/settings.ts";
import { isAtLeast, parseVersion } from "../version.ts";

const LOG_FILES = ["log4j-console.properties", "logback-console.xml"];
const PROBE_HANDLERS = ["exec", "httpGet", "tcpSocket", "grpc"];

/** How a FlinkDeployment's job always behaves. */
const FIXED_JOB_FIELDS = {
  mode: "Application",
  restartPolicy: "Never",
  takeSavepointOnUpdate: true,
};

export function checkPortability(
  cluster: Cluster,
  job: FlinkJob,
  settings: Settings,
  report: Report,
): void {
  const { spec } = cluster;
  // The submitter Pod's copy of the job's own labels is no loss, so only what was written counts.
  const written = defaultsFor(job, settings).spec?.job;
  const { podLabels, podAnnotations } = written ?? {};
  const asWritten = {
    ...spec.job,
    podLabels: nonEmpty(podLabels),
    podAnnotations: nonEmpty(podAnnotations),
  };
  for (
    const { path, unknown } of unportableFields({ ...cluster, spec: { ...spec, job: asWritten } })
  ) {
    report.error(path, unknown ?? "has no counterpart in a FlinkDeployment; remove it");
  }
  for (const [field, fixed] of Object.entries(FIXED_JOB_FIELDS)) {
    if ((spec.job[field] ?? fixed) !== fixed) {
      report.error(["spec", "job", field], `can only be ${fixed} in a FlinkDeployment`);
    }
  }

  const version = parseVersion(spec.flinkVersion);
  if (spec.flinkVersion === "" || (version && !isAtLeast(version, 1, 15))) {
    report.error(["spec", "flinkVersion"], "a FlinkDeployment needs a version of 1.15 or later");
  }
  for (const file of keysOf(spec.logConfig ?? {}).filter((file) => !LOG_FILES.includes(file))) {
    report.error(
      ["spec", "logConfig", file],
      `a FlinkDeployment takes only ${LOG_FILES.join(" and ")}`,
    );
  }
  for (
    const path of ROLES.flatMap((
      role,
    ) => [["spec", role, "livenessProbe"], ["spec", role, "readinessProbe"]])
  ) {
    const probe = getIn(cluster, path);
    if (probe && !PROBE_HANDLERS.some((handler) => asFields(probe)[handler])) {
      report.error(path, `needs a handler in a FlinkDeployment: ${PROBE_HANDLERS.join(", ")}`);
    }
  }
  if ((spec.serviceAccountName || "default") === "default") {
    report.warn(
      ["spec", "serviceAccountName"],
      'the job manager creates Pods, which the service account "default" usually may not; ' +
        "name one that may, here or as the job's serviceAccount",
    );
  }
}
