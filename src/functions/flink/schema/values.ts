// The forms that Flyte's protobuf JSON and its settings loader allow for a value.
import * as z from "zod/mini";
import { InputError, isList, type StringMap } from "../../../data/mod.ts";
import { converted, deferred, quantity } from "../../../kube/mod.ts";

const MAX_INT32 = 2 ** 31 - 1;

const zeroAsAbsent = z.transform((value): unknown =>
  value === "" || value === 0 || (isList(value) && value.length === 0) ? undefined : value
);

/** Reads protobuf's zero values (`""`, 0 and `[]`) as absent. */
export function unlessZero<T>(schema: z.ZodMiniType<T>): z.ZodMiniType<T> {
  return z.pipe(zeroAsAbsent, schema);
}

/** A field of a FlinkJob that may be absent, or hold a zero value to the same effect. */
export function omissible<T>(
  schema: z.ZodMiniType<T>,
): z.ZodMiniOptional<z.ZodMiniType<T | undefined>> {
  return z.optional(unlessZero(z.optional(schema)));
}

/** A number or a string of digits. Zero gives undefined. */
export const count = converted(
  z.unknown().check(z.meta({ type: ["integer", "string"], minimum: 0 })),
  (value) => {
    const digits = typeof value === "string" || typeof value === "number" ? String(value) : "";
    if (/^\d+$/.test(digits) && Number(digits) <= MAX_INT32) return Number(digits) || undefined;
    throw new InputError(`must be a whole number from 0 to ${MAX_INT32}`);
  },
);

/** A quantity that is not negative, in canonical form. */
export const amount = deferred(() =>
  converted(quantity, (text) => {
    if (text.startsWith("-")) throw new InputError("must not be negative");
    return text;
  })
);

/** An amount, bare or in protobuf's wrapping: `{string: "2"}`. */
export const wrappedAmount = deferred(() =>
  z.union([converted(z.strictObject({ string: amount }), ({ string }) => string), amount])
);

/** A map of strings, or a list of such maps. Numbers and booleans become strings. */
export const textMap = deferred(() => {
  const scalar = z.pipe(
    z.transform((value): unknown => typeof value === "bigint" ? String(value) : value),
    z.union([z.string(), z.number(), z.boolean()]),
  );
  const map = z.record(z.string(), scalar);
  return converted(z.union([map, z.array(map)]), (maps): StringMap => {
    const entries = [maps].flat().flatMap((one) => Object.entries(one));
    return Object.fromEntries(entries.map(([key, value]) => [key, String(value)]));
  });
});
