// Faults are found in the finished object, but mended in the job or in the settings. This traces
// each field back to where its value was written.
import { asFields, type Fields, formatPath, getIn, own, type Path } from "../../data/mod.ts";
import type { Context, Finding } from "../../engine/mod.ts";
import type { Resource } from "../../kube/mod.ts";
import { currentName, findOptionKey } from "./properties.ts";
import { ARTIFACT_LISTS, CONTROL_PATH, type FlinkJob } from "./schema/job.ts";
import type { Settings } from "./schema/settings.ts";

/** Takes what is found about one job. Paths are those of the object being made from it. */
export type Report = (finding: Finding) => void;

export interface Origin {
  readonly within: "job" | "settings";
  readonly path: Path;
}

/** Traces the fields of one job's FlinkCluster, or those of its FlinkDeployment. */
export interface Tracer {
  /** Each place where the field at `path` was written, the one that wins first. */
  readonly trace: (path: Path) => Origin[];
  /** Reports a finding at `origin`, or else at the place whose value won. */
  readonly report: (finding: Finding, origin?: Origin) => void;
}

export function createTracer(
  context: Context<Settings>,
  source: Resource,
  job: FlinkJob,
  possibleOrigins: (path: Path) => Origin[],
): Tracer {
  const documents: Record<Origin["within"], Fields> = { job, settings: context.settings };
  const trace = (path: Path) =>
    possibleOrigins(path).flatMap(({ within, path }) => {
      const written = findWritten(documents[within], path);
      return written ? [{ within, path: written }] : [];
    });
  /** What is written nowhere is best mended for all jobs. */
  const placeToWrite = (path: Path) =>
    possibleOrigins(path).find(({ path }) => path[0] === "defaultFlinkCluster") ??
      inJob("spec", "flinkDeployment", ...path);
  // A bad label is found on the cluster and again on each of its Pods.
  const said = new Set<string>();

  return {
    trace,
    report(finding, origin = trace(finding.path)[0] ?? placeToWrite(finding.path)) {
      const line = `${formatOrigin(origin)}: ${finding.message}`;
      if (said.has(line)) return;
      said.add(line);
      const traced = origin.within === "job" ? { path: origin.path } : { message: line, path: [] };
      context.report([{ ...finding, ...traced }], source);
    },
  };
}

export function formatOrigin({ within, path }: Origin): string {
  return `${within === "settings" ? "setting " : ""}${formatPath(path)}`;
}

export function isInPartialDeployment({ path }: Origin): boolean {
  return path[0] === "defaultFlinkDeployment" || path[1] === "flinkDeployment";
}

const PROPERTY_MAPS: Path = ["flinkProperties", "flinkPropertiesOverride", "flinkConfiguration"];

/** `path` if the document has it. An option of Flink's may be there under another name. */
function findWritten(document: Fields, path: Path): Path | undefined {
  if (getIn(document, path) !== undefined) return path;
  if (!PROPERTY_MAPS.includes(path.at(-2) ?? "")) return undefined;
  const parent = path.slice(0, -1);
  const key = findOptionKey(asFields(getIn(document, parent)), String(path.at(-1)));
  return key === undefined ? undefined : [...parent, key];
}

/** The job's field for a field of the cluster, where their paths differ. */
const JOB_FIELDS: Readonly<Record<string, string>> = {
  [formatPath(CONTROL_PATH)]: "control",
  "spec.image.name": "image",
  "spec.serviceAccountName": "serviceAccount",
  "spec.job.className": "mainClass",
  "spec.job.args": "args",
  "spec.job.parallelism": "parallelism",
  "spec.job.savepointGeneration": "savepointGeneration",
  "spec.jobManager.resources.requests.cpu": "jobManager.resource.cpu",
  "spec.jobManager.resources.limits.memory": "jobManager.resource.memory",
  "spec.taskManager.resources.requests.cpu": "taskManager.resource.cpu",
  "spec.taskManager.resources.limits.memory": "taskManager.resource.memory",
};

/** Every place that can give the FlinkCluster's value at `path`, the one that wins first. */
export function clusterOrigins(path: Path): Origin[] {
  const [, section, field, ...rest] = path;
  const jobField = own(JOB_FIELDS, formatPath(path));
  const isProperty = section === "flinkProperties" && field !== undefined;
  const isJarFile = section === "job" && field === "jarFile";
  return [
    ...isProperty ? [inSettings("flinkPropertiesOverride", field)] : [],
    ...jobField ? [inJob("spec", ...jobField.split("."))] : [],
    inJob(...path),
    inJob("spec", "flinkCluster", ...path),
    inSettings("defaultFlinkCluster", ...path),
    ...field === "podLabels" ? clusterOrigins(["metadata", "labels", ...rest]) : [],
    ...field === "podAnnotations" ? clusterOrigins(["metadata", "annotations", ...rest]) : [],
    ...isJarFile ? ARTIFACT_LISTS.map((list) => inJob(...list)) : [],
  ];
}

/** For each field of a FlinkDeployment's spec, those of the cluster's that it is converted from. */
export const CONVERTED_FIELDS: Readonly<Record<string, readonly string[]>> = {
  "flinkVersion": ["flinkVersion"],
  "image": ["image.name"],
  "imagePullPolicy": ["image.pullPolicy"],
  "serviceAccount": ["serviceAccountName"],
  "ingress.template": ["jobManager.ingress.hostFormat"],
  "ingress.tls": ["jobManager.ingress.useTls"],
  "jobManager.replicas": ["jobManager.replicas"],
  "jobManager.resource.cpu": [
    "jobManager.resources.requests.cpu",
    "jobManager.resources.limits.cpu",
  ],
  "jobManager.resource.memory": [
    "jobManager.resources.limits.memory",
    "jobManager.resources.requests.memory",
  ],
  "taskManager.replicas": ["taskManager.replicas"],
  "taskManager.resource.cpu": [
    "taskManager.resources.requests.cpu",
    "taskManager.resources.limits.cpu",
  ],
  "taskManager.resource.memory": [
    "taskManager.resources.limits.memory",
    "taskManager.resources.requests.memory",
  ],
  "job.jarURI": ["job.jarFile"],
  "job.entryClass": ["job.className"],
  "job.args": ["job.args"],
  "job.parallelism": ["job.parallelism"],
  "job.upgradeMode": ["job.savepointsDir"],
  "job.initialSavepointPath": ["job.fromSavepoint"],
  "job.allowNonRestoredState": ["job.allowNonRestoredState"],
  "job.savepointTriggerNonce": ["job.savepointGeneration"],
};

/** As `clusterOrigins`, for a FlinkDeployment. */
export function deploymentOrigins(path: Path): Origin[] {
  const [, section, key = ""] = path;
  const partials = [
    inJob("spec", "flinkDeployment", ...path),
    inSettings("defaultFlinkDeployment", ...path),
  ];
  const converted = (fields: readonly string[] = []) =>
    fields.flatMap((field) => clusterOrigins(specPath(field)));
  if (section === "flinkConfiguration") {
    const field = own(OPTION_FIELDS, currentName(String(key)));
    return [
      inSettings("flinkPropertiesOverride", key),
      ...partials,
      ...clusterOrigins(["spec", "flinkProperties", key]),
      ...converted(field ? [field] : []),
    ];
  }
  if (section === "logConfiguration") {
    return [...partials, ...clusterOrigins(["spec", "logConfig", key])];
  }
  const name = path.slice(1).join(".");
  const from = name === "job.state"
    ? clusterOrigins(CONTROL_PATH)
    : converted(own(CONVERTED_FIELDS, name));
  return [...partials, ...from];
}

/** The cluster's field for each option that is converted from one. */
export const OPTION_FIELDS: Readonly<Record<string, string>> = {
  "kubernetes.jobmanager.cpu.limit-factor": "jobManager.resources.limits.cpu",
  "kubernetes.taskmanager.cpu.limit-factor": "taskManager.resources.limits.cpu",
  "kubernetes.rest-service.exposed.type": "jobManager.accessScope",
  "execution.checkpointing.savepoint-dir": "job.savepointsDir",
  "kubernetes.operator.periodic.savepoint.interval": "job.autoSavepointSeconds",
};

/** The path of a field of `spec`, from its dotted name. */
export function specPath(field: string): Path {
  return ["spec", ...field.split(".")];
}

/** The path of an option in a FlinkDeployment. */
export function optionPath(name: string): Path {
  return ["spec", "flinkConfiguration", name];
}

function inJob(...path: Path): Origin {
  return { within: "job", path };
}

function inSettings(...path: Path): Origin {
  return { within: "settings", path };
}
