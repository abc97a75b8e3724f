// A step is hashed as the controller would hold it: after the API server has filled in defaults,
// and Go has left out what is empty. Schemas made of these parts give that normal form.
import * as z from "zod/mini";
import {
  type Fields,
  InputError,
  isFields,
  isList,
  nonEmpty,
  type Value,
} from "../../../data/mod.ts";
import {
  type anyValue,
  converted,
  type Deferred,
  deferred,
  openObject,
} from "../../../kube/mod.ts";

// There are hundreds of fields, and most renders have no step, so a struct is built on first use.

/** A Dataflow type, in which an unknown field is an error. */
export function struct<Shape extends z.core.$ZodShape>(
  shape: () => Shape,
): Deferred<z.ZodMiniObject<Shape, z.core.$strict>> {
  return deferred(() => z.strictObject(shape()));
}

/** A Kubernetes type, in which an unknown field is kept as written. */
export function openStruct<Shape extends z.core.$ZodShape>(
  shape: () => Shape,
): Deferred<z.ZodMiniObject<Shape, z.core.$catchall<typeof anyValue>>> {
  return deferred(() => openObject(shape()));
}

type Omissible<T> = z.ZodMiniOptional<z.ZodMiniType<T | undefined>>;

/** Go's `omitempty`. It keeps a pointer to an empty value, which here is plain `z.optional`. */
export function omitEmpty<T extends Value>(schema: z.ZodMiniType<T>): Omissible<T> {
  return z.optional(converted(schema, (value) => isEmpty(value) ? undefined : value));
}

function isEmpty(value: Value): boolean {
  return isList(value) || isFields(value) ? !nonEmpty<Fields | readonly Value[]>(value) : !value;
}

/** A field that takes `fallback` when it is absent or `""`. */
export function defaulted<T>(
  schema: z.ZodMiniType<T>,
  fallback: NoInfer<T>,
): z.ZodMiniPrefault<z.ZodMiniType<T>> {
  const filled = z.transform((value): unknown => value === "" ? fallback : value);
  return z.prefault(z.pipe(filled, schema), "");
}

export function listOf<T extends Value>(element: z.ZodMiniType<T>): Omissible<T[]> {
  return omitEmpty(z.array(element));
}

export const text = omitEmpty(z.string());
export const texts = listOf(z.string());
export const flag = omitEmpty(z.boolean());

export const int32 = z.int().check(z.gte(-(2 ** 31)), z.lt(2 ** 31));
export const uint32 = z.int().check(z.gte(0), z.lt(2 ** 32));
export const int64 = wideInteger(-(2n ** 63n), 2n ** 63n - 1n);
export const uint64 = wideInteger(0n, 2n ** 64n - 1n);

function wideInteger(least: bigint, most: bigint): z.ZodMiniType<number | bigint> {
  return converted(z.unknown(), (value) => {
    const isWhole = typeof value === "bigint" ||
      (typeof value === "number" && Number.isInteger(value));
    if (isWhole && value >= least && value <= most) return value;
    throw new InputError(`must be a whole number from ${least} to ${most}`);
  });
}
