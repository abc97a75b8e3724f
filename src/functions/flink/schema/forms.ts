// The forms in which a value may be written. Most come from Flyte's protobuf JSON and its settings.
import * as z from "zod/mini";
import {
  type Fields,
  InputError,
  isFields,
  isList,
  own,
  type Path,
  presentEntries,
  type StringMap,
  type Value,
} from "../../../data/mod.ts";
import {
  anyValue,
  canonicalQuantity,
  converted,
  deferred,
  writtenQuantity,
} from "../../../kube/mod.ts";
import { currentName, mergeProperties } from "../properties.ts";
import { parseResourceMemory } from "../values.ts";

const MAX_INT32 = 2 ** 31 - 1;

const zeroAsAbsent = z.transform((value): unknown =>
  value === "" || value === 0 || (isList(value) && value.length === 0) ? undefined : value
);

/** A field of a FlinkJob that may be absent, or hold protobuf's `""`, 0 or `[]` to the same effect. */
export function optionalField<T>(
  schema: z.ZodMiniType<T>,
): z.ZodMiniOptional<z.ZodMiniType<T | undefined>> {
  return z.optional(z.pipe(zeroAsAbsent, z.optional(schema)));
}

/** A number or a string of digits. Zero becomes undefined. */
export const count = converted(
  z.unknown().check(z.meta({ type: ["integer", "string"], minimum: 0 })),
  (value) => {
    const digits = typeof value === "string" || typeof value === "number" ? String(value) : "";
    if (/^\d+$/.test(digits) && Number(digits) <= MAX_INT32) return Number(digits) || undefined;
    throw new InputError(`must be a whole number from 0 to ${MAX_INT32}`);
  },
);

/** Returns the canonical form of a quantity that is not negative. */
function readAmount(value: unknown): string {
  const text = canonicalQuantity(value);
  if (text.startsWith("-")) throw new InputError("must not be negative");
  return text;
}

/** A size in Flink's units. Nine digits or more are excluded: Kubernetes writes 1.1Gi as 1181116006400m. */
const FLINK_SIZE = /^(\d{1,8}(?:\.\d+)?) ?([mgt]|[kmgtKMGT][bB])$/;

/** Returns an amount of bytes. Throws on Flink's `2048m`, which Kubernetes reads as about two bytes. */
export function readBytes(value: unknown): string {
  const [, number, unit = ""] = typeof value === "string" && FLINK_SIZE.exec(value) || [];
  if (!Number(number)) return readAmount(value);
  const meaning = unit === "m" ? "a thousandth of a byte" : "no unit";
  const advice = `write ${number}${unit.charAt(0).toUpperCase()}i`;
  throw new InputError(`is a Kubernetes quantity, where "${unit}" is ${meaning}; ${advice}`);
}

export const amount = deferred(() => converted(writtenQuantity, readAmount));
export const byteAmount = deferred(() => converted(writtenQuantity, readBytes));

/** A container's `requests` or `limits`. */
export const amountMap = deferred(() => amountMapWith(readBytes));

/** A FlinkDeployment role's `requests` or `limits`, where the operator reads `2048m` as Flink does. */
export const roleAmountMap = deferred(() =>
  amountMapWith((value) => {
    const size = String(value);
    return parseResourceMemory(size) === undefined ? readBytes(value) : size;
  })
);

function amountMapWith(readMemory: (value: unknown) => string): z.ZodMiniType<StringMap> {
  const readers = { "memory": readMemory, "ephemeral-storage": readBytes };
  return converted(
    z.record(z.string(), writtenQuantity),
    (amounts): StringMap =>
      Object.fromEntries(
        Object.entries(amounts).map(([name, value]) => {
          try {
            return [name, (own(readers, name) ?? readAmount)(value)];
          } catch (fault) {
            throw fault instanceof InputError ? new InputError(fault.message, [name]) : fault;
          }
        }),
      ),
  );
}

/** An amount, bare or in protobuf's wrapping: `{string: "2"}`. */
export function wrapped(schema: z.ZodMiniType<string>): z.ZodMiniType<string> {
  return z.union([converted(z.strictObject({ string: schema }), ({ string }) => string), schema]);
}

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

/** Flink's configuration: a `textMap` in which maps may nest and a value may be a list. */
export const propertyMap = deferred(() => {
  // Strings are named, so that `--set` takes all the rest of a dotted key as one key.
  const map = z.record(z.string(), z.union([z.string(), anyValue]));
  return converted(
    z.union([map, z.array(map)]),
    (maps) => [maps].flat().map(readProperties).reduce<StringMap>(mergeProperties, {}),
  );
});

interface Property {
  readonly key: string;
  readonly value: string;
  readonly path: Path;
}

/** Joins keys with dots and lists with semicolons, as Apache's operator does. */
function flatten(value: Value, path: Path): Property[] {
  if (isFields(value)) {
    return presentEntries(value).flatMap(([key, child]) => flatten(child, [...path, key]));
  }
  const items = isList(value) ? value : [value];
  if (items.some((item) => typeof item === "object")) {
    throw new InputError("can list only strings, numbers and booleans", path);
  }
  return items.length === 0 ? [] : [{ key: path.join("."), value: items.join(";"), path }];
}

/** Throws if an option has two values, of which Flink would silently drop one. */
function readProperties(map: Fields): StringMap {
  const properties = flatten(map, []);
  const seen = new Map<string, Property>();
  for (const property of properties) {
    const first = seen.getOrInsert(currentName(property.key), property);
    if (first.value === property.value) continue;
    throw new InputError(
      `differs from ${first.key}, which is the same option; keep one of them`,
      property.path,
    );
  }
  return Object.fromEntries(properties.map(({ key, value }) => [key, value]));
}
