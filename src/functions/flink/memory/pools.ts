// Flink's division of a process's memory into pools, as far as is needed to tell whether they fit.
import { counted, InputError, type StringMap } from "../../../data/mod.ts";
import type { Role } from "../schema/cluster.ts";
import { isAtLeast, parseInteger, type Version } from "../values.ts";
import {
  isSizedByPools,
  type MemoryOptions,
  optionError,
  readFraction,
  readMemoryOptions,
  readSize,
} from "./options.ts";

export const MiB = 1024 * 1024;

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

interface Bounds {
  readonly min: number;
  readonly max: number;
}

/** A pool that takes a fraction of some total, within bounds. */
interface Share extends Bounds {
  readonly fraction: number;
}

/** Pools by name, in bytes. */
type Pools = Readonly<Record<string, number>>;

function divideProcessMemory(
  role: Role,
  configuration: StringMap,
  version: Version,
  total: number | undefined,
): void {
  const options = readMemoryOptions(role, configuration);
  const process = total ?? readSize(options, "process.size");
  const metaspace = readSize(options, "jvm-metaspace.size") ?? 256 * MiB;
  const overhead = readShare(options, "jvm-overhead", { min: 192 * MiB, max: 1024 * MiB });
  const buffers = configuration["taskmanager.network.numberOfBuffers"];
  const divide = (flink: number | undefined) =>
    role === "jobManager"
      ? divideJobManagerMemory(options, flink)
      : divideTaskManagerMemory(options, readNetworkShare(options, version, buffers), flink);
  const subject = role === "jobManager" ? "a job manager" : "a task manager";

  try {
    if (isSizedByPools(options)) {
      const flink = divide(readSize(options, "flink.size"));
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
function divideJobManagerMemory(options: MemoryOptions, total: number | undefined): number {
  const heap = readSize(options, "heap.size");
  const offHeap = readSize(options, "off-heap.size");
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
  options: MemoryOptions,
  network: Share,
  total: number | undefined,
): number {
  const size = (name: string) => readSize(options, name);
  const heap = size("task.heap.size");
  const pools = {
    "framework heap": size("framework.heap.size") ?? 128 * MiB,
    "framework off-heap": size("framework.off-heap.size") ?? 128 * MiB,
    "task heap": heap ?? 0,
    "task off-heap": size("task.off-heap.size") ?? 0,
    "managed memory": size("managed.size") ??
      Math.floor((total ?? 0) * readFraction(options, "managed.fraction", 0.4)),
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
function readNetworkShare(options: MemoryOptions, version: Version, bufferCount = ""): Share {
  const max = isAtLeast(version, 1, 17) ? Infinity : 1024 * MiB;
  const share = readShare(options, "network", { min: 64 * MiB, max });
  const buffers = version.major === 1 ? parseInteger(bufferCount) : undefined;
  const isSet = (name: string) => options.values.has(`network.${name}`);
  if (buffers === undefined || ["fraction", "min", "max"].some(isSet)) return share;
  const bytes = buffers * (readSize(options, "segment-size") ?? 32 * 1024);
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
  { min, max }: Bounds,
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

function readShare(options: MemoryOptions, pool: string, defaults: Bounds): Share {
  const [min, max] = [readSize(options, `${pool}.min`), readSize(options, `${pool}.max`)];
  const share = {
    fraction: readFraction(options, `${pool}.fraction`, 0.1),
    min: min ?? defaults.min,
    max: max ?? defaults.max,
  };
  if (share.min <= share.max) return share;
  throw optionError(
    options,
    `${pool}.${max === undefined ? "min" : "max"}`,
    `the pool's min (${formatBytes(share.min)}) is above its max (${formatBytes(share.max)})`,
  );
}
