// An autoscaler measures utilization against the requests of a pod's containers. If one of them has
// no request, it stops scaling.
import { asFields, asList, asText, type Fields, getIn, nonEmpty } from "../../../data/mod.ts";
import { type Context, ignorableError } from "../../../engine/mod.ts";
import {
  displayName,
  getPodSpec,
  type Kind,
  objectRef,
  readWorkloadRef,
  type Resource,
  WORKLOADS,
} from "../../../kube/mod.ts";
import { CONTAINER } from "../annotations.ts";
import type { Target } from "../selection/pod.ts";
import { withoutStub } from "../workload.ts";
import { containerDefaults, LIMIT_RANGE } from "./admission/limit-range.ts";
import { readRequirements, type Requirements } from "./admission/resources.ts";
import type { AppliedFinder } from "./applied.ts";

const HPA: Kind = { apiVersion: "autoscaling/v2", kind: "HorizontalPodAutoscaler" };
const SCALED_OBJECT: Kind = { apiVersion: "keda.sh/v1alpha1", kind: "ScaledObject" };

/** The utilization of a resource such as `cpu`, in one container or else in the whole pod. */
interface Metric {
  readonly resource: string;
  readonly container?: string;
}

/** Call this once the targets are injected. */
export function checkAutoscalers(
  context: Context,
  targets: readonly Target[],
  findApplied: AppliedFinder,
): void {
  const scalers = [HPA, SCALED_OBJECT].flatMap((kind) => [...findApplied(kind).values()].flat());
  if (scalers.length === 0) return;
  const injected = new Map(targets.map((target) => [target.workload.resource, target]));

  for (const scaler of scalers) {
    const scaled = findScaled(scaler, context);
    const target = scaled && injected.get(scaled);
    if (!target) continue;
    const { workload, written, namespace } = target;
    const defaults = containerDefaults(findApplied(LIMIT_RANGE).get(namespace) ?? []);
    const metrics = scaler.kind === HPA.kind ? hpaMetrics(scaler) : kedaMetrics(scaler);
    for (const metric of metrics) {
      const [lacking] = withoutRequest(getPodSpec(workload), metric, defaults);
      // If the pod's own containers lack it too, something outside the input must fill it in.
      if (!lacking || withoutRequest(withoutStub(written), metric, defaults).length > 0) continue;
      const message =
        `with the agent, ${displayName(scaler)} cannot scale on ${metric.resource}, ` +
        `as container "${lacking}" has no request for it; set resources.requests.${metric.resource} ` +
        `in ${ownerOf(lacking, target)}`;
      const finding = ignorableError("agent/autoscaler", message, [...workload.pod, "spec"]);
      context.report([finding], workload.resource);
    }
  }
}

/** Returns the object that holds the pod template which `scaler` scales. */
function findScaled(scaler: Resource, { index }: Context): Resource | undefined {
  const ref = asFields(getIn(scaler.object, ["spec", "scaleTargetRef"]));
  // KEDA lets the kind be left out.
  const kind = asText(ref.kind) || "Deployment";
  const apiVersion = asText(ref.apiVersion) ||
    WORKLOADS.find((known) => known.kind === kind)?.apiVersion;
  const name = asText(ref.name);
  if (!apiVersion || !name) return undefined;
  const named = objectRef({ apiVersion, kind }, scaler.namespace, name);
  const scaled = index.resolve(index.renamedWith(scaler, named));
  const template = scaled && readWorkloadRef(scaled);
  return template ? index.resolve(template) : scaled;
}

function hpaMetrics({ object }: Resource): Metric[] {
  // With no metrics, and in autoscaling/v1, it goes by the utilization of CPU.
  const metrics = nonEmpty(asList(getIn(object, ["spec", "metrics"])));
  return metrics?.map(asFields).flatMap(({ resource, containerResource }) => {
    const { name, container, target, targetAverageUtilization } = asFields(
      resource ?? containerResource,
    );
    const utilization = asFields(target).averageUtilization ?? targetAverageUtilization;
    return utilization && typeof name === "string"
      ? { resource: name, container: asText(container) }
      : [];
  }) ?? [{ resource: "cpu" }];
}

function kedaMetrics({ object }: Resource): Metric[] {
  return asList(getIn(object, ["spec", "triggers"])).map(asFields).flatMap((trigger) => {
    const { type, containerName } = asFields(trigger.metadata);
    const isUtilization = (trigger.metricType || type) === "Utilization";
    return isUtilization && (trigger.type === "cpu" || trigger.type === "memory")
      ? { resource: trigger.type, container: asText(containerName) || undefined }
      : [];
  });
}

/** Returns the names of the containers that the metric covers, and that lack its request. */
function withoutRequest(spec: Fields, metric: Metric, defaults: Requirements): string[] {
  const { containers, podLevel } = readRequirements(spec, defaults);
  if (metric.container === undefined && podLevel.requests.size > 0) return [];
  return containers.flatMap(({ name = "", keepsRunning, requests }) =>
    keepsRunning && name === (metric.container ?? name) && !requests.has(metric.resource)
      ? name
      : []
  );
}

/** A stub's requests replace all of the Agent's. */
function ownerOf(container: string, { pod: { stub } }: Target): string {
  if (container !== CONTAINER) return "that init container of the Agent";
  const hasOwn = nonEmpty(asFields(getIn(stub?.container, ["resources", "requests"])));
  return hasOwn ? "that container" : "the Agent";
}
