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
import { checkNameLength } from "../cluster/checks.ts";
import { baseCluster, type Cluster, getControl } from "../cluster/cluster.ts";
import { createTracer, deploymentOrigins, type Report, specPath } from "../origins.ts";
import { withOneNameEach } from "../properties.ts";
import { getVersion, type PartialDeployment } from "../schema/deployment.ts";
import { CONTROL, type FlinkJob } from "../schema/job.ts";
import type { Settings } from "../schema/settings.ts";
import { renderProperties } from "../templates.ts";
import { mergeConfiguration } from "./configuration.ts";
import { convertCluster, type Deployment } from "./convert.ts";
import { finishIngress } from "./ingress.ts";
import { checkForApacheOperator } from "./operator.ts";
import { reconcileOptions } from "./option-fields.ts";
import { checkOverridden } from "./overridden.ts";
import { applyPatch, findRemovals } from "./patch.ts";
import { convertRequirements, displaceRequirements } from "./requirements.ts";
import { chooseScale, clusterScale } from "./scale.ts";
import { chooseUpgradeMode } from "./state.ts";
import { checkConvertible } from "./unsupported.ts";

const MAX_NAME_LENGTH = 45;

/** `report` takes findings whose paths are the cluster's. Those of the FlinkDeployment are traced here. */
export function buildDeployment(
  context: Context<Settings>,
  source: Resource,
  job: FlinkJob,
  cluster: Cluster,
  report: Report,
): Deployment {
  const { settings, defaultNamespace } = context;
  checkNameLength(cluster, MAX_NAME_LENGTH, report);
  checkConvertible(cluster, baseCluster(job, settings), report);
  const converted = convertCluster(cluster, clusterScale(job, settings), report);

  const tracer = createTracer(context, source, job, deploymentOrigins);
  const identity = {
    ...cluster.metadata,
    namespace: cluster.metadata.namespace ?? defaultNamespace,
  };
  const { defaultFlinkDeployment: defaults = {} } = settings;
  const { flinkDeployment: own = {} } = job.spec;
  // Parsing drops nulls, so they are read from the source.
  const removals = findRemovals(getIn(source.object, specPath("flinkDeployment")));

  // Options do not merge as other maps do, so this flinkConfiguration is replaced below.
  const { metadata, spec } = [
    defaults,
    protectedFromDefaults(job, cluster),
    displaceRequirements(own),
    withChanges(own, removals.map((path) => [path, null])),
  ].reduce(mergePartial, converted);
  const configuration = mergeConfiguration(
    converted.spec.flinkConfiguration ?? {},
    job,
    settings,
    removals,
    (written) => renderProperties(written, identity, specPath("flinkConfiguration"), tracer.report),
  );
  const ingress = spec.ingress && finishIngress(spec.ingress, identity, tracer.report);
  const flinkConfiguration = nonEmpty(withOneNameEach(configuration, getVersion(spec)));
  const merged = chooseScale(
    convertRequirements({ ...spec, flinkConfiguration, ingress }, tracer),
    [defaults, own],
    tracer.report,
  );

  checkOverridden(converted.spec, merged, tracer);
  const finished = chooseUpgradeMode(reconcileOptions(merged, tracer), tracer);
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

/** Returns what no default may change: the job's metadata, its `control` and its savepoint trigger. */
function protectedFromDefaults({ metadata, spec }: FlinkJob, cluster: Cluster): PartialDeployment {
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
 * Merges the shared Pod template into each role's. The operator would merge their lists by position,
 * so that a role's first variable replaced the shared template's first.
 */
function mergePartial(deployment: Deployment, partial: Fields): Deployment {
  const { podTemplate, ...spec } = asFields(partial.spec);
  const roles = { jobManager: { podTemplate }, taskManager: { podTemplate } };
  return [{ spec: roles }, { ...partial, spec }].reduce<Deployment>(applyPatch, deployment);
}
