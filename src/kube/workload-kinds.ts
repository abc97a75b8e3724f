// The well-known kinds that run pods: where each describes its pods, and when it starts new ones.
import { asFields, asText, getIn, isFields } from "../data/mod.ts";
import { type GroupKind, isKind, type Kind, WORKLOADS } from "./kinds.ts";
import { podTemplatePath } from "./pod-template.ts";
import type { Resource } from "./resource.ts";

/**
 * - `lasting`: its pods run until something replaces them.
 * - `repeated`: it starts new pods for each run.
 * - `single`: it runs once, and no edit makes it run again.
 */
export type Lifetime = "lasting" | "repeated" | "single";

type Keys = readonly string[];

export interface WorkloadKind extends Kind {
  readonly lifetime: Lifetime;
  /** Where it can describe its pods. */
  readonly templates: readonly Keys[];
  /** Whether it runs pods with no template, and so can be given one with only annotations. */
  readonly isTemplateOptional?: boolean;
  /** Where it keeps their annotations, if not in the `metadata` of each template. */
  readonly podAnnotations?: readonly Keys[];
}

const KNATIVE = "serving.knative.dev/v1";
const KRUISE = "apps.kruise.io/v1alpha1";

const BUILT_IN_LIFETIMES: Readonly<Record<string, Lifetime>> = {
  Pod: "single",
  Job: "single",
  CronJob: "repeated",
};

const keys = (dotted: string): Keys => dotted.split(".");

function define(
  apiVersion: string,
  kind: string,
  lifetime: Lifetime,
  templates: readonly string[] = ["spec.template"],
): WorkloadKind {
  return { apiVersion, kind, lifetime, templates: templates.map(keys) };
}

const WORKLOAD_KINDS: readonly WorkloadKind[] = [
  ...WORKLOADS.map(({ apiVersion, kind, pod }) => ({
    apiVersion,
    kind,
    lifetime: BUILT_IN_LIFETIMES[kind] ?? "lasting",
    templates: [pod],
  })),
  define("apps.openshift.io/v1", "DeploymentConfig", "lasting"),
  define(KNATIVE, "Service", "lasting"),
  define(KNATIVE, "Configuration", "lasting"),
  define("keda.sh/v1alpha1", "ScaledJob", "repeated", ["spec.jobTargetRef.template"]),
  define(KRUISE, "CloneSet", "lasting"),
  define(KRUISE, "StatefulSet", "lasting"),
  define(KRUISE, "DaemonSet", "lasting"),
  define(KRUISE, "UnitedDeployment", "lasting", [
    "spec.template.advancedStatefulSetTemplate.spec.template",
    "spec.template.cloneSetTemplate.spec.template",
    "spec.template.deploymentTemplate.spec.template",
    "spec.template.statefulSetTemplate.spec.template",
  ]),
  define(KRUISE, "BroadcastJob", "single"),
  define(KRUISE, "AdvancedCronJob", "repeated", [
    "spec.template.broadcastJobTemplate.spec.template",
    "spec.template.jobTemplate.spec.template",
  ]),
  {
    ...define("flink.apache.org/v1beta1", "FlinkDeployment", "lasting", [
      "spec.podTemplate",
      "spec.jobManager.podTemplate",
      "spec.taskManager.podTemplate",
    ]),
    isTemplateOptional: true,
  },
  {
    ...define("flinkoperator.k8s.io/v1beta1", "FlinkCluster", "lasting", ["spec"]),
    podAnnotations: ["spec.jobManager.podAnnotations", "spec.taskManager.podAnnotations"].map(keys),
  },
];

const BY_KIND = Map.groupBy(WORKLOAD_KINDS, ({ kind }) => kind);

/** Returns what is known of an object's kind, if it is one of `WORKLOAD_KINDS`. */
export function workloadKind(object: GroupKind): WorkloadKind | undefined {
  return BY_KIND.get(object.kind)?.find((known) => isKind(object, known));
}

/** Returns the paths at which an object describes its pods. Any kind may, in the usual places. */
export function podTemplatePaths(resource: Resource): Keys[] {
  const known = workloadKind(resource);
  if (known) return known.templates.filter((path) => isFields(getIn(resource.object, path)));
  const usual = podTemplatePath(resource);
  return usual ? [usual] : [];
}

/** Returns the paths of the maps whose entries become the annotations of an object's pods. */
export function podAnnotationPaths(resource: Resource): readonly Keys[] {
  const known = workloadKind(resource);
  if (known?.podAnnotations) return known.podAnnotations;
  const written = podTemplatePaths(resource);
  const templates = written.length === 0 && known?.isTemplateOptional
    ? known.templates.slice(0, 1)
    : written;
  return templates.map((path) => [...path, "metadata", "annotations"]);
}

/**
 * Returns whether OpenKruise updates a workload's pods in place `always`, or `ifPossible`. It then
 * patches a changed label or annotation onto the running pods, and restarts nothing.
 */
export function inPlaceUpdates(workload: Resource): "always" | "ifPossible" | undefined {
  if (workload.group !== "apps.kruise.io") return undefined;
  const [template = []] = podTemplatePaths(workload);
  const strategy = asFields(getIn(workload.object, [...template.slice(0, -1), "updateStrategy"]));
  const { type, podUpdatePolicy } = asFields(strategy.rollingUpdate);
  // Each of its kinds and versions has the policy in another of these fields.
  const policies = [strategy.type, type, podUpdatePolicy];
  if (policies.includes("InPlaceOnly")) return "always";
  return policies.includes("InPlaceIfPossible") ? "ifPossible" : undefined;
}

/** Returns the name that a Knative workload gives its revision. Its template changes only with it. */
export function revisionName(workload: Resource): string | undefined {
  if (workload.group !== "serving.knative.dev") return undefined;
  return asText(getIn(workload.object, ["spec", "template", "metadata", "name"])) || undefined;
}
