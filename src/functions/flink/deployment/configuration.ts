// A FlinkDeployment's Flink configuration: the cluster's properties, the fields that become one,
// and the `flinkConfiguration` of the partial FlinkDeployments.
import { filterFields, nonEmpty, type Path, type StringMap } from "../../../data/mod.ts";
import { error } from "../../../engine/mod.ts";
import type { Cluster } from "../cluster/cluster.ts";
import { OPTION_FIELDS, type Report } from "../origins.ts";
import { currentName, findOptionKey, getOption, mergeProperties } from "../properties.ts";
import type { FlinkJob } from "../schema/job.ts";
import type { Settings } from "../schema/settings.ts";
import { cpuLimitFactor } from "./resources.ts";

const SERVICE_TYPES = {
  Cluster: undefined,
  VPC: undefined,
  External: "LoadBalancer",
  NodePort: "NodePort",
  Headless: "Headless_ClusterIP",
};

export function convertConfiguration({ spec }: Cluster, report: Report): StringMap {
  const configuration = { ...spec.flinkProperties };
  const { savepointsDir, autoSavepointSeconds: seconds } = spec.job;
  const converted = {
    "kubernetes.jobmanager.cpu.limit-factor": cpuLimitFactor(spec.jobManager),
    "kubernetes.taskmanager.cpu.limit-factor": cpuLimitFactor(spec.taskManager),
    "kubernetes.rest-service.exposed.type": SERVICE_TYPES[spec.jobManager.accessScope ?? "Cluster"],
    // Flink 1 reads this name in every release.
    "state.savepoints.dir": nonEmpty(savepointsDir),
    "kubernetes.operator.periodic.savepoint.interval": seconds === undefined
      ? undefined
      : `${seconds}s`,
  };
  for (const [key, value] of Object.entries(converted)) {
    if (value === undefined) continue;
    const written = getOption(configuration, key);
    if (written === undefined) configuration[key] = value;
    else if (written !== value) {
      const field = OPTION_FIELDS[currentName(key)];
      const message = `differs from the value that ${field} gives this option; remove one of them`;
      report(error(message, ["spec", "flinkProperties", key]));
    }
  }
  return configuration;
}

/**
 * Merges the configuration of the settings' partial FlinkDeployment, and then the job's, over the
 * converted one. `removals` are the job's nulls. `render` fills in templates.
 */
export function mergeConfiguration(
  converted: StringMap,
  job: FlinkJob,
  settings: Settings,
  removals: readonly Path[],
  render: (properties: StringMap) => StringMap,
): StringMap {
  const isOverride = (key: string) =>
    findOptionKey(settings.flinkPropertiesOverride ?? {}, key) !== undefined;
  const removed = removals.filter(([, section]) => section === "flinkConfiguration")
    .map((path) => path.slice(2).join("."));
  // Maps may nest, so `a: null` also removes `a.b`.
  const isRemoved = (key: string) =>
    removed.some((name) =>
      currentName(name) === currentName(key) ||
      [key, currentName(key)].some((spelling) => spelling.startsWith(`${name}.`))
    );
  const kept = (properties: StringMap = {}) =>
    filterFields(properties, (key) => !isRemoved(key) || isOverride(key));

  const written = mergeProperties(
    kept(settings.defaultFlinkDeployment?.spec?.flinkConfiguration),
    job.spec.flinkDeployment?.spec?.flinkConfiguration,
  );
  return mergeProperties(kept(converted), render(filterFields(written, (key) => !isOverride(key))));
}
