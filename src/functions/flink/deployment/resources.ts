// The size of a FlinkDeployment's Pods. Flink sets CPU and memory itself, from one figure for each.
import { type Fields, filterFields, nonEmpty, type StringMap } from "../../../data/mod.ts";
import { error } from "../../../engine/mod.ts";
import { formatQuantity, type Quantity, toNumber, wholeUnits } from "../../../kube/mod.ts";
import { resourceBounds } from "../cluster/cluster.ts";
import { findMemoryFault, type MemoryFault } from "../memory/pools.ts";
import type { Report } from "../origins.ts";
import type { Role, RoleSpec } from "../schema/cluster.ts";
import { type DeploymentSpec, getVersion } from "../schema/deployment.ts";
import { parseResourceMemory } from "../values.ts";

/** Returns the role's `resource`. */
export function convertResource(
  role: Role,
  spec: RoleSpec,
  report: Report,
): { cpu?: number; memory?: string } {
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

/** Flink reads `G` as GiB, so a size without a binary suffix is written in bytes. */
function memorySize(memory: Quantity): string {
  const text = formatQuantity(memory);
  return text.endsWith("i") ? text : String(wholeUnits(memory));
}

/** Returns the CPU limit as a multiple of the request, if the two differ. */
export function cpuLimitFactor(spec: RoleSpec): string | undefined {
  const { request, limit } = resourceBounds(spec, "cpu");
  if (!request || !limit || request.nanos === limit.nanos) return undefined;
  return String(Number(limit.nanos) / Number(request.nanos));
}

/** Returns all but CPU and memory, for the main container. */
export function otherResources({ resources }: RoleSpec): Fields | undefined {
  const others = (amounts: StringMap = {}) =>
    nonEmpty(filterFields(amounts, (name) => name !== "cpu" && name !== "memory"));
  return nonEmpty({
    ...resources,
    requests: others(resources?.requests),
    limits: others(resources?.limits),
  });
}

/** Returns why the role's process cannot start in the memory that the spec gives it. */
export function findRoleMemoryFault(role: Role, spec: DeploymentSpec): MemoryFault | undefined {
  const version = getVersion(spec);
  const total = parseResourceMemory(spec[role]?.resource?.memory ?? "");
  return version && findMemoryFault(role, spec.flinkConfiguration ?? {}, version, total);
}
