// Faults are found in the finished FlinkCluster, but mended in the job or in the settings. This
// traces each one back to where its value was written.
import { type Fields, formatPath, getIn, own, type Path } from "../../data/mod.ts";
import type { Context, Finding } from "../../engine/mod.ts";
import type { Resource } from "../../kube/mod.ts";
import { ARTIFACT_LISTS, CONTROL_PATH, type FlinkJob } from "./schema/job.ts";
import type { Settings } from "./schema/settings.ts";

/** Takes what is found about one job. Paths are those of its FlinkCluster. */
export type Report = (finding: Finding) => void;

interface Origin {
  readonly within: "job" | "settings";
  readonly path: Path;
}

/** The job's field for a field of the cluster, where their paths differ. */
const JOB_FIELDS: Readonly<Record<string, string>> = {
  [formatPath(CONTROL_PATH)]: "spec.control",
  "spec.serviceAccountName": "spec.serviceAccount",
  "spec.job.parallelism": "spec.parallelism",
  "spec.job.savepointGeneration": "spec.savepointGeneration",
  "spec.jobManager.resources.requests.cpu": "spec.jobManager.resource.cpu",
  "spec.jobManager.resources.limits.memory": "spec.jobManager.resource.memory",
  "spec.taskManager.resources.requests.cpu": "spec.taskManager.resource.cpu",
  "spec.taskManager.resources.limits.memory": "spec.taskManager.resource.memory",
};

export function reportFor(context: Context<Settings>, source: Resource, job: FlinkJob): Report {
  const documents: Record<Origin["within"], Fields> = { job, settings: context.settings };
  // A bad label is found on the cluster and again on each of its Pods.
  const said = new Set<string>();

  return (finding) => {
    const { path, message } = finding;
    const origin =
      possibleOrigins(path).find(({ within, path }) =>
        getIn(documents[within], path) !== undefined
      ) ??
        inSettings("defaultFlinkCluster", ...path);
    const line = `${formatPath(origin.path)}: ${message}`;
    if (said.has(line)) return;
    said.add(line);
    const traced = origin.within === "job"
      ? { path: origin.path }
      : { message: `setting ${line}`, path: [] };
    context.report([{ ...finding, ...traced }], source);
  };
}

/** Every place that can give the value at `path`, the one that wins first. */
function possibleOrigins(path: Path): Origin[] {
  const [, section, field, ...rest] = path;
  const jobField = own(JOB_FIELDS, formatPath(path));
  const isProperty = section === "flinkProperties" && field !== undefined;
  const isJarFile = section === "job" && field === "jarFile";
  return [
    ...isProperty ? [inSettings("flinkPropertiesOverride", field)] : [],
    ...jobField ? [inJob(...jobField.split("."))] : [],
    inJob(...path),
    inJob("spec", "flinkCluster", ...path),
    inSettings("defaultFlinkCluster", ...path),
    ...field === "podLabels" ? possibleOrigins(["metadata", "labels", ...rest]) : [],
    ...field === "podAnnotations" ? possibleOrigins(["metadata", "annotations", ...rest]) : [],
    ...isJarFile ? ARTIFACT_LISTS.map((list) => inJob(...list)) : [],
  ];
}

function inJob(...path: Path): Origin {
  return { within: "job", path };
}

function inSettings(...path: Path): Origin {
  return { within: "settings", path };
}
