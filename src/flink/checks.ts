// What the FlinkCluster CRD, the operator's webhook or the Pod API would refuse.
import type { Path } from "../data/path.ts";
import { own, type StringMap } from "../data/value.ts";
import { annotationKeyFault, labelValueFault, qualifiedNameFault } from "../kube/names.ts";
import { compareQuantities, formatQuantity, parseQuantity } from "../kube/quantity.ts";
import { type Cluster, type Role, ROLES } from "./cluster.ts";
import type { Report } from "./report.ts";
import { boundsOf } from "./resources.ts";
import type { ClusterSpec, JobSpec, RoleSpec } from "./schema/cluster.ts";
import { isAtLeast, parseVersion, versionFault } from "./version.ts";

const DEFAULT_PORTS = {
  jobManager: { rpc: 6123, blob: 6124, query: 6125, ui: 8081 },
  taskManager: { data: 6121, rpc: 6122, query: 6125 },
};
const DEFAULT_OFF_HEAP_MIN = "600M";

export function checkCluster({ metadata, spec }: Cluster, report: Report): void {
  if (!spec.image?.name) {
    report.error(["spec", "image", "name"], "is required, unless the job gives spec.image");
  }
  const fault = spec.flinkVersion && versionFault(spec.flinkVersion);
  if (fault) report.error(["spec", "flinkVersion"], fault);

  checkLabels(metadata.labels, ["metadata", "labels"], report);
  for (const pod of [...ROLES, "job"] as const) {
    checkLabels(spec[pod].podLabels, ["spec", pod, "podLabels"], report);
    checkAnnotations(spec[pod].podAnnotations, ["spec", pod, "podAnnotations"], report);
  }
  for (const role of ROLES) {
    checkResources(role, spec[role], report);
    checkPorts(role, spec[role], report);
    if (!fault) checkMemory(role, spec[role], spec.flinkVersion, report);
  }
  if ((spec.taskManager.replicas ?? 1) < 1) {
    report.error(["spec", "taskManager", "replicas"], "must be at least 1");
  }
  checkJob(spec.job, report);
  checkMountedConfig(spec, report);
}

function checkLabels(labels: StringMap = {}, path: Path, report: Report): void {
  for (const [key, value] of Object.entries(labels)) {
    const fault = qualifiedNameFault(key) ?? labelValueFault(value);
    if (fault) report.error([...path, key], `is not a valid Pod label: ${fault}`);
  }
}

function checkAnnotations(annotations: StringMap = {}, path: Path, report: Report): void {
  for (const key of Object.keys(annotations)) {
    const fault = annotationKeyFault(key);
    if (fault) report.error([...path, key], `is not a valid Pod annotation: ${fault}`);
  }
}

function checkResources(role: Role, spec: RoleSpec, report: Report): void {
  const path = ["spec", role, "resources"];
  for (const name of ["cpu", "memory"] as const) {
    const { request, limit } = boundsOf(spec, name);
    if (!request && !limit) report.error(path, `needs ${name} above zero in requests or limits`);
  }
  for (const [name, request] of Object.entries(spec.resources?.requests ?? {})) {
    const limit = own(spec.resources?.limits ?? {}, name);
    if (limit && compareQuantities(parseQuantity(request), parseQuantity(limit)) > 0) {
      // A job can set only its CPU request and its memory limit, so those are the suspects.
      report.error(
        [...path, name === "memory" ? "limits" : "requests", name],
        `in ${role}.resources, the ${name} request (${request}) exceeds the limit (${limit})`,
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
        report.error(["spec", role, ...path], `duplicate port ${JSON.stringify(key)}`);
      }
      taken.add(key);
    }
  }
}

/** Flink 1.10 replaced its memory model, and the operator has separate fields for each. */
function checkMemory(role: Role, spec: RoleSpec, flinkVersion: string, report: Report): void {
  const error = (field: string, message: string) => report.error(["spec", role, field], message);
  const version = parseVersion(flinkVersion);
  const isModern = version !== undefined && isAtLeast(version, 1, 10);

  const ratioField = isModern ? "memoryProcessRatio" : "memoryOffHeapRatio";
  const ratio = spec[ratioField] ?? 0;
  if (ratio < 0 || ratio > 100) error(ratioField, "must be from 0 to 100");

  if (isModern) {
    const message = "is for Flink before 1.10; use memoryProcessRatio";
    if (spec.memoryOffHeapRatio !== undefined) error("memoryOffHeapRatio", message);
    if ((spec.memoryOffHeapMin ?? "0") !== "0") error("memoryOffHeapMin", message);
    return;
  }
  if (spec.memoryProcessRatio !== undefined) {
    error("memoryProcessRatio", "needs a flinkVersion of 1.10 or later");
  }
  const { request, limit } = boundsOf(spec, "memory");
  const memory = limit ?? request;
  const least = spec.memoryOffHeapMin ?? DEFAULT_OFF_HEAP_MIN;
  if (memory && compareQuantities(parseQuantity(least), memory) > 0) {
    error("memoryOffHeapMin", `${least} exceeds the memory (${formatQuantity(memory)})`);
  }
}

function checkJob(job: JobSpec, report: Report): void {
  const error = (field: string, message: string) => report.error(["spec", "job", field], message);
  const { restartPolicy = "Never", parallelism = 1 } = job;
  if (!job.jarFile && !job.pyFile && !job.pyModule && job.mode !== "Application") {
    error(
      "jarFile",
      "without exactly one artifact, defaultFlinkCluster.spec.job.jarFile must name the jar to run",
    );
  }
  if (parallelism < 1) error("parallelism", "must be at least 1");
  if (restartPolicy !== "Never" && restartPolicy !== "FromSavepointOnFailure") {
    const given = JSON.stringify(restartPolicy);
    error("restartPolicy", `must be "Never" or "FromSavepointOnFailure", not ${given}`);
  }
  if (job.maxStateAgeToRestoreSeconds === undefined) {
    const field = "maxStateAgeToRestoreSeconds";
    if (restartPolicy === "FromSavepointOnFailure") {
      error(field, "is required with restartPolicy: FromSavepointOnFailure");
    }
    if (job.takeSavepointOnUpdate === false) {
      error(field, "is required with takeSavepointOnUpdate: false");
    }
  }
  if (job.cancelRequested) {
    error("cancelRequested", "the operator refuses this; set control: job-cancel on the job");
  }
}

function checkMountedConfig({ hadoopConfig, gcpConfig }: ClusterSpec, report: Report): void {
  if (hadoopConfig && !hadoopConfig.configMapName) {
    report.error(["spec", "hadoopConfig", "configMapName"], "is required");
  }
  const account = gcpConfig?.serviceAccount;
  if (!account) return;
  const path = ["spec", "gcpConfig", "serviceAccount"];
  for (const field of ["secretName", "keyFile", "mountPath"]) {
    if (!account[field]) report.error([...path, field], "is required");
  }
  if (account.keyFile && account.mountPath?.endsWith(account.keyFile)) {
    report.error([...path, "mountPath"], "must be the directory, and not end with the keyFile");
  }
}
