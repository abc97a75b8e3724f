// Builds a job's FlinkCluster, over the built-in one and that of the settings. Both targets start from it.
import type { V1PersistentVolumeClaim } from "@kubernetes/client-node";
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
} from "../../data/mod.ts";
import { isBookkeeping } from "../../engine/mod.ts";
import type { Report } from "./report.ts";
import type {
  ClusterSpec,
  JobManagerSpec,
  JobSpec,
  PartialCluster,
  RoleSpec,
} from "./schema/cluster.ts";
import { CONTROL, type Disk, type FlinkJob, type PodSize } from "./schema/job.ts";
import type { Settings } from "./schema/settings.ts";
import { renderInitContainers, renderProperties } from "./templates.ts";

const resources = { requests: { cpu: "4" }, limits: { memory: "4Gi" } };

const BUILT_IN: PartialCluster = {
  spec: {
    serviceAccountName: "default",
    jobManager: { resources },
    taskManager: { replicas: 1, resources },
  },
};

/** If these merged, there would be no way to take a default request or limit off. */
const REPLACED_WHOLE = ["requests", "limits"];

export function defaultsFor(job: FlinkJob, settings: Settings): PartialCluster {
  return merged(merged(BUILT_IN, settings.defaultFlinkCluster ?? {}), job.spec.flinkCluster ?? {});
}

/** Maps merge key by key. Any other value of `over`, a list included, replaces that of `base`. */
function merged<T extends Fields>(base: T, over: T): T {
  const result = { ...base };
  for (const [key, value] of presentEntries(over)) {
    const old = own(base, key);
    const merges = isFields(old) && isFields(value) && !REPLACED_WHOLE.includes(key);
    define(result, key, merges ? merged(old, value) : value);
  }
  return result;
}

export const ROLES = ["jobManager", "taskManager"] as const;
export type Role = typeof ROLES[number];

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

/** The URIs of the job's jars. */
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
  const { metadata: baseMetadata, spec: base = {} } = defaultsFor(job, settings);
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
  const properties = renderProperties(
    { ...base.flinkProperties, ...spec.flinkProperties, ...settings.flinkPropertiesOverride },
    { name, namespace: namespace ?? defaultNamespace, labels },
    report,
  );
  const hasDisk = ROLES.some((role) => spec[role]?.resource?.persistentVolume);
  const { flinkVersion, image, jobManager, taskManager, job: baseJob, ...others } = base;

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
      flinkVersion: spec.flinkVersion ?? flinkVersion ?? "",
      image: withoutEmpty({ ...image, name: spec.image ?? image?.name }),
      ...withoutEmpty<ClusterSpec>({
        ...others,
        serviceAccountName: spec.serviceAccount ?? base.serviceAccountName,
        flinkProperties: hasDisk ? { ...properties, "io.tmp.dirs": DISK_PATH } : properties,
        envVars: [...base.envVars ?? [], { name: "STAGED_JARS", value: artifacts.join(" ") }],
      }),
      jobManager: withoutEmpty({
        ...jobManager,
        ...sized(jobManager, spec.jobManager?.resource, "pvc-jm"),
        ...podMetadata(jobManager),
      }),
      taskManager: withoutEmpty({
        ...taskManager,
        replicas: spec.taskManager?.replicas ?? taskManager?.replicas,
        ...sized(taskManager, spec.taskManager?.resource, "pvc-tm"),
        ...podMetadata(taskManager),
      }),
      job: withoutEmpty({
        ...baseJob,
        jarFile: baseJob?.jarFile || (artifacts.length === 1 ? artifacts[0] : undefined),
        className: spec.mainClass,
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

/** The fields of a role that the job's `resource` changes. */
function sized(role: RoleSpec = {}, size: PodSize = {}, claimName: string): RoleSpec {
  const { cpu = "0", memory = "0", persistentVolume } = size;
  return {
    resources: withoutEmpty({
      ...role.resources,
      requests: { ...role.resources?.requests, ...cpu !== "0" && { cpu } },
      limits: { ...role.resources?.limits, ...memory !== "0" && { memory } },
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

const DISK_PATH = "/tmp";

/** The role's claims and mounts, with the disk in place of whatever was mounted at its path. */
function withDisk(role: RoleSpec, name: string, { type, size }: Disk): RoleSpec {
  const { volumeMounts = [], volumeClaimTemplates = [], sidecars = [], initContainers = [] } = role;
  const claim = {
    metadata: { name },
    spec: {
      accessModes: ["ReadWriteOnce"],
      resources: { requests: { storage: size } },
      storageClassName: type === "PD_SSD" || type === 1 ? "pd-ssd" : "pd-standard",
    },
  } satisfies V1PersistentVolumeClaim;

  const keptMounts = volumeMounts.filter(({ mountPath }) => mountPath !== DISK_PATH);
  const otherMounts = [...sidecars, ...initContainers].flatMap((one) => one.volumeMounts ?? []);
  const orphaned = mountNames(volumeMounts).difference(mountNames([...keptMounts, ...otherMounts]));
  const keptClaims = volumeClaimTemplates.filter(({ metadata }) =>
    metadata.name !== name && !orphaned.has(metadata.name)
  );
  return {
    volumeMounts: [...keptMounts, { name, mountPath: DISK_PATH }],
    volumeClaimTemplates: [claim, ...keptClaims],
  };
}

function mountNames(mounts: readonly { name: string }[]): Set<string> {
  return new Set(mounts.map(({ name }) => name));
}
