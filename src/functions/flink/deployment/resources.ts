// The size of a FlinkDeployment. Flink sets CPU and memory on its Pods itself, from one figure for each,
// and the operator ignores a job's parallelism when replicas are set.
import { type Fields, filterFields, nonEmpty, type StringMap } from "../../../data/mod.ts";
import { error } from "../../../engine/mod.ts";
import { formatQuantity, type Quantity, toNumber, wholeUnits } from "../../../kube/mod.ts";
import type { Cluster, Role } from "../cluster.ts";
import type { Report } from "../report.ts";
import type { PartialCluster, RoleSpec } from "../schema/cluster.ts";
import type { FlinkJob } from "../schema/job.ts";
import type { Settings } from "../schema/settings.ts";
import { resourceBounds } from "../values.ts";

/** The role's `resource`. */
export function buildResource(role: Role, spec: RoleSpec, report: Report): Fields {
  const cpuBounds = resourceBounds(spec, "cpu");
  const cpu = cpuBounds.request ?? cpuBounds.limit;
  const { request, limit } = resourceBounds(spec, "memory");
  const memory = limit ?? request;
  if (request && limit && request.nanos !== limit.nanos) {
    report(error(
      `must equal the limit (${formatQuantity(limit)}) in a FlinkDeployment, ` +
        "as Flink requests all the memory it uses",
      ["spec", role, "resources", "requests", "memory"],
    ));
  }
  return { cpu: cpu && toNumber(cpu), memory: memory && memorySize(memory) };
}

/** Flink reads `G` as GiB, so only the binary suffixes mean to it what they mean to Kubernetes. */
function memorySize(memory: Quantity): string {
  const text = formatQuantity(memory);
  return text.endsWith("i") ? text : String(wholeUnits(memory));
}

/** The CPU limit as a multiple of the request, if the two differ. */
export function cpuLimitFactor(spec: RoleSpec): string | undefined {
  const { request, limit } = resourceBounds(spec, "cpu");
  if (!request || !limit || request.nanos === limit.nanos) return undefined;
  return String(Number(limit.nanos) / Number(request.nanos));
}

/** All but CPU and memory, for the main container. */
export function otherResources({ resources }: RoleSpec): Fields | undefined {
  const others = (amounts: StringMap = {}) =>
    nonEmpty(filterFields(amounts, (name) => name !== "cpu" && name !== "memory"));
  return nonEmpty({
    ...resources,
    requests: others(resources?.requests),
    limits: others(resources?.limits),
  });
}

const SLOTS = "taskmanager.numberOfTaskSlots";

interface Scale {
  readonly parallelism?: number;
  readonly replicas?: number;
}

export function buildScale(
  cluster: Cluster,
  job: FlinkJob,
  settings: Settings,
  report: Report,
): Scale {
  const { parallelism, replicas } = jobScale(job) ?? scaleIn(settings.defaultFlinkCluster);
  if (parallelism === undefined) return { replicas: replicas ?? 1 };
  if (replicas === undefined) return { parallelism };

  const slots = cluster.spec.flinkProperties?.[SLOTS]?.trim() ?? "1";
  const needed = Math.ceil(parallelism / Number(slots));
  if (!/^0*[1-9]\d*$/.test(slots)) {
    report(error("must be a whole number above zero", ["spec", "flinkProperties", SLOTS]));
  } else if (replicas !== needed) {
    report(
      error(
        `is ${replicas}, but a parallelism of ${parallelism} takes ${needed} when ${SLOTS} is ` +
          `${slots}; a FlinkDeployment follows only one of the two, so remove the other`,
        ["spec", "taskManager", "replicas"],
      ),
    );
  }
  return { parallelism };
}

/** What the job asks for, in its own fields or its `flinkCluster`, if it asks at all. */
function jobScale({ spec }: FlinkJob): Scale | undefined {
  const overlay = scaleIn(spec.flinkCluster);
  const parallelism = spec.parallelism ?? overlay.parallelism;
  const replicas = spec.taskManager?.replicas ?? overlay.replicas;
  return (parallelism ?? replicas) === undefined ? undefined : { parallelism, replicas };
}

function scaleIn({ spec }: PartialCluster = {}): Scale {
  return { parallelism: spec?.job?.parallelism, replicas: spec?.taskManager?.replicas };
}
