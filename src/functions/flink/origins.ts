// Checks run on the finished object, but the user edits the job or the settings. This traces each
// field back to where its value was written.
import { asFields, type Fields, formatPath, getIn, own, type Path } from "../../data/mod.ts";
import type { Context, Finding } from "../../engine/mod.ts";
import type { Resource } from "../../kube/mod.ts";
import { currentName, findOptionKey } from "./properties.ts";
import { type Role, ROLES } from "./schema/cluster.ts";
import { ARTIFACT_LISTS, CONTROL_PATH, type FlinkJob } from "./schema/job.ts";
import type { Settings } from "./schema/settings.ts";

/** Reports a finding about one job. Its path is that of a field in the output. */
export type Report = (finding: Finding) => void;

export interface Origin {
  readonly within: "job" | "settings";
  readonly path: Path;
}

/** Traces the fields of one job's FlinkCluster, or those of its FlinkDeployment. */
export interface Tracer {
  /** Returns each place where the field at `path` was written, the winning one first. */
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
  /** A missing value is reported at the defaults, where it would fix every job. */
  const suggestOrigin = (path: Path) =>
    possibleOrigins(path).find(({ path }) => path[0] === "defaultFlinkCluster") ??
      inJob("spec", "flinkDeployment", ...path);
  // A bad label is found on the cluster and again on each of its Pods.
  const reported = new Set<string>();

  return {
    trace,
    report(finding, origin = trace(finding.path)[0] ?? suggestOrigin(finding.path)) {
      const line = `${formatOrigin(origin)}: ${finding.message}`;
      if (reported.has(line)) return;
      reported.add(line);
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

/** Returns `path` if the document has it, or the path of the same option under another name. */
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

/** Returns every place that can set the FlinkCluster's field at `path`, the winning one first. */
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
  const forms = [path, ...requirementPaths(path)];
  const partials = [
    ...forms.map((path) => inJob("spec", "flinkDeployment", ...path)),
    ...forms.map((path) => inSettings("defaultFlinkDeployment", ...path)),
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

/** Returns the fields of a role's `resources` that the field at `path` is converted from. */
function requirementPaths(path: Path): Path[] {
  const [, role = "", field, name = ""] = path;
  if (field === "resource") {
    return ["requests", "limits"].map((bound) => ["spec", role, "resources", bound, name]);
  }
  return ROLES.flatMap((role) =>
    ["cpu", "memory"].filter((name) => field === limitFactorOption(role, name))
      .map((name) => ["spec", role, "resources", "limits", name])
  );
}

/** Returns the option that says how many times its request a Pod may use of a resource. */
export function limitFactorOption(role: Role, resource: string): string {
  return `kubernetes.${role.toLowerCase()}.${resource}.limit-factor`;
}

/** The cluster's field for each option that is converted from one. */
export const OPTION_FIELDS: Readonly<Record<string, string>> = {
  "kubernetes.jobmanager.cpu.limit-factor": "jobManager.resources.limits.cpu",
  "kubernetes.taskmanager.cpu.limit-factor": "taskManager.resources.limits.cpu",
  "kubernetes.rest-service.exposed.type": "jobManager.accessScope",
  "execution.checkpointing.savepoint-dir": "job.savepointsDir",
  "kubernetes.operator.periodic.savepoint.interval": "job.autoSavepointSeconds",
};

/** Returns the path of a field of `spec`, from its dotted name. */
export function specPath(field: string): Path {
  return ["spec", ...field.split(".")];
}

/** Returns the path of an option in a FlinkDeployment. */
export function optionPath(name: string): Path {
  return ["spec", "flinkConfiguration", name];
}

function inJob(...path: Path): Origin {
  return { within: "job", path };
}

function inSettings(...path: Path): Origin {
  return { within: "settings", path };
}
