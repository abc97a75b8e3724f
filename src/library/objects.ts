// Data on its way between a caller and precast. It is copied, so neither can change the other's.
import { asFields, InputError, LIMITS, mapEntriesDeep, type Path } from "../data/mod.ts";
import type { Resource } from "../kube/mod.ts";

/**
 * JSON data. An integer that a `number` cannot hold exactly is a `bigint`.
 *
 * ```ts
 * import type { Value } from "precast";
 *
 * const spec: Value = { replicas: 2, args: ["--seed", 9007199254740993n] };
 * ```
 */
export type Value =
  | null
  | boolean
  | number
  | bigint
  | string
  | readonly Value[]
  | { readonly [key: string]: Value | undefined };

/**
 * A Kubernetes object as plain data.
 *
 * ```ts
 * import type { KubeObject } from "precast";
 *
 * const title = ({ kind, metadata }: KubeObject) => `${kind} ${metadata.name}`;
 * ```
 */
export type KubeObject = {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: {
    readonly name?: string;
    readonly namespace?: string;
    readonly labels?: { readonly [key: string]: Value | undefined };
    readonly annotations?: { readonly [key: string]: Value | undefined };
    readonly [key: string]: Value | undefined;
  };
  readonly [key: string]: Value | undefined;
};

/** A copy of the resource's object in which no key holds `undefined`. */
export function toKubeObject({ object, apiVersion, kind }: Resource): KubeObject {
  const copy = asFields(mapEntriesDeep(object, (key, value) => [key, value]));
  return { ...copy, apiVersion, kind, metadata: asFields(copy.metadata) };
}

/** Reads data as `JSON.stringify` would, but throws an InputError where that would lose some. */
export function toValue(data: unknown, path: Path = []): Value {
  if (path.length > LIMITS.depth) {
    const message = `holds itself, or is nested more than ${LIMITS.depth} deep`;
    throw new InputError(message, path.slice(0, 1));
  }
  if (data === null || typeof data === "string" || typeof data === "boolean") return data;
  if (typeof data === "bigint") return Number.isSafeInteger(Number(data)) ? Number(data) : data;
  if (typeof data === "number" && Number.isFinite(data)) return data;
  if (Array.isArray(data)) return Array.from(data, (item, i) => toValue(item, [...path, i]));
  if (data instanceof Date) return data.toJSON();

  const type = Object.prototype.toString.call(data).slice("[object ".length, -1);
  if (typeof data !== "object" || type !== "Object") {
    const sort = typeof data === "number" || data === undefined ? data : `a ${type}`;
    throw new InputError(`must be JSON data, not ${sort}`, path);
  }
  const entries = Object.entries(data).filter(([, child]) => child !== undefined);
  return Object.fromEntries(entries.map(([key, child]) => [key, toValue(child, [...path, key])]));
}
