// Flink sets CPU and memory on its Pods itself, from one figure for each.
import { type Fields, filterFields, nonEmpty, type StringMap } from "../../data/value.ts";
import { formatQuantity, numberOf, type Quantity, unitsOf } from "../../kube/quantity.ts";
import type { Role } from "../cluster.ts";
import type { Report } from "../report.ts";
import { boundsOf } from "../resources.ts";
import type { RoleSpec } from "../schema/cluster.ts";

/** The role's `resource`. */
export function resourceOf(role: Role, spec: RoleSpec, report: Report): Fields {
  const cpuBounds = boundsOf(spec, "cpu");
  const cpu = cpuBounds.request ?? cpuBounds.limit;
  const { request, limit } = boundsOf(spec, "memory");
  const memory = limit ?? request;
  if (request && limit && request.nanos !== limit.nanos) {
    report.error(
      ["spec", role, "resources", "requests", "memory"],
      `must equal the limit (${formatQuantity(limit)}) in a FlinkDeployment, ` +
        "as Flink requests all the memory it uses",
    );
  }
  return { cpu: cpu && numberOf(cpu), memory: memory && memorySize(memory) };
}

/** Flink reads `G` as GiB, so only the binary suffixes mean to it what they mean to Kubernetes. */
function memorySize(memory: Quantity): string {
  const text = formatQuantity(memory);
  return text.endsWith("i") ? text : String(unitsOf(memory));
}

/** The CPU limit as a multiple of the request, if the two differ. */
export function cpuLimitFactor(spec: RoleSpec): string | undefined {
  const { request, limit } = boundsOf(spec, "cpu");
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
