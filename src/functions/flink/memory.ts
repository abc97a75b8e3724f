// Flink's division of a process's memory into pools, as far as is needed to tell whether they fit.
import { counted, InputError, type StringMap } from "../../data/mod.ts";
import { currentName, getOption } from "./properties.ts";
import type { Role } from "./schema/cluster.ts";
import { isAtLeast, parseDecimal, parseInteger, parseMemorySize, type Version } from "./values.ts";

export const MiB = 1024 * 1024;

/** Whether the options say how much memory Flink itself takes, so that no total is needed. */
export function isSizedByPools(role: Role, configuration: StringMap): boolean {
  const has = (name: string) => getOption(configuration, memoryOption(role, name)) !== undefined;
  return has("flink.size") ||
    (role === "jobManager" ? has("heap.size") : has("task.heap.size") && has("managed.size"));
}

export interface MemoryFault {
  readonly message: string;
  /** The option to blame, if one alone is wrong. */
  readonly option?: string;
}

/** Returns why the role's process cannot start in `total` bytes, which default to `process.size`. */
export function findMemoryFault(
  role: Role,
  configuration: StringMap,
  version: Version,
  total: number | undefined,
): MemoryFault | undefined {
  try {
    divideProcessMemory(role, configuration, version, total);
    return undefined;
  } catch (fault) {
    if (!(fault instanceof InputError)) throw fault;
    return { message: fault.message, option: fault.path[0]?.toString() };
  }
}

/** Returns the role's memory options that are set, with the total first. */
export function listMemoryOptions(role: Role, configuration: StringMap): string[] {
  const total = memoryOption(role, "process.size");
  const options = Object.keys(configuration).map(currentName)
    .filter((name) => name.startsWith(memoryOption(role, "")));
  return options.includes(total) ? [total, ...options] : options;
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

function divideProcessMemory(
  role: Role,
  configuration: StringMap,
  version: Version,
  total: number | undefined,
): void {
  const size = (name: string) => readSize(configuration, memoryOption(role, name));
  const process = total ?? size("process.size");
  const metaspace = size("jvm-metaspace.size") ?? 256 * MiB;
  const overhead = readShare(
    configuration,
    memoryOption(role, "jvm-overhead"),
    192 * MiB,
    1024 * MiB,
  );
  const divide = (flink: number | undefined) =>
    role === "jobManager"
      ? divideJobManagerMemory(configuration, flink)
      : divideTaskManagerMemory(configuration, readNetworkShare(configuration, version), flink);
  const subject = role === "jobManager" ? "a job manager" : "a task manager";

  try {
    if (isSizedByPools(role, configuration)) {
      const flink = divide(size("flink.size"));
      if (process === undefined) return;
      checkRest("JVM overhead", overhead, process, {
        "Flink's own memory": flink,
        "JVM metaspace": metaspace,
      });
    } else if (process === undefined) {
      throw new InputError(`it has no size; set ${role}.resource.memory`);
    } else {
      const jvm = { "JVM metaspace": metaspace, "JVM overhead": takeShare(overhead, process) };
      divide(subtract(process, jvm));
    }
  } catch (fault) {
    if (!(fault instanceof InputError) || fault.path.length > 0) throw fault;
    const within = process === undefined ? "" : ` in ${formatBytes(process)}`;
    throw new InputError(`${subject} cannot start${within}: ${fault.message}`);
  }
}

/** Returns Flink's own memory: `total` if given, or else the sum of the pools. */
function divideJobManagerMemory(configuration: StringMap, total: number | undefined): number {
  const heap = readSize(configuration, "jobmanager.memory.heap.size");
  const offHeap = readSize(configuration, "jobmanager.memory.off-heap.size");
  const offHeapOrDefault = offHeap ?? 128 * MiB;
  if (total === undefined) return (heap ?? 0) + offHeapOrDefault;
  if (heap === undefined) {
    if (subtract(total, { "off-heap memory": offHeapOrDefault }) === 0) {
      throw new InputError("nothing is left for the heap");
    }
  } else {
    const bounds = { min: offHeap ?? 0, max: offHeap ?? Infinity };
    checkRest("off-heap memory", bounds, total, { heap });
  }
  return total;
}

/** As `divideJobManagerMemory`. */
function divideTaskManagerMemory(
  configuration: StringMap,
  network: Share,
  total: number | undefined,
): number {
  const size = (name: string) => readSize(configuration, memoryOption("taskManager", name));
  const heap = size("task.heap.size");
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

/** Flink 1 also sizes this pool by a number of buffers, if none of the pool's own options is set. */
function readNetworkShare(configuration: StringMap, version: Version): Share {
  const pool = "taskmanager.memory.network";
  const share = readShare(
    configuration,
    pool,
    64 * MiB,
    isAtLeast(version, 1, 17) ? Infinity : 1024 * MiB,
  );
  const buffers = parseInteger(configuration["taskmanager.network.numberOfBuffers"] ?? "");
  const isSet = (name: string) => getOption(configuration, `${pool}.${name}`) !== undefined;
  if (buffers === undefined || version.major > 1 || ["fraction", "min", "max"].some(isSet)) {
    return share;
  }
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

function readSize(configuration: StringMap, option: string): number | undefined {
  const text = getOption(configuration, option);
  const bytes = text === undefined ? undefined : parseMemorySize(text);
  if (text === undefined || bytes !== undefined) return bytes;
  const message = "must be a whole number and one of Flink's units, such as 512m or 2g";
  throw new InputError(message, [option]);
}

function readFraction(configuration: StringMap, option: string, fallback: number): number {
  // Flink keeps it as a float, whose error can decide whether pools fit.
  const fraction = Math.fround(
    parseDecimal(getOption(configuration, option) ?? String(fallback)) ?? NaN,
  );
  if (fraction >= 0 && fraction < 1) return fraction;
  throw new InputError("must be a number from 0 to below 1", [option]);
}

function readShare(
  configuration: StringMap,
  pool: string,
  defaultMin: number,
  defaultMax: number,
): Share {
  const [min, max] = [`${pool}.min`, `${pool}.max`].map((name) => readSize(configuration, name));
  const share = {
    fraction: readFraction(configuration, `${pool}.fraction`, 0.1),
    min: min ?? defaultMin,
    max: max ?? defaultMax,
  };
  if (share.min <= share.max) return share;
  throw new InputError(
    `the pool's min (${formatBytes(share.min)}) is above its max (${formatBytes(share.max)})`,
    [`${pool}.${max === undefined ? "min" : "max"}`],
  );
}
