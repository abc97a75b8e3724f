// Whether Flink can start in the memory that Spotify's operator gives it.
import { error } from "../../../engine/mod.ts";
import { compareQuantities, formatQuantity, parseQuantity, toNumber } from "../../../kube/mod.ts";
import { listMemoryOptions, memoryOption, readMemoryOptions } from "../memory/options.ts";
import { findMemoryFault, MiB } from "../memory/pools.ts";
import type { Report } from "../origins.ts";
import { type ClusterSpec, type Role, ROLES, type RoleSpec } from "../schema/cluster.ts";
import { isAtLeast, parseMemorySize, parseVersion, type Version } from "../values.ts";
import { type Cluster, resourceBounds } from "./cluster.ts";

const DEFAULT_PROCESS_RATIO = 80;
const DEFAULT_OFF_HEAP_MIN = "600M";

/** Flink 1.10 replaced its memory model, and the operator has separate fields for each. */
export function checkMemory({ spec }: Cluster, report: Report): void {
  const version = parseVersion(spec.flinkVersion);
  if (!version && spec.flinkVersion !== "") return;
  for (const role of ROLES) {
    if (!version || !isAtLeast(version, 1, 10)) {
      checkHeapFields(role, spec[role], report);
      continue;
    }
    checkProcessFields(role, spec[role], report);
    checkProcessFitsLimit(role, spec, report);
    // In 1.10, only task managers had pools.
    if (isAtLeast(version, 1, 11)) checkPools(role, spec, version, report);
  }
}

function checkHeapFields(role: Role, spec: RoleSpec, report: Report): void {
  const fail = (field: string, message: string) => report(error(message, ["spec", role, field]));
  if (!isPercentage(spec.memoryOffHeapRatio)) fail("memoryOffHeapRatio", "must be from 0 to 100");
  if (spec.memoryProcessRatio !== undefined) {
    fail("memoryProcessRatio", "needs a flinkVersion of 1.10 or later");
  }
  const { request, limit } = resourceBounds(spec, "memory");
  const memory = limit ?? request;
  const least = spec.memoryOffHeapMin ?? DEFAULT_OFF_HEAP_MIN;
  if (memory && compareQuantities(parseQuantity(least), memory) > 0) {
    fail("memoryOffHeapMin", `${least} exceeds the memory (${formatQuantity(memory)})`);
  }
}

function checkProcessFields(role: Role, spec: RoleSpec, report: Report): void {
  const fail = (field: string, message: string) => report(error(message, ["spec", role, field]));
  if (!isPercentage(spec.memoryProcessRatio)) fail("memoryProcessRatio", "must be from 0 to 100");
  const message = "is for Flink before 1.10; use memoryProcessRatio";
  if (spec.memoryOffHeapRatio !== undefined) fail("memoryOffHeapRatio", message);
  if ((spec.memoryOffHeapMin ?? "0") !== "0") fail("memoryOffHeapMin", message);
}

function isPercentage(ratio = 0): boolean {
  return ratio >= 0 && ratio <= 100;
}

/** The operator lets the options say how large the process is, and leaves the Pod's limit as it is. */
function checkProcessFitsLimit(role: Role, spec: ClusterSpec, report: Report): void {
  const { limit } = resourceBounds(spec[role] ?? {}, "memory");
  if (!limit) return;
  const { values } = readMemoryOptions(role, spec.flinkProperties);
  for (const name of ["process.size", "flink.size"]) {
    const bytes = parseMemorySize(values.get(name) ?? "");
    if (bytes === undefined || bytes <= toNumber(limit)) continue;
    const message = `exceeds the Pod's memory limit (${formatQuantity(limit)}), ` +
      `so the Pod would be killed; lower it, or raise spec.${role}.resource.memory`;
    report(error(message, ["spec", "flinkProperties", memoryOption(role, name)]));
  }
}

function checkPools(role: Role, spec: Cluster["spec"], version: Version, report: Report): void {
  const { flinkProperties: properties = {} } = spec;
  const { memoryProcessRatio: ratio = DEFAULT_PROCESS_RATIO } = spec[role];
  const { request, limit } = resourceBounds(spec[role], "memory");
  const memory = limit ?? request;
  if (!memory || !isPercentage(ratio)) return;

  const options = readMemoryOptions(role, properties);
  const isSizedByOperator = ratio > 0 && !options.values.has("process.size");
  const total = Math.ceil(toNumber(memory) * ratio / 100 / MiB) * MiB;
  const fault = findMemoryFault(role, properties, version, isSizedByOperator ? total : undefined);
  if (!fault) return;

  const option = fault.option ?? listMemoryOptions(options)[0];
  const path = option
    ? ["spec", "flinkProperties", option]
    : ["spec", role, "resources", limit ? "limits" : "requests", "memory"];
  const note = isSizedByOperator && !fault.option
    ? ` (the operator gives Flink ${ratio}% of ${formatQuantity(memory)}, by memoryProcessRatio)`
    : "";
  report(error(fault.message + note, path));
}
