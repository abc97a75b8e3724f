// Builds a job's FlinkDeployment, for Apache's operator: converts its FlinkCluster, merges the
// partial FlinkDeployments over that, and checks the result.
import {
  asFields,
  type Fields,
  filterFields,
  getIn,
  nonEmpty,
  withChanges,
} from "../../../data/mod.ts";
import { type Context, isBookkeeping } from "../../../engine/mod.ts";
import type { Resource } from "../../../kube/mod.ts";
import { baseCluster, type Cluster, getControl } from "../cluster/cluster.ts";
import { createTracer, deploymentOrigins, type Report, specPath } from "../origins.ts";
import type { PartialDeployment } from "../schema/deployment.ts";
import { CONTROL, type FlinkJob } from "../schema/job.ts";
import type { Settings } from "../schema/settings.ts";
import { renderProperties } from "../templates.ts";
import { mergeConfiguration } from "./configuration.ts";
import { convertCluster, type Deployment } from "./convert.ts";
import { checkCounterparts } from "./counterparts.ts";
import { finishIngress } from "./ingress.ts";
import { checkForApacheOperator } from "./operator.ts";
import { reconcileOptions, warnAboutOverruled } from "./overruled.ts";
import { applyPatch, findRemovals } from "./patch.ts";
import { chooseScale, clusterScale } from "./scale.ts";

/** `report` takes what is found in the cluster. */
export function buildDeployment(
  context: Context<Settings>,
  source: Resource,
  job: FlinkJob,
  cluster: Cluster,
  report: Report,
): Deployment {
  const { settings, defaultNamespace } = context;
  checkCounterparts(cluster, baseCluster(job, settings), report);
  const converted = convertCluster(cluster, clusterScale(job, settings), report);

  const tracer = createTracer(context, source, job, deploymentOrigins);
  const identity = {
    ...cluster.metadata,
    namespace: cluster.metadata.namespace ?? defaultNamespace,
  };
  const { defaultFlinkDeployment: defaults = {} } = settings;
  const { flinkDeployment: own = {} } = job.spec;
  // The parsed job has lost its nulls.
  const removals = findRemovals(getIn(source.object, specPath("flinkDeployment")));

  // Options do not merge as other maps do, so this flinkConfiguration is replaced below.
  const { metadata, spec } = [
    defaults,
    keptFromDefaults(job, cluster),
    withChanges(own, removals.map((path) => [path, null])),
  ].reduce(mergePartial, converted);
  const configuration = mergeConfiguration(
    converted.spec.flinkConfiguration ?? {},
    job,
    settings,
    removals,
    (written) => renderProperties(written, identity, specPath("flinkConfiguration"), tracer.report),
  );
  const merged = chooseScale(
    {
      ...spec,
      flinkConfiguration: nonEmpty(configuration),
      ingress: spec.ingress && finishIngress(spec.ingress, identity, tracer.report),
    },
    [defaults, own],
    tracer.report,
  );

  warnAboutOverruled(converted.spec, merged, tracer);
  const finished = reconcileOptions(merged, tracer);
  checkForApacheOperator(finished, cluster, tracer);

  const annotations = filterFields(
    metadata.annotations ?? {},
    (key) => !isBookkeeping(key) && key !== CONTROL,
  );
  return {
    ...converted,
    metadata: { ...metadata, annotations: nonEmpty(annotations) },
    spec: finished,
  };
}

/** What no default may change: the job's labels and annotations, and its orders to the operator. */
function keptFromDefaults({ metadata, spec }: FlinkJob, cluster: Cluster): PartialDeployment {
  return {
    metadata: { labels: nonEmpty(metadata.labels), annotations: nonEmpty(metadata.annotations) },
    spec: {
      job: {
        state: getControl(cluster) === "job-cancel" ? "suspended" : undefined,
        savepointTriggerNonce: spec.savepointGeneration,
      },
    },
  };
}

/**
 * The template for both roles goes into each role's. Left to the operator, its lists would be merged
 * by position, and its first variable would be lost under the role's first.
 */
function mergePartial(deployment: Deployment, partial: Fields): Deployment {
  const { podTemplate, ...spec } = asFields(partial.spec);
  const roles = { jobManager: { podTemplate }, taskManager: { podTemplate } };
  return [{ spec: roles }, { ...partial, spec }].reduce<Deployment>(applyPatch, deployment);
}
