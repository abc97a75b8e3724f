// Kubernetes' resource quantities, such as `250m` and `1.5Gi`, in exact arithmetic.
import * as z from "zod/mini";
import { InputError, typeName } from "../data/mod.ts";
import { converted } from "./schema.ts";

export interface Quantity {
  /** The amount in billionths, which is the finest step that Kubernetes keeps. */
  readonly nanos: bigint;
  /** The family of its suffix (`Ki`, `k` or `e3`), which the canonical form keeps if it can. */
  readonly notation: "binary" | "decimal" | "exponent";
}

const SYNTAX = /^([-+]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:([KMGTPE]i)|[eE]([-+]?\d+)|([numkMGTPE]?))$/;
/** Powers of 1000, from a billionth up. */
const DECIMAL_SUFFIXES = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
/** Powers of 1024, from one up. */
const BINARY_SUFFIXES = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];

const NANO_DIGITS = 9;
const ONE = 10n ** 9n;
/** Kubernetes caps a quantity with a binary suffix at the largest int64. */
const BINARY_CAP = (2n ** 63n - 1n) * ONE;
/** Bounds the text and its exponent, and with them the work. No real amount comes near. */
const MAX_DIGITS = 100;

/** Reads a quantity. As in Kubernetes, what is finer than a billionth is rounded away from zero. */
export function parseQuantity(text: string): Quantity {
  if (text.length > MAX_DIGITS) {
    throw new InputError(`cannot parse a quantity of over ${MAX_DIGITS} characters`);
  }
  const match = SYNTAX.exec(text);
  if (!match) throw new InputError(`cannot parse quantity ${JSON.stringify(text)}`);
  const [, sign, whole = "", fraction = "", binary, exponent, decimal = ""] = match;
  const power = exponent ? Number(exponent) : 3 * DECIMAL_SUFFIXES.indexOf(decimal) - NANO_DIGITS;
  if (power > MAX_DIGITS) throw new InputError(`quantity "${text}" is too large`);

  const digits = BigInt(whole + fraction) * 1024n ** BigInt(BINARY_SUFFIXES.indexOf(binary ?? ""));
  const exact = shifted(digits, power + NANO_DIGITS - fraction.length);
  const size = binary && exact > BINARY_CAP ? BINARY_CAP : exact;
  return {
    nanos: sign === "-" ? -size : size,
    notation: binary ? "binary" : exponent ? "exponent" : "decimal",
  };
}

/** `digits` times ten to the `places`, rounded up. */
function shifted(digits: bigint, places: number): bigint {
  if (places >= 0) return digits * 10n ** BigInt(places);
  // Any divisor above `digits` gives the same answer, so a larger one need not be computed.
  const divisor = 10n ** BigInt(Math.min(-places, MAX_DIGITS));
  return (digits + divisor - 1n) / divisor;
}

/** The canonical form: a whole number with the largest suffix that loses nothing. */
export function formatQuantity({ nanos, notation }: Quantity): string {
  if (nanos === 0n) return "0";
  if (notation === "binary" && nanos % (1024n * ONE) === 0n) {
    const [count, steps] = factored(nanos / ONE, 1024n);
    return `${count}${BINARY_SUFFIXES[steps]}`;
  }
  if (notation === "binary" && nanos % ONE === 0n && (nanos < 0n ? -nanos : nanos) > 1024n * ONE) {
    return String(nanos / ONE);
  }
  const [count, steps] = factored(nanos, 1000n);
  const power = 3 * steps - NANO_DIGITS;
  const suffix = notation === "exponent" && power !== 0 ? undefined : DECIMAL_SUFFIXES[steps];
  return `${count}${suffix ?? `e${power}`}`;
}

/** What is left of `amount` once `base` no longer divides it, and how often it did. */
function factored(amount: bigint, base: bigint): [rest: bigint, steps: number] {
  let steps = 0;
  for (; amount % base === 0n; amount /= base) steps++;
  return [amount, steps];
}

/** Negative if `a` is less than `b`, zero if they are the same amount, and otherwise positive. */
export function compareQuantities(a: Quantity, b: Quantity): number {
  return Number(a.nanos > b.nanos) - Number(a.nanos < b.nanos);
}

/** The amount in whole units, such as bytes, rounded up. */
export function wholeUnits({ nanos }: Quantity): bigint {
  return nanos / ONE + (nanos % ONE > 0n ? 1n : 0n);
}

/** The amount as the nearest double: 0.25 for `250m`. */
export function toNumber({ nanos }: Quantity): number {
  return Number(`${nanos}e-${NANO_DIGITS}`);
}

/** The canonical form of a quantity that was written as a string or as a number. */
export function canonicalQuantity(value: unknown): string {
  if (typeof value !== "string" && typeof value !== "number" && typeof value !== "bigint") {
    throw new InputError(`must be a quantity such as 500m or 2Gi, not ${typeName(value)}`);
  }
  return formatQuantity(parseQuantity(String(value)));
}

/** A quantity before it is read. A union would need a branch for bigint, which JSON Schema lacks. */
export const writtenQuantity: z.ZodMiniType<unknown> = z.unknown()
  .check(z.refine((value) => value !== undefined), z.meta({ type: ["string", "number"] }));

/** A quantity, as a string or a number. Returns the canonical form. */
export const quantity: z.ZodMiniType<string> = converted(writtenQuantity, canonicalQuantity);
