// Durations as Go's time package reads and prints them, in nanoseconds.
import { InputError } from "../data/mod.ts";

const MICROSECOND = 1000n;
const MILLISECOND = 1000n * MICROSECOND;
const SECOND = 1000n * MILLISECOND;
const MINUTE = 60n * SECOND;
const HOUR = 60n * MINUTE;

const UNITS: ReadonlyMap<string, bigint> = new Map([
  ["ns", 1n],
  ["us", MICROSECOND],
  ["\u00b5s", MICROSECOND], // the micro sign
  ["\u03bcs", MICROSECOND], // the Greek letter mu
  ["ms", MILLISECOND],
  ["s", SECOND],
  ["m", MINUTE],
  ["h", HOUR],
]);

/** A number and its unit. Any part may be empty, so the matches cover the whole text. */
const TERM = /(\d*)(?:\.(\d*))?([^\d.]*)/g;

/** A duration is an int64, which reaches this far below zero and one less above. */
const RANGE = 1n << 63n;

/** Reads a duration such as `1h30m` or `-1.5s`, as `time.ParseDuration` does. */
export function parseDuration(text: string): bigint {
  const refusal = (reason: string) =>
    new InputError(`cannot parse duration ${JSON.stringify(text)}: ${reason}`);
  const malformed = () =>
    refusal('write numbers, each with a unit (ns, us, ms, s, m or h), as in "1m30s"');

  const terms = text.replace(/^[-+]/, "");
  if (terms === "0") return 0n;
  if (terms === "") throw malformed();

  const isNegative = text.startsWith("-");
  let total = 0n;
  for (const [term, whole = "", fraction = "", name = ""] of terms.matchAll(TERM)) {
    if (term === "") break;
    const unit = UNITS.get(name);
    if (unit === undefined || whole + fraction === "") throw malformed();
    total += BigInt(whole) * unit + parseFraction(unit, fraction);
    if (total > (isNegative ? RANGE : RANGE - 1n)) throw refusal("the limit is about 292 years");
  }
  return isNegative ? -total : total;
}

/** Go keeps the digits that fit in 63 bits and scales them as floats, so its rounding is copied. */
function parseFraction(unit: bigint, digits: string): bigint {
  let kept = 0n;
  let scale = 1;
  for (const digit of digits) {
    const longer = kept * 10n + BigInt(digit);
    if (longer > RANGE) break;
    kept = longer;
    scale *= 10;
  }
  return BigInt(Math.trunc(Number(kept) * (Number(unit) / scale)));
}

/** Writes a duration as `Duration.String` does: `2h0m0s`, `1.5s`, `250ms`. */
export function formatDuration(nanoseconds: bigint): string {
  if (nanoseconds < 0n) return `-${formatDuration(-nanoseconds)}`;
  if (nanoseconds === 0n) return "0s";
  if (nanoseconds < MICROSECOND) return `${nanoseconds}ns`;
  if (nanoseconds < MILLISECOND) return `${decimal(nanoseconds, MICROSECOND)}\u00b5s`;
  if (nanoseconds < SECOND) return `${decimal(nanoseconds, MILLISECOND)}ms`;
  const hours = nanoseconds < HOUR ? "" : `${nanoseconds / HOUR}h`;
  const minutes = nanoseconds < MINUTE ? "" : `${nanoseconds % HOUR / MINUTE}m`;
  return `${hours}${minutes}${decimal(nanoseconds % MINUTE, SECOND)}s`;
}

/** `amount / unit`, exactly, where `unit` is a power of ten. */
function decimal(amount: bigint, unit: bigint): string {
  // Adding the unit pads the remainder with leading zeros.
  const fraction = String(unit + amount % unit).slice(1).replace(/0+$/, "");
  return fraction === "" ? String(amount / unit) : `${amount / unit}.${fraction}`;
}

/** A Go duration such as `90s`, in milliseconds. Throws an InputError if it is not one. */
export function parseMilliseconds(duration: string): number {
  const milliseconds = Number(parseDuration(duration)) / 1e6;
  if (milliseconds < 0) throw new InputError("must not be negative");
  return milliseconds;
}
