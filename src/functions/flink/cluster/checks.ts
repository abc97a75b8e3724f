// What must hold of a job's FlinkCluster, whether it is written out or converted.
import { own, type Path, type StringMap } from "../../../data/mod.ts";
import { error } from "../../../engine/mod.ts";
import {
  compareQuantities,
  parseQuantity,
  validateAnnotationKey,
  validateLabelValue,
  validateQualifiedName,
} from "../../../kube/mod.ts";
import type { Report } from "../origins.ts";
import {
  type ClusterSpec,
  type JobSpec,
  type Role,
  ROLES,
  type RoleSpec,
} from "../schema/cluster.ts";
import { CONTROL, CONTROL_PATH, CONTROLS, type FlinkJob } from "../schema/job.ts";
import { validateVersion } from "../values.ts";
import { type Cluster, getControl, resourceBounds } from "./cluster.ts";

/** Each target checks for these itself, as a partial FlinkDeployment can still supply them. */
export const NO_IMAGE = "is required, unless the job gives spec.image";
export const NO_JAR =
  "without exactly one artifact, defaultFlinkCluster.spec.job.jarFile must name the jar to run";

const DEFAULT_PORTS = {
  jobManager: { rpc: 6123, blob: 6124, query: 6125, ui: 8081 },
  taskManager: { data: 6121, rpc: 6122, query: 6125 },
};

export function checkCluster(cluster: Cluster, job: FlinkJob, report: Report): void {
  const { metadata, spec } = cluster;
  const fault = spec.flinkVersion && validateVersion(spec.flinkVersion);
  if (fault) report(error(fault, ["spec", "flinkVersion"]));

  checkLabels(metadata.labels, ["metadata", "labels"], report);
  for (const pod of [...ROLES, "job"] as const) {
    checkLabels(spec[pod].podLabels, ["spec", pod, "podLabels"], report);
    checkAnnotations(spec[pod].podAnnotations, ["spec", pod, "podAnnotations"], report);
  }
  for (const role of ROLES) {
    checkResources(role, spec[role], report);
    checkPorts(role, spec[role], report);
  }
  if ((spec.taskManager.replicas ?? 1) < 1) {
    report(error("must be at least 1", ["spec", "taskManager", "replicas"]));
  }
  checkJob(spec.job, report);
  checkMountedConfig(spec, report);
  checkControl(cluster, job, report);
}

export function checkNameLength({ metadata }: Cluster, limit: number, report: Report): void {
  if (metadata.name.length <= limit) return;
  const message = `has ${metadata.name.length} characters; the limit is ${limit}, ` +
    "as the operator makes longer names and labels from it";
  report(error(message, ["metadata", "name"]));
}

function checkLabels(labels: StringMap = {}, path: Path, report: Report): void {
  for (const [key, value] of Object.entries(labels)) {
    const fault = validateQualifiedName(key) ?? validateLabelValue(value);
    if (fault) report(error(`is not a valid Pod label: ${fault}`, [...path, key]));
  }
}

function checkAnnotations(annotations: StringMap = {}, path: Path, report: Report): void {
  for (const key of Object.keys(annotations)) {
    const fault = validateAnnotationKey(key);
    if (fault) report(error(`is not a valid Pod annotation: ${fault}`, [...path, key]));
  }
}

function checkResources(role: Role, spec: RoleSpec, report: Report): void {
  const path = ["spec", role, "resources"];
  for (const name of ["cpu", "memory"] as const) {
    const { request, limit } = resourceBounds(spec, name);
    if (!request && !limit) report(error(`needs ${name} above zero in requests or limits`, path));
  }
  for (const [name, request] of Object.entries(spec.resources?.requests ?? {})) {
    const limit = own(spec.resources?.limits ?? {}, name);
    if (limit && compareQuantities(parseQuantity(request), parseQuantity(limit)) > 0) {
      // Point to the bound that a job can set: its CPU request or its memory limit.
      report(
        error(
          `in ${role}.resources, the ${name} request (${request}) exceeds the limit (${limit})`,
          [...path, name === "memory" ? "limits" : "requests", name],
        ),
      );
    }
  }
}

function checkPorts(role: Role, { ports, extraPorts = [] }: RoleSpec, report: Report): void {
  const standard = Object.entries({ ...DEFAULT_PORTS[role], ...ports });
  const all = [
    ...standard.map(([name, number]) => ({ name, number, path: ["ports", name] })),
    ...extraPorts.map(({ name, containerPort: number }, i) => (
      { name, number, path: ["extraPorts", i] }
    )),
  ];
  const taken = new Set<string | number>();
  for (const { name, number, path } of all) {
    for (const key of name ? [name, number] : [number]) {
      if (taken.has(key)) {
        report(error(`duplicate port ${JSON.stringify(key)}`, ["spec", role, ...path]));
      }
      taken.add(key);
    }
  }
}

function checkJob(job: JobSpec, report: Report): void {
  const fail = (field: string, message: string) => report(error(message, ["spec", "job", field]));
  const { restartPolicy = "Never", parallelism = 1 } = job;
  if (parallelism < 1) fail("parallelism", "must be at least 1");
  if (restartPolicy !== "Never" && restartPolicy !== "FromSavepointOnFailure") {
    const given = JSON.stringify(restartPolicy);
    fail("restartPolicy", `must be "Never" or "FromSavepointOnFailure", not ${given}`);
  }
  if (job.maxStateAgeToRestoreSeconds === undefined) {
    const field = "maxStateAgeToRestoreSeconds";
    if (restartPolicy === "FromSavepointOnFailure") {
      fail(field, "is required with restartPolicy: FromSavepointOnFailure");
    }
    if (job.takeSavepointOnUpdate === false) {
      fail(field, "is required with takeSavepointOnUpdate: false");
    }
  }
  if (job.cancelRequested) {
    fail("cancelRequested", "the operator refuses this; set control: job-cancel on the job");
  }
}

function checkMountedConfig({ hadoopConfig, gcpConfig }: ClusterSpec, report: Report): void {
  if (hadoopConfig && !hadoopConfig.configMapName) {
    report(error("is required", ["spec", "hadoopConfig", "configMapName"]));
  }
  const account = gcpConfig?.serviceAccount;
  if (!account) return;
  const path = ["spec", "gcpConfig", "serviceAccount"];
  for (const field of ["secretName", "keyFile", "mountPath"]) {
    if (!account[field]) report(error("is required", [...path, field]));
  }
  if (account.keyFile && account.mountPath?.endsWith(account.keyFile)) {
    report(error("must be the directory, and not end with the keyFile", [...path, "mountPath"]));
  }
}

function checkControl(cluster: Cluster, job: FlinkJob, report: Report): void {
  const control = getControl(cluster);
  const annotated = job.metadata.annotations?.[CONTROL];
  if (annotated && annotated !== control) {
    report(error(`differs from the annotation ${CONTROL}; keep one of them`, CONTROL_PATH));
  }
  if (control !== undefined && !CONTROLS.some((known) => known === control)) {
    const known = CONTROLS.map((word) => `"${word}"`).join(" or ");
    report(error(`must be ${known}, not ${JSON.stringify(control)}`, CONTROL_PATH));
  }
}
