// What Apache's operator, or the Flink that it starts, would refuse or act on badly.
import { type Path, presentKeys } from "../../../data/mod.ts";
import { error, warning } from "../../../engine/mod.ts";
import { NO_IMAGE, NO_JAR } from "../cluster/checks.ts";
import type { Cluster } from "../cluster/cluster.ts";
import { listMemoryOptions, readMemoryOptions } from "../memory/options.ts";
import { optionPath, type Report, specPath, type Tracer } from "../origins.ts";
import { getOption, isOperatorOption } from "../properties.ts";
import { type Role, ROLES } from "../schema/cluster.ts";
import { type DeploymentSpec, FLINK_VERSIONS, getVersion } from "../schema/deployment.ts";
import { isAtLeast, parseDecimal, parseResourceMemory, uriScheme } from "../values.ts";
import { checkAutoscaler } from "./autoscaler.ts";
import { findRoleMemoryFault } from "./resources.ts";
import { countSlots, getScale, SLOTS } from "./scale.ts";
import { checkState } from "./state.ts";

/** The operator sets these itself. */
const RESERVED = ["kubernetes.namespace", "kubernetes.cluster-id", "high-availability.cluster-id"];
const LOG_FILES = ["log4j-console.properties", "logback-console.xml"];

const ROLLBACK = "kubernetes.operator.deployment.rollback.enabled";
const HEALTH_CHECK = "kubernetes.operator.cluster.health-check.enabled";
const RECOVERY = "kubernetes.operator.jm-deployment-recovery.enabled";
const AUTOSCALER = "job.autoscaler.enabled";

/** The operator fails on any value of these but true and false. */
const FLAGS = [
  ROLLBACK,
  HEALTH_CHECK,
  AUTOSCALER,
  "kubernetes.operator.pod-template.merge-arrays-by-name",
  "kubernetes.operator.jm-deployment.startup.probe.enabled",
];

const NEEDS_HA = "needs high availability; set the property high-availability.type";

export function checkForApacheOperator(
  spec: DeploymentSpec,
  cluster: Cluster,
  tracer: Tracer,
): void {
  const { report } = tracer;
  checkRequired(spec, report);
  checkOptions(spec, report);
  checkKeysCanNest(spec, report);
  checkJar(spec, cluster, report);
  checkState(spec, tracer);
  checkReplicas(spec, tracer);
  for (const role of ROLES) checkMemory(role, spec, tracer);
  for (const file of presentKeys(spec.logConfiguration ?? {})) {
    if (LOG_FILES.includes(file)) continue;
    const message = `a FlinkDeployment takes only ${LOG_FILES.join(" and ")}`;
    report(error(message, ["spec", "logConfiguration", file]));
  }
}

function checkRequired(spec: DeploymentSpec, report: Report): void {
  const { flinkVersion = "", image, serviceAccount, flinkConfiguration = {} } = spec;
  if (!FLINK_VERSIONS.includes(flinkVersion)) {
    const message = "a FlinkDeployment needs a version from 1.15 to 1.20, or from 2.0 to 2.4";
    report(error(message, specPath("flinkVersion")));
  }
  if (!image && !getOption(flinkConfiguration, "kubernetes.container.image.ref")) {
    report(error(NO_IMAGE, specPath("image")));
  }
  if (!serviceAccount) report(error("is required", specPath("serviceAccount")));
  const account = flinkConfiguration["kubernetes.jobmanager.service-account"] ?? serviceAccount;
  if (account === "default" && spec.mode !== "standalone") {
    report(warning(
      "flink/default-account",
      'the job manager creates Pods, which the service account "default" usually may not; ' +
        "name one that may",
      specPath("serviceAccount"),
    ));
  }
}

function checkOptions(spec: DeploymentSpec, report: Report): void {
  const { flinkConfiguration: configuration = {} } = spec;
  const fail = (option: string, message: string) => report(error(message, optionPath(option)));
  const read = (option: string) => getOption(configuration, option)?.toLowerCase();

  for (const key of RESERVED.filter((key) => key in configuration)) {
    fail(key, "is the Apache operator's to set; remove it");
  }
  for (const flag of FLAGS.filter((flag) => !["true", "false", undefined].includes(read(flag)))) {
    fail(flag, "must be true or false");
  }
  if (read(ROLLBACK) === "true" && !isHighlyAvailable(spec)) fail(ROLLBACK, NEEDS_HA);
  if (read(HEALTH_CHECK) === "true" && (read(RECOVERY) ?? "true") !== "true") {
    fail(HEALTH_CHECK, `needs ${RECOVERY} to be true`);
  }
  if (read(AUTOSCALER) === "true") checkAutoscaler(configuration, report);
  if (countSlots(spec) === undefined) fail(SLOTS, "must be a whole number above zero");
  const cores = "taskmanager.cpu.cores";
  if ((parseDecimal(read(cores) ?? "1") ?? 0) <= 0) fail(cores, "must be a number above zero");
}

/** For Flink 2 the operator writes nested YAML, in which a key cannot have a value and children. */
function checkKeysCanNest(spec: DeploymentSpec, report: Report): void {
  if (getVersion(spec)?.major !== 2) return;
  const keys = new Set(Object.keys(spec.flinkConfiguration ?? {}));
  for (const key of keys.values().filter((key) => !isOperatorOption(key))) {
    const prefixes = key.matchAll(/\./g).map(({ index }) => key.slice(0, index));
    for (const prefix of prefixes.filter((prefix) => keys.has(prefix))) {
      const message = `is a prefix of ${key}, which the operator refuses for Flink 2`;
      report(error(`${message}; remove one of them`, optionPath(prefix)));
    }
  }
}

function isHighlyAvailable({ flinkConfiguration = {} }: DeploymentSpec): boolean {
  const type = getOption(flinkConfiguration, "high-availability.type") ?? "none";
  return !["none", "standalone"].includes(type.toLowerCase());
}

function checkJar(spec: DeploymentSpec, cluster: Cluster, report: Report): void {
  const fail = (message: string) => report(error(message, specPath("job.jarURI")));
  const uri = spec.job?.jarURI;
  const isNative = spec.mode !== "standalone";
  if (uri === undefined) {
    // In these cases Flink looks for the class in the image.
    const isOnClassPath = !isNative || cluster.spec.job.mode === "Application";
    if (!isOnClassPath && !spec.flinkConfiguration?.["pipeline.jars"]) fail(NO_JAR);
    return;
  }
  const scheme = uriScheme(uri);
  const version = getVersion(spec);
  const refused = /[\s"<>\\^`{|}]|%(?![\da-f]{2})/i.exec(uri)?.[0];
  if (scheme === "") {
    fail(
      "a FlinkDeployment's jar needs a scheme, as in local:///opt/job.jar; only a jarFile may be an absolute path",
    );
  } else if (refused) {
    fail(
      `the operator cannot read a URI with ${JSON.stringify(refused)}; write ${
        encodeURIComponent(refused)
      }`,
    );
  } else if (isNative && scheme !== "local" && version && !isAtLeast(version, 1, 19)) {
    fail(
      `a FlinkDeployment needs Flink 1.19 or later to fetch a jarFile by ${scheme}; ` +
        "put the jar in the image, or fetch it with an init container",
    );
  }
}

function checkReplicas(spec: DeploymentSpec, tracer: Tracer): void {
  const fail = (message: string, ...paths: Path[]) =>
    tracer.report(error(message, firstWritten(paths, tracer)));
  const { parallelism = 0, replicas } = getScale(spec);
  if (replicas !== undefined && replicas < 1) {
    fail("must be at least 1", specPath("taskManager.replicas"));
  }
  if (replicas === undefined && parallelism < 1) {
    fail("must be at least 1", specPath("job.parallelism"), optionPath("parallelism.default"));
  }
  const managers = spec.jobManager?.replicas ?? 1;
  const paths = [specPath("jobManager.replicas"), optionPath("kubernetes.jobmanager.replicas")];
  if (managers < 1) fail("must be at least 1", ...paths);
  if (managers > 1 && !isHighlyAvailable(spec)) fail(`a standby job manager ${NEEDS_HA}`, ...paths);
}

function checkMemory(role: Role, spec: DeploymentSpec, tracer: Tracer): void {
  const fail = (message: string, path: Path | undefined) => tracer.report(error(message, path));
  const field = specPath(`${role}.resource.memory`);
  const memory = spec[role]?.resource?.memory;
  if (memory !== undefined && parseResourceMemory(memory) === undefined) {
    return fail("must be a whole number and a unit, such as 1536m or 2Gi", field);
  }
  const fault = findRoleMemoryFault(role, spec);
  if (!fault) return;
  const options = listMemoryOptions(readMemoryOptions(role, spec.flinkConfiguration)).map(
    optionPath,
  );
  const suspects = fault.option ? [optionPath(fault.option)] : [field, ...options];
  fail(fault.message, firstWritten(suspects, tracer));
}

/** Returns the first of `paths` that the user wrote, or else the first of all. */
function firstWritten(paths: readonly Path[], { trace }: Tracer): Path | undefined {
  return paths.find((path) => trace(path).length > 0) ?? paths[0];
}
