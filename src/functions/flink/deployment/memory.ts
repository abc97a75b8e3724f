// Flink 1.20's division of a process's memory into pools, as far as to tell whether they fit.
import { counted, InputError, type StringMap } from "../../../data/mod.ts";
import type { Role } from "../cluster/cluster.ts";
import { optionPath, specPath } from "../origins.ts";
import { getOption } from "../properties.ts";
import type { DeploymentSpec } from "../schema/deployment.ts";
import { parseDecimal, parseInteger, parseMemorySize } from "../values.ts";

const MiB = 1024 * 1024;

/** The bytes of a `resource.memory`: a size of Flink's, or else a quantity with no fraction. */
export function parseResourceMemory(text: string): number | undefined {
  const quantity = /^\+?(\d+)\.?(?:([KMGTPE])(I?)|E(\d+))?B?$/.exec(
    text.replace(/\s/g, "").toUpperCase(),
  );
  if (!quantity) return parseMemorySize(text);
  const [, count, prefix = " ", binary, exponent = 0] = quantity;
  const unit = (binary ? 1024 : 1000) ** " KMGTPE".indexOf(prefix) * 10 ** Number(exponent);
  return parseMemorySize(text) ?? Number(count) * unit;
}

/** Whether the options say how much memory Flink itself takes, so that no total is needed. */
export function isSizedByPools(role: Role, configuration: StringMap): boolean {
  const has = (name: string) => getOption(configuration, memoryOption(role, name)) !== undefined;
  return has("flink.size") ||
    (role === "jobManager" ? has("heap.size") : has("task.heap.size") && has("managed.size"));
}

/** Why the role's process cannot start. The fault has a path if one value alone is to blame. */
export function findMemoryFault(role: Role, spec: DeploymentSpec): InputError | undefined {
  try {
    divideProcessMemory(role, spec);
    return undefined;
  } catch (fault) {
    if (fault instanceof InputError) return fault;
    throw fault;
  }
}

export function memoryOption(role: Role, name: string): string {
  return `${role.toLowerCase()}.memory.${name}`;
}

/** A pool that takes a fraction of some total, within bounds. */
interface Share {
  readonly fraction: number;
  readonly min: number;
  readonly max: number;
}

/** Pools by name, in bytes. */
type Pools = Readonly<Record<string, number>>;

function divideProcessMemory(role: Role, spec: DeploymentSpec): void {
  const configuration = spec.flinkConfiguration ?? {};
  const size = (name: string) => readSize(configuration, memoryOption(role, name));
  const process = readResourceMemory(role, spec) ?? size("process.size");
  const metaspace = size("jvm-metaspace.size") ?? 256 * MiB;
  const overhead = readShare(
    configuration,
    memoryOption(role, "jvm-overhead"),
    192 * MiB,
    1024 * MiB,
  );
  const divide = role === "jobManager" ? divideJobManagerMemory : divideTaskManagerMemory;
  const who = role === "jobManager" ? "a job manager" : "a task manager";

  try {
    if (isSizedByPools(role, configuration)) {
      const flink = divide(configuration, size("flink.size"));
      if (process === undefined) return;
      checkRest("JVM overhead", overhead, process, {
        "Flink's own memory": flink,
        "JVM metaspace": metaspace,
      });
    } else if (process === undefined) {
      throw new InputError(`it has no size; set ${role}.resource.memory`);
    } else {
      const jvm = { "JVM metaspace": metaspace, "JVM overhead": takeShare(overhead, process) };
      divide(configuration, subtract(process, jvm));
    }
  } catch (fault) {
    if (!(fault instanceof InputError) || fault.path.length > 0) throw fault;
    const room = process === undefined ? "" : ` in ${formatBytes(process)}`;
    throw new InputError(`${who} cannot start${room}: ${fault.message}`);
  }
}

/** Gives Flink's own memory: `total`, or with none the sum of the pools. */
function divideJobManagerMemory(configuration: StringMap, total: number | undefined): number {
  const heap = readSize(configuration, "jobmanager.memory.heap.size");
  const offHeap = readSize(configuration, "jobmanager.memory.off-heap.size");
  const usualOffHeap = offHeap ?? 128 * MiB;
  if (total === undefined) return (heap ?? 0) + usualOffHeap;
  if (heap === undefined) {
    if (subtract(total, { "off-heap memory": usualOffHeap }) === 0) {
      throw new InputError("nothing is left for the heap");
    }
  } else {
    const bounds = { min: offHeap ?? 0, max: offHeap ?? Infinity };
    checkRest("off-heap memory", bounds, total, { heap });
  }
  return total;
}

/** As `divideJobManagerMemory`. */
function divideTaskManagerMemory(configuration: StringMap, total: number | undefined): number {
  const size = (name: string) => readSize(configuration, memoryOption("taskManager", name));
  const heap = size("task.heap.size");
  const network = readNetworkShare(configuration);
  const pools = {
    "framework heap": size("framework.heap.size") ?? 128 * MiB,
    "framework off-heap": size("framework.off-heap.size") ?? 128 * MiB,
    "task heap": heap ?? 0,
    "task off-heap": size("task.off-heap.size") ?? 0,
    "managed memory": size("managed.size") ??
      Math.floor(
        (total ?? 0) * readFraction(configuration, "taskmanager.memory.managed.fraction", 0.4),
      ),
  };
  if (total === undefined) {
    const fraction = network.fraction / (1 - network.fraction);
    return sum(pools) + takeShare({ ...network, fraction }, sum(pools));
  }
  if (heap === undefined) {
    subtract(total, { ...pools, "network memory": takeShare(network, total) });
  } else checkRest("network memory", network, total, pools);
  return total;
}

/** A number of buffers, the old way to size this pool, counts only if the new way is not used. */
function readNetworkShare(configuration: StringMap): Share {
  const pool = "taskmanager.memory.network";
  const share = readShare(configuration, pool, 64 * MiB, Infinity);
  const buffers = parseInteger(configuration["taskmanager.network.numberOfBuffers"] ?? "");
  const isSet = (name: string) => getOption(configuration, `${pool}.${name}`) !== undefined;
  if (buffers === undefined || ["fraction", "min", "max"].some(isSet)) return share;
  const bytes = buffers * (readSize(configuration, "taskmanager.memory.segment-size") ?? 32 * 1024);
  return { ...share, min: bytes, max: bytes };
}

function takeShare({ fraction, min, max }: Share, total: number): number {
  return Math.min(Math.max(Math.floor(total * fraction), min), max);
}

function sum(pools: Pools): number {
  return Object.values(pools).reduce((total, bytes) => total + bytes, 0);
}

function subtract(total: number, pools: Pools): number {
  if (sum(pools) <= total) return total - sum(pools);
  throw new InputError(
    `${formatPools(pools)} take more than the ${formatBytes(total)} that there is for them; ` +
      "give it more memory, or shrink Flink's pools",
  );
}

/** Checks the pool that gets whatever the others leave. */
function checkRest(
  name: string,
  { min, max }: Omit<Share, "fraction">,
  total: number,
  others: Pools,
): void {
  const rest = subtract(total, others);
  if (rest >= min && rest <= max) return;
  const bound = rest < min ? `at least ${formatBytes(min)}` : `at most ${formatBytes(max)}`;
  throw new InputError(
    `${formatPools(others)} leave ${formatBytes(rest)} for ${name}, which must be ${bound}`,
  );
}

function formatPools(pools: Pools): string {
  return Object.entries(pools).filter(([, bytes]) => bytes > 0)
    .map(([name, bytes]) => `${name} (${formatBytes(bytes)})`).join(" + ");
}

function formatBytes(bytes: number): string {
  return bytes < MiB ? counted(bytes, "byte") : `${Math.round(bytes / MiB * 10) / 10}Mi`;
}

function readResourceMemory(role: Role, spec: DeploymentSpec): number | undefined {
  const text = spec[role]?.resource?.memory;
  const bytes = text === undefined ? undefined : parseResourceMemory(text);
  if (text === undefined || bytes !== undefined) return bytes;
  const message = "must be a whole number and a unit, such as 1536m or 2Gi";
  throw new InputError(message, specPath(`${role}.resource.memory`));
}

function readSize(configuration: StringMap, option: string): number | undefined {
  const text = getOption(configuration, option);
  const bytes = text === undefined ? undefined : parseMemorySize(text);
  if (text === undefined || bytes !== undefined) return bytes;
  const message = "must be a whole number and one of Flink's units, such as 512m or 2g";
  throw new InputError(message, optionPath(option));
}

function readFraction(configuration: StringMap, option: string, usual: number): number {
  // Flink keeps it as a float, whose error can decide whether pools fit.
  const fraction = Math.fround(
    parseDecimal(getOption(configuration, option) ?? String(usual)) ?? NaN,
  );
  if (fraction >= 0 && fraction < 1) return fraction;
  throw new InputError("must be a number from 0 to below 1", optionPath(option));
}

function readShare(
  configuration: StringMap,
  pool: string,
  usualMin: number,
  usualMax: number,
): Share {
  const [min, max] = [`${pool}.min`, `${pool}.max`].map((name) => readSize(configuration, name));
  const share = {
    fraction: readFraction(configuration, `${pool}.fraction`, 0.1),
    min: min ?? usualMin,
    max: max ?? usualMax,
  };
  if (share.min <= share.max) return share;
  throw new InputError(
    `the pool's min (${formatBytes(share.min)}) is above its max (${formatBytes(share.max)})`,
    optionPath(`${pool}.${max === undefined ? "min" : "max"}`),
  );
}
