// flink: each FlinkJob becomes a FlinkCluster (Spotify's operator) or a FlinkDeployment (Apache's).
import { asFields, asList, getIn, type Value } from "../../data/mod.ts";
import { type Context, error, type Finding, type KrmFunction } from "../../engine/mod.ts";
import { isKind, type Resource, validateServiceName } from "../../kube/mod.ts";
import { checkCluster } from "./cluster/checks.ts";
import { buildCluster } from "./cluster/cluster.ts";
import { finishCluster } from "./cluster/operator.ts";
import { CODES } from "./codes.ts";
import { buildDeployment } from "./deployment/deployment.ts";
import { clusterOrigins, createTracer, specPath } from "./origins.ts";
import { recommend } from "./recommend.ts";
import { ARTIFACT_LISTS, FLINK_JOB, type FlinkJob, flinkJob } from "./schema/job.ts";
import { type Settings, settings } from "./schema/settings.ts";

export { flinkJob } from "./schema/job.ts";

export const flink: KrmFunction<Settings> = {
  name: "flink",
  summary: "Turn each FlinkJob into a FlinkCluster or a FlinkDeployment",
  settings,
  kinds: [FLINK_JOB],
  codes: CODES,
  worksOn: (resource) => isKind(resource, FLINK_JOB),
  recommend,
  run(context) {
    const { target, defaultFlinkDeployment } = context.settings;
    if (target === "FlinkCluster" && defaultFlinkDeployment) {
      context.report([error(WRONG_TARGET, ["defaultFlinkDeployment"])]);
    }
    for (const source of context.resources) {
      if (isKind(source, FLINK_JOB)) renderJob(source, context);
    }
  },
};

const WRONG_TARGET = "would be lost in a FlinkCluster; set flink.target to FlinkDeployment";

function renderJob(source: Resource, context: Context<Settings>): void {
  const { settings, defaultNamespace } = context;
  const nameFault = validateServiceName(source.name);
  if (nameFault) context.error(source, nameFault, ["metadata", "name"]);
  const job = readJob(source, context);
  if (!job) return;

  const { report } = createTracer(context, source, job, clusterOrigins);
  const cluster = buildCluster(job, settings, defaultNamespace, report);
  checkCluster(cluster, job, report);
  const output = settings.target === "FlinkCluster"
    ? finishCluster(cluster, report)
    : buildDeployment(context, source, job, cluster, report);
  if (nameFault) return;

  context.generate(output, source);
  context.consume(source);
}

function readJob(source: Resource, context: Context<Settings>): FlinkJob | undefined {
  const job = context.parse(source, flinkJob);
  for (const field of ["kubernetesClusterName", "kubernetesClusterRegion"] as const) {
    if (job?.spec[field]) {
      context.warn(source, "flink/ignored-field", "has no effect; remove it", ["spec", field]);
    }
  }
  const faults = checkFieldsForTarget(source, context.settings);
  context.report(faults, source);
  return faults.length === 0 ? job : undefined;
}

/** Reads the job as written, so that these faults are reported along with the schema's. */
function checkFieldsForTarget({ object }: Resource, settings: Settings): Finding[] {
  const { mainClass, flinkDeployment } = asFields(object.spec);
  const isCluster = settings.target === "FlinkCluster";
  const namesJar = (partial: Value | undefined) =>
    getIn(partial, specPath("job.jarURI")) || getIn(partial, specPath("mode")) === "standalone";
  const hasJar = ARTIFACT_LISTS.some((path) => asList(getIn(object, path)).length > 0) ||
    [flinkDeployment, settings.defaultFlinkDeployment].some(namesJar);
  return [
    ...hasJar ? [] : [error("must list a jar, unless jflyte.artifacts does", specPath("jarFiles"))],
    ...isCluster && !mainClass
      ? [error("is required for a FlinkCluster", specPath("mainClass"))]
      : [],
    ...isCluster && flinkDeployment ? [error(WRONG_TARGET, specPath("flinkDeployment"))] : [],
  ];
}
