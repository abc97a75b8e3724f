// Builds a job's FlinkCluster, over the built-in one and that of the settings. Both targets start from it.
import {
  define,
  type Fields,
  filterFields,
  isFields,
  isList,
  nonEmpty,
  own,
  presentEntries,
  type StringMap,
} from "../../../data/mod.ts";
import { isBookkeeping } from "../../../engine/mod.ts";
import { parseQuantity, type Quantity } from "../../../kube/mod.ts";
import type { Report } from "../origins.ts";
import { mergeProperties } from "../properties.ts";
import {
  type ClusterSpec,
  type JobManagerSpec,
  type JobSpec,
  type PartialCluster,
  ROLES,
  type RoleSpec,
} from "../schema/cluster.ts";
import { CONTROL, type FlinkJob, type PodSize } from "../schema/job.ts";
import type { Settings } from "../schema/settings.ts";
import { renderInitContainers, renderProperties } from "../templates.ts";
import { DISK_PATH, withDisk } from "./disk.ts";

const BUILT_IN_RESOURCES = { requests: { cpu: "4" }, limits: { memory: "4Gi" } };

const BUILT_IN: PartialCluster = {
  spec: {
    serviceAccountName: "default",
    jobManager: { resources: BUILT_IN_RESOURCES },
    taskManager: { replicas: 1, resources: BUILT_IN_RESOURCES },
  },
};

/** If these merged, nothing could remove a default request or limit. */
const REPLACED_WHOLE = ["requests", "limits"];

/** Returns the cluster that the job's own fields are merged over. */
export function baseCluster({ spec }: FlinkJob, settings: Settings): PartialCluster {
  return [settings.defaultFlinkCluster ?? {}, spec.flinkCluster ?? {}].reduce(
    mergeCluster,
    BUILT_IN,
  );
}

/** Maps merge key by key. Any other value of `over`, a list included, replaces that of `base`. */
function mergeCluster<T extends Fields>(base: T, over: T): T {
  const result = { ...base };
  for (const [key, value] of presentEntries(over)) {
    const old = own(base, key);
    const merges = isFields(old) && isFields(value) && !REPLACED_WHOLE.includes(key);
    define(result, key, merges ? mergeCluster(old, value) : value);
  }
  return result;
}

export type Cluster = {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: {
    readonly name: string;
    readonly namespace?: string;
    readonly labels?: StringMap;
    readonly annotations?: StringMap;
  };
  readonly spec: ClusterSpec & {
    readonly flinkVersion: string;
    readonly jobManager: JobManagerSpec;
    readonly taskManager: RoleSpec;
    readonly job: JobSpec;
  };
};

type PodMetadata = Pick<RoleSpec, "podLabels" | "podAnnotations">;

/** Fields whose mere presence asks the operator for something. */
const MEANINGFUL_WHEN_EMPTY = ["ingress", "podDisruptionBudget", "livenessProbe", "readinessProbe"];

/** Returns what the job or its default cluster asks the operator to do to the running job. */
export function getControl({ metadata }: Cluster): string | undefined {
  return metadata.annotations?.[CONTROL];
}

/** Returns the URIs of the job's jars. */
function listArtifacts({ spec }: FlinkJob): string[] {
  return spec.jarFiles ?? spec.jflyte?.artifacts?.map(({ location }) => location) ?? [];
}

export function buildCluster(
  job: FlinkJob,
  settings: Settings,
  defaultNamespace: string | undefined,
  report: Report,
): Cluster {
  const { metadata: { name, namespace }, spec } = job;
  const { metadata: baseMetadata, spec: base = {} } = baseCluster(job, settings);
  const artifacts = listArtifacts(job);
  const labels = { ...baseMetadata?.labels, ...job.metadata.labels };
  const { [CONTROL]: annotatedControl, ...annotations } = filterFields(
    { ...baseMetadata?.annotations, ...job.metadata.annotations },
    (key) => !isBookkeeping(key),
  );
  const control = spec.control ?? annotatedControl;
  // The control annotation stays off the Pods, where a change would redeploy the job.
  const podMetadata = (own: PodMetadata = {}): PodMetadata => ({
    podLabels: { ...labels, ...own.podLabels },
    podAnnotations: { ...annotations, ...own.podAnnotations },
  });
  const {
    flinkVersion: baseVersion = "",
    image,
    jobManager,
    taskManager,
    job: baseJob,
    ...others
  } = base;
  const properties = renderProperties(
    collectProperties(job, settings),
    { name, namespace: namespace ?? defaultNamespace, labels },
    ["spec", "flinkProperties"],
    report,
  );
  const hasDisk = ROLES.some((role) => spec[role]?.resource?.persistentVolume);

  return {
    apiVersion: "flinkoperator.k8s.io/v1beta1",
    kind: "FlinkCluster",
    metadata: {
      name,
      namespace,
      labels: nonEmpty(labels),
      annotations: nonEmpty(control ? { ...annotations, [CONTROL]: control } : annotations),
    },
    spec: {
      flinkVersion: spec.flinkVersion ?? baseVersion,
      image: withoutEmpty({ ...image, name: spec.image ?? image?.name }),
      ...withoutEmpty<ClusterSpec>({
        ...others,
        serviceAccountName: spec.serviceAccount ?? base.serviceAccountName,
        flinkProperties: mergeProperties(properties, hasDisk ? { "io.tmp.dirs": DISK_PATH } : {}),
        envVars: [...base.envVars ?? [], { name: "STAGED_JARS", value: artifacts.join(" ") }],
      }),
      jobManager: withoutEmpty({
        ...jobManager,
        ...applySize(jobManager, spec.jobManager?.resource, "pvc-jm"),
        ...podMetadata(jobManager),
      }),
      taskManager: withoutEmpty({
        ...taskManager,
        replicas: spec.taskManager?.replicas ?? taskManager?.replicas,
        ...applySize(taskManager, spec.taskManager?.resource, "pvc-tm"),
        ...podMetadata(taskManager),
      }),
      job: withoutEmpty({
        ...baseJob,
        jarFile: baseJob?.jarFile || (artifacts.length === 1 ? artifacts[0] : undefined),
        className: spec.mainClass ?? baseJob?.className,
        args: spec.args ?? baseJob?.args,
        parallelism: spec.parallelism ?? baseJob?.parallelism,
        savepointGeneration: spec.savepointGeneration ?? baseJob?.savepointGeneration,
        resources: withoutEmpty(baseJob?.resources ?? {}),
        initContainers: renderInitContainers(baseJob?.initContainers ?? [], artifacts, report),
        ...podMetadata(baseJob),
      }),
    },
  };
}

function collectProperties({ spec }: FlinkJob, settings: Settings): StringMap {
  return [
    settings.defaultFlinkCluster?.spec?.flinkProperties,
    spec.flinkCluster?.spec?.flinkProperties,
    spec.flinkProperties,
    settings.flinkPropertiesOverride,
  ].reduce<StringMap>(mergeProperties, {});
}

/** Returns the fields of a role that the job's `resource` changes. */
function applySize(role: RoleSpec = {}, size: PodSize = {}, claimName: string): RoleSpec {
  const { cpu, memory, persistentVolume } = size;
  return {
    resources: withoutEmpty({
      ...role.resources,
      requests: { ...role.resources?.requests, ...cpu && { cpu } },
      limits: { ...role.resources?.limits, ...memory && { memory } },
    }),
    ...persistentVolume && withDisk(role, claimName, persistentVolume),
  };
}

/** Drops empty maps and lists, at this level alone: further down, `emptyDir: {}` has a meaning. */
function withoutEmpty<T extends Fields>(fields: T): Partial<T> {
  const kept: Partial<T> = {};
  for (const key in fields) {
    const value = fields[key];
    const isEmpty = (isFields(value) || isList(value)) && nonEmpty(value) === undefined;
    if (!isEmpty || MEANINGFUL_WHEN_EMPTY.includes(key)) define<unknown>(kept, key, value);
  }
  return kept;
}

/** Returns a role's request and limit for one resource. A zero counts as none. */
export function resourceBounds(
  { resources }: RoleSpec,
  name: "cpu" | "memory",
): { request?: Quantity; limit?: Quantity } {
  const read = (text = "0") => text === "0" ? undefined : parseQuantity(text);
  return { request: read(resources?.requests?.[name]), limit: read(resources?.limits?.[name]) };
}
