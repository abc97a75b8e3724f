// A FlinkDeployment's Flink configuration: the properties, and the fields that become one.
import { formatPath, type Path, type StringMap } from "../../../data/mod.ts";
import { error } from "../../../engine/mod.ts";
import { type Cluster, ROLES } from "../cluster.ts";
import type { Report } from "../report.ts";
import { cpuLimitFactor } from "./resources.ts";

/** The operator sets these itself, and refuses a FlinkDeployment that has them. */
const RESERVED = ["kubernetes.namespace", "kubernetes.cluster-id", "high-availability.cluster-id"];

const SERVICE_TYPES = {
  Cluster: undefined,
  VPC: undefined,
  External: "LoadBalancer",
  NodePort: "NodePort",
  Headless: "Headless_ClusterIP",
};

/** A property that stands for the field at `from`. With no value, the field is not set. */
interface Derived {
  readonly key: string;
  readonly value: string | undefined;
  readonly from: Path;
}

export function buildConfiguration({ spec }: Cluster, report: Report): StringMap {
  const configuration = { ...spec.flinkProperties };
  for (const key of RESERVED.filter((key) => key in configuration)) {
    report(error("is the Apache operator's to set; remove it", ["spec", "flinkProperties", key]));
  }
  if (spec.jobManager.accessScope === "VPC") {
    report(error("cannot be VPC in a FlinkDeployment", ["spec", "jobManager", "accessScope"]));
  }
  for (const { key, value, from } of derivedProperties(spec)) {
    if (value === undefined) continue;
    if ((configuration[key] ?? value) !== value) {
      report(
        error(`differs from the value that ${formatPath(from)} gives it; remove one of them`, [
          "spec",
          "flinkProperties",
          key,
        ]),
      );
    }
    configuration[key] = value;
  }
  return configuration;
}

function derivedProperties(spec: Cluster["spec"]): Derived[] {
  const { savepointsDir, autoSavepointSeconds: seconds } = spec.job;
  return [
    ...ROLES.map((role) => ({
      key: `kubernetes.${role.toLowerCase()}.cpu.limit-factor`,
      value: cpuLimitFactor(spec[role]),
      from: [role, "resources", "limits", "cpu"],
    })),
    {
      key: "kubernetes.rest-service.exposed.type",
      value: SERVICE_TYPES[spec.jobManager.accessScope ?? "Cluster"],
      from: ["jobManager", "accessScope"],
    },
    {
      key: "state.savepoints.dir",
      value: savepointsDir || undefined,
      from: ["job", "savepointsDir"],
    },
    {
      key: "kubernetes.operator.periodic.savepoint.interval",
      value: seconds === undefined ? undefined : `${seconds}s`,
      from: ["job", "autoSavepointSeconds"],
    },
  ];
}
