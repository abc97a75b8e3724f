// A role's memory options, such as `taskmanager.memory.managed.size`, by the end of their names.
import { InputError, type StringMap } from "../../../data/mod.ts";
import { currentName } from "../properties.ts";
import type { Role } from "../schema/cluster.ts";
import { parseDecimal, parseMemorySize } from "../values.ts";

export interface MemoryOptions {
  readonly role: Role;
  /** By the part of the current name that follows `memory.`. */
  readonly values: ReadonlyMap<string, string>;
}

export function readMemoryOptions(role: Role, configuration: StringMap = {}): MemoryOptions {
  const prefix = memoryOption(role, "");
  const values = new Map<string, string>();
  for (const [key, value] of Object.entries(configuration)) {
    const name = currentName(key);
    if (name.startsWith(prefix)) values.set(name.slice(prefix.length), value);
  }
  return { role, values };
}

/** Returns the full name of one of the role's memory options. */
export function memoryOption(role: Role, name: string): string {
  return `${role.toLowerCase()}.memory.${name}`;
}

/** Returns the full names of the options that are set, with the total first. */
export function listMemoryOptions({ role, values }: MemoryOptions): string[] {
  const names = [...values.has("process.size") ? ["process.size"] : [], ...values.keys()];
  return names.map((name) => memoryOption(role, name));
}

/** Whether the options say how much memory Flink itself takes, so that no total is needed. */
export function isSizedByPools({ role, values }: MemoryOptions): boolean {
  const pools = role === "jobManager" ? ["heap.size"] : ["task.heap.size", "managed.size"];
  return values.has("flink.size") || pools.every((name) => values.has(name));
}

/** Returns an option's bytes. Throws if it is not a size. */
export function readSize(options: MemoryOptions, name: string): number | undefined {
  const text = options.values.get(name);
  const bytes = text === undefined ? undefined : parseMemorySize(text);
  if (text === undefined || bytes !== undefined) return bytes;
  const message = "must be a whole number and one of Flink's units, such as 512m or 2g";
  throw optionError(options, name, message);
}

/** Returns an option's fraction. Throws if it is not one. */
export function readFraction(options: MemoryOptions, name: string, fallback: number): number {
  const text = options.values.get(name);
  // Flink keeps it as a float, whose rounding can decide whether pools fit.
  const fraction = Math.fround(text === undefined ? fallback : parseDecimal(text) ?? NaN);
  if (fraction >= 0 && fraction < 1) return fraction;
  throw optionError(options, name, "must be a number from 0 to below 1");
}

/** Returns an error whose path is the option's full name. */
export function optionError({ role }: MemoryOptions, name: string, message: string): InputError {
  return new InputError(message, [memoryOption(role, name)]);
}
