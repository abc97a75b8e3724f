// A role's whole Pod template, with the Hadoop and GCP files that only Spotify's operator mounts by itself.
import { equal, type Fields, formatPath, nonEmpty, type Path } from "../../../data/mod.ts";
import { error } from "../../../engine/mod.ts";
import type { Cluster } from "../cluster/cluster.ts";
import type { Report } from "../origins.ts";
import type {
  Claim,
  ClusterSpec,
  Container,
  EnvVar,
  JobSpec,
  Mount,
  Role,
  Volume,
} from "../schema/cluster.ts";
import { otherResources } from "./resources.ts";

interface MountedConfig {
  /** The field that asks for it. */
  readonly path: Path;
  readonly volume: Volume;
  readonly mount: Mount;
  /** Tells the client library where to look. */
  readonly env: EnvVar;
}

function mountedConfigs({ hadoopConfig, gcpConfig }: ClusterSpec): MountedConfig[] {
  return [
    ...hadoopConfig ? [mountHadoopConfig(hadoopConfig)] : [],
    ...gcpConfig?.serviceAccount ? [mountGcpKey(gcpConfig.serviceAccount)] : [],
  ];
}

function mountHadoopConfig(config: { configMapName?: string; mountPath?: string }): MountedConfig {
  const name = "hadoop-config-volume";
  const mountPath = config.mountPath || "/etc/hadoop/conf";
  return {
    path: ["spec", "hadoopConfig"],
    volume: { name, configMap: { name: config.configMapName } },
    mount: { name, mountPath, readOnly: true },
    env: { name: "HADOOP_CONF_DIR", value: mountPath },
  };
}

function mountGcpKey(
  account: { secretName?: string; keyFile?: string; mountPath?: string },
): MountedConfig {
  const name = "gcp-service-account-volume";
  const { secretName, keyFile = "", mountPath = "" } = account;
  return {
    path: ["spec", "gcpConfig", "serviceAccount"],
    volume: { name, secret: { secretName } },
    mount: { name, mountPath, readOnly: true },
    env: {
      name: "GOOGLE_APPLICATION_CREDENTIALS",
      value: `${mountPath}/${keyFile}`.replace(/\/+/g, "/"),
    },
  };
}

/** The name by which Flink finds its container in a template. */
export const MAIN_CONTAINER = "flink-main-container";

/** An entry of one of the Pod's lists, and the field that it came from. */
interface Located<T> {
  readonly value: T;
  readonly path: Path;
}

export function convertPodTemplate(role: Role, { spec }: Cluster, report: Report): Fields {
  const own = spec[role];
  // There is no submitter Pod: the job manager runs the job, so it takes on the job's files.
  const job: JobSpec = role === "jobManager" ? spec.job : {};
  const configs = mountedConfigs(spec);
  const configMounts = configs.map(({ mount }) => mount);
  const env = [...spec.envVars ?? [], ...configs.map(({ env }) => env)];

  const volumes = distinct("name", report, [
    ...locate(own.volumes, role, "volumes"),
    ...locate(own.volumeClaimTemplates?.map(ephemeralVolume), role, "volumeClaimTemplates"),
    ...locate(job.volumes, "job", "volumes"),
    ...configs.map(({ volume, path }) => ({ value: volume, path })),
  ]);
  const volumeMounts = distinct("mountPath", report, [
    ...locate(own.volumeMounts, role, "volumeMounts"),
    ...locate(job.volumeMounts, "job", "volumeMounts"),
    ...configs.map(({ mount, path }) => ({ value: mount, path })),
  ]);
  const jobInitNames = new Set(job.initContainers?.map(({ name }) => name));
  const initContainers = distinct("name", report, [
    ...locate(own.initContainers, role, "initContainers"),
    ...locate(job.initContainers, "job", "initContainers"),
  ]).map((container) => {
    const jobMounts = jobInitNames.has(container.name) ? job.volumeMounts ?? [] : [];
    return inherit(container, env, [...jobMounts, ...configMounts]);
  });
  const main = {
    name: MAIN_CONTAINER,
    env,
    envFrom: spec.envFrom,
    ports: own.extraPorts,
    resources: otherResources(own),
    volumeMounts: nonEmpty(volumeMounts),
    livenessProbe: own.livenessProbe,
    readinessProbe: own.readinessProbe,
  };
  const containers = distinct<Fields>("name", report, [
    { value: main, path: ["spec", role] },
    ...locate(own.sidecars, role, "sidecars"),
  ]);

  return {
    metadata: nonEmpty({ labels: own.podLabels, annotations: own.podAnnotations }),
    spec: {
      initContainers: nonEmpty(initContainers),
      containers,
      volumes: nonEmpty(volumes),
      imagePullSecrets: spec.image?.pullSecrets,
      nodeSelector: own.nodeSelector,
      affinity: own.affinity,
      tolerations: own.tolerations,
      securityContext: own.securityContext,
      hostAliases: own.hostAliases,
    },
  };
}

/** Flink makes bare Pods, not a StatefulSet, so a claim can only live as long as its Pod. */
function ephemeralVolume({ metadata: { name, labels, annotations }, spec }: Claim): Volume {
  const metadata = nonEmpty({ labels: nonEmpty(labels), annotations: nonEmpty(annotations) });
  return { name, ephemeral: { volumeClaimTemplate: { metadata, spec } } };
}

/** Adds the variables and the mount paths that an init container lacks, as Spotify's operator does. */
function inherit(
  container: Container,
  env: readonly EnvVar[],
  mounts: readonly Mount[],
): Fields {
  const { env: ownEnv = [], volumeMounts = [] } = container;
  const names = new Set(ownEnv.map(({ name }) => name));
  const paths = new Set(volumeMounts.map(({ mountPath }) => mountPath));
  const isNew = ({ mountPath }: Mount) => !paths.has(mountPath) && paths.add(mountPath);
  return {
    ...container,
    env: [...ownEnv, ...env.filter(({ name }) => !names.has(name))],
    volumeMounts: nonEmpty([...volumeMounts, ...mounts.filter(isNew)]),
  };
}

function locate<T>(values: readonly T[] = [], ...path: Path): Located<T>[] {
  return values.map((value, i) => ({ value, path: ["spec", ...path, i] }));
}

/** Keeps one of each set of identical entries. Different entries may not share a `key`. */
function distinct<T extends Fields>(key: string, report: Report, all: readonly Located<T>[]): T[] {
  const kept = new Map<unknown, Located<T>>();
  for (const entry of all) {
    const id = entry.value[key];
    const first = kept.get(id);
    if (!first) kept.set(id, entry);
    else if (!equal(first.value, entry.value)) {
      const other = formatPath(first.path.slice(1));
      report(
        error(`would share a Pod and the ${key} ${JSON.stringify(id)} with ${other}`, entry.path),
      );
    }
  }
  return [...kept.values()].map(({ value }) => value);
}
