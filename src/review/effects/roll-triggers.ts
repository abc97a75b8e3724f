// The changes of a workload for which its controller replaces pods.
import { asFields, changedPaths, equal, type Path, type Value } from "../../data/mod.ts";
import {
  flinkOptions,
  inPlaceUpdates,
  podTemplatePaths,
  type Resource,
  revisionName,
} from "../../kube/mod.ts";
import { readField } from "./immutable.ts";
import { isSameAmount, isSameWhenStored, type QuantityTest, storedChanges } from "./server.ts";

/** Tells whether the change from one version to another is one for which a controller rolls. */
export type Trigger = (before: Resource, after: Resource) => boolean;

/** The kinds whose controllers replace pods. */
export const TRIGGERS: ReadonlyMap<string, Trigger> = new Map([
  ["Deployment.apps", templateChange(isSameAmount)],
  ["StatefulSet.apps", templateChange(isSameWhenStored)],
  ["DaemonSet.apps", templateChange(isSameAmount)],
  ["Rollout.argoproj.io", templateChange(isSameWhenStored)],
  ["DeploymentConfig.apps.openshift.io", templateChange(isSameAmount)],
  ["CloneSet.apps.kruise.io", templateChange(isSameWhenStored)],
  ["StatefulSet.apps.kruise.io", templateChange(isSameWhenStored)],
  ["DaemonSet.apps.kruise.io", templateChange(isSameWhenStored)],
  ["UnitedDeployment.apps.kruise.io", templateChange(isSameWhenStored)],
  ["Service.serving.knative.dev", isNewRevision],
  ["Configuration.serving.knative.dev", isNewRevision],
  ["ScaledJob.keda.sh", endsRunningJobs],
  ["FlinkDeployment.flink.apache.org", isFlinkUpgrade],
  ["FlinkCluster.flinkoperator.k8s.io", isFlinkClusterUpdate],
]);

/** For a kind of which nothing more is known. */
export const isTemplateChanged: Trigger = templateChange(isSameWhenStored);

function templateChange(isSameQuantity: QuantityTest): Trigger {
  return (before, after) => {
    const templates = podTemplatePaths(after)
      .map((path) => inPlaceUpdates(after) ? [...path, "spec"] : path);
    const isInside = (change: Path) =>
      templates.some((path) => path.every((key, i) => change[i] === key));
    return storedChanges(before, after, isSameQuantity).some(isInside);
  };
}

/** Knative refuses a new template under the name of an old revision. */
function isNewRevision(before: Resource, after: Resource): boolean {
  const name = revisionName(after);
  return name ? name !== revisionName(before) : templateChange(isSameAmount)(before, after);
}

/** KEDA deletes the Jobs of an older spec, unless it is told to let them finish. */
function endsRunningJobs(before: Resource, after: Resource): boolean {
  const strategy = readField(after, "spec.rolloutStrategy") ||
    readField(after, "spec.rollout.strategy");
  return strategy !== "gradual" && !equal(before.object.spec, after.object.spec);
}

/** What Spotify's operator leaves out of a revision. */
const CLUSTER_LIVE_FIELDS = [
  "job.cancelRequested",
  "job.cleanupPolicy",
  "job.restartPolicy",
  "job.savepointFormatType",
  "job.savepointGeneration",
];

function isFlinkClusterUpdate(before: Resource, after: Resource): boolean {
  return differsOutside(before.object.spec, after.object.spec, CLUSTER_LIVE_FIELDS);
}

/** What Apache's operator acts on without an upgrade of the job. */
const DEPLOYMENT_LIVE_FIELDS = [
  "flinkConfiguration.job.autoscaler",
  "flinkConfiguration.kubernetes.operator",
  "flinkConfiguration.parallelism.default",
  "flinkConfiguration.pipeline.jobvertex-parallelism-overrides",
  "job.allowNonRestoredState",
  "job.autoscalerResetNonce",
  "job.checkpointTriggerNonce",
  "job.initialSavepointPath",
  "job.savepointTriggerNonce",
  "job.upgradeMode",
];

function isFlinkUpgrade(before: Resource, after: Resource): boolean {
  const [old, current] = [before, after].map((version) => ({
    ...asFields(version.object.spec),
    flinkConfiguration: Object.fromEntries(flinkOptions(version)),
  }));
  return differsOutside(old, current, DEPLOYMENT_LIVE_FIELDS);
}

function differsOutside(
  before: Value | undefined,
  after: Value | undefined,
  prefixes: readonly string[],
): boolean {
  return changedPaths(before, after)
    .some((path) => !prefixes.some((prefix) => path.join(".").startsWith(prefix)));
}
