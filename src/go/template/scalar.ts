// Formats one number, string or boolean for printf.
import { InputError } from "../../data/mod.ts";
import { canBackquote, encodeRune, hex, isPrintable, isRune, quote, runes } from "./bytes.ts";
import type { Byte } from "./value.ts";

/** How Go's fmt prints a string, a number or a boolean under one verb. */

/** One directive of a format, such as `%-8.3s`. */
export interface Spec {
  readonly verb: string;
  readonly flags: string;
  readonly width?: number;
  readonly precision?: number;
  /** This `v` stands in for a verb that did not fit, so `+` and `#` keep their usual sense. */
  readonly isFallback?: boolean;
}

/** The radix of each integer verb, and the prefix that `#` adds. */
const BASES: Readonly<Record<string, readonly [number, string]>> = {
  v: [10, ""],
  d: [10, ""],
  b: [2, "0b"],
  o: [8, "0"],
  O: [8, "0"],
  x: [16, "0x"],
  X: [16, "0x"],
};

/** Undefined if the verb does not fit the value. */
export function formatScalar(
  value: string | boolean | bigint | number | Byte,
  given: Spec,
): string | undefined {
  const spec = given.verb === "v" && given.flags && !given.isFallback
    ? natural(value, given)
    : given;
  if (typeof value === "string") return formatString(value, spec);
  if (typeof value === "number") return formatNumber(value, spec);
  if (typeof value === "boolean") {
    return "tv".includes(spec.verb) ? pad(`${value}`, spec) : undefined;
  }
  return formatInteger(typeof value === "bigint" ? value : value.value, spec);
}

/** With `%v`, `+` asks for field names and `#` for Go's syntax. */
function natural(value: unknown, spec: Spec): Spec {
  const flags = spec.flags.replace(/[+#]/g, "");
  if (!spec.flags.includes("#")) return { ...spec, flags };
  if (typeof value === "object") return { ...spec, verb: "x", flags: `${flags}#` };
  return { ...spec, flags, verb: typeof value === "string" ? "q" : "v" };
}

/** Fills the width, which counts characters. */
export function pad(bytes: string, spec: Spec, fill = padsWithZeros(spec) ? "0" : " "): string {
  if (!spec.width) return bytes;
  const padding = fill.repeat(Math.max(0, spec.width - runes(bytes).length));
  return spec.flags.includes("-") ? bytes + padding : padding + bytes;
}

function padsWithZeros({ flags }: Spec): boolean {
  return flags.includes("0") && !flags.includes("-");
}

function formatSign(isNegative: boolean, { flags }: Spec): string {
  if (isNegative) return "-";
  return ["+", " "].find((sign) => flags.includes(sign)) ?? "";
}

function formatString(bytes: string, spec: Spec): string | undefined {
  const { verb, flags, precision } = spec;
  if (verb === "x" || verb === "X") {
    const prefix = flags.includes("#") ? "0x" : "";
    const pairs = Array.from(bytes.slice(0, precision), (byte) => hex(byte.charCodeAt(0)));
    const text = pairs.length > 0
      ? prefix + pairs.join(flags.includes(" ") ? ` ${prefix}` : "")
      : "";
    return pad(verb === "X" ? text.toUpperCase() : text, spec);
  }
  const text = precision === undefined ? bytes : runes(bytes).slice(0, precision).join("");
  if (verb === "s" || verb === "v") return pad(text, spec);
  if (verb !== "q") return undefined;
  const isRaw = flags.includes("#") && canBackquote(text);
  return pad(isRaw ? `\`${text}\`` : quote(text, '"', flags.includes("+")), spec);
}

function formatInteger(value: bigint, spec: Spec): string | undefined {
  const { verb, flags, width = 0, precision } = spec;
  if (verb === "c") return pad(encodeRune(Number(value)), spec);
  if (verb === "q") return pad(quote(encodeRune(Number(value)), "'", flags.includes("+")), spec);
  if (verb === "U") return pad(formatCodePoint(value, spec), spec, " ");
  if (!BASES[verb]) return undefined;
  if (value === 0n && precision === 0) return pad("", spec, " ");
  const [radix, marker] = BASES[verb];
  const sign = formatSign(value < 0, spec);
  const fewest = precision ?? (padsWithZeros(spec) ? width - sign.length : 0);
  const digits = (value < 0 ? -value : value).toString(radix).padStart(fewest, "0");
  const prefix = flags.includes("#") && !(radix === 8 && digits.startsWith("0")) ? marker : "";
  const text = sign + (verb === "O" ? "0o" : "") + prefix + digits;
  return pad(verb === "X" ? text.toUpperCase() : text, spec, " ");
}

function formatCodePoint(value: bigint, { flags, precision = 0 }: Spec): string {
  const digits = BigInt.asUintN(64, value).toString(16).toUpperCase();
  const code = Number(value);
  const isShown = flags.includes("#") && isRune(code) && isPrintable(code);
  const shown = isShown ? ` '${encodeRune(code)}'` : "";
  return `U+${digits.padStart(Math.max(4, precision), "0")}${shown}`;
}

function formatNumber(value: number, spec: Spec): string | undefined {
  const { verb, flags, width = 0, precision } = spec;
  if (!"veEfFgGbxX".includes(verb)) return undefined;
  if ("bxX".includes(verb) || flags.includes("#")) {
    throw new InputError("%b, %x and the # flag are not supported for a float");
  }
  const sign = formatSign(value < 0 || Object.is(value, -0), spec);
  const digits = formatFloat(Math.abs(value), verb.toLowerCase(), precision);
  const text = sign + digits.padStart(padsWithZeros(spec) ? width - sign.length : 0, "0");
  return pad("EG".includes(verb) ? text.toUpperCase() : text, spec);
}

/** The number 0.`digits` × 10^`point`, with no zeros at the end of `digits`. */
interface Decimal {
  readonly digits: string;
  readonly point: number;
}

/**
 * Go's `strconv.FormatFloat` for a number that is not negative, under the verb `e`, `f` or else
 * `g`. JavaScript's `toFixed` will not do: it rounds a tie up, where Go rounds it to even.
 */
function formatFloat(value: number, verb: string, precision: number | undefined): string {
  const places = precision ?? 6;
  if (verb === "e") return scientific(round(exact(value), places + 1), places);
  if (verb === "f") {
    const decimal = exact(value);
    return fixed(round(decimal, decimal.point + places), places);
  }
  const decimal = precision === undefined ? shortest(value) : round(exact(value), places || 1);
  const { digits: { length }, point } = decimal;
  if (point < -3 || point > (places || 1)) return scientific(decimal, length - 1);
  return fixed(decimal, Math.max(0, length - point));
}

function toDecimal(digits: string, point: number): Decimal {
  let end = digits.length;
  while (digits[end - 1] === "0") end--;
  return { digits: digits.slice(0, end), point: end > 0 ? point : 1 };
}

function shortest(value: number): Decimal {
  const [mantissa = "", exponent] = value.toExponential().split("e");
  return toDecimal(mantissa.replace(".", ""), Number(exponent) + 1);
}

/** Doubling a float is exact, and n / 2^k is n × 5^k / 10^k. */
function exact(value: number): Decimal {
  let doublings = 0;
  for (; !Number.isInteger(value); doublings++) value *= 2;
  const digits = String(BigInt(value) * 5n ** BigInt(doublings));
  return toDecimal(digits, digits.length - doublings);
}

function round(decimal: Decimal, count: number): Decimal {
  const { digits, point } = decimal;
  if (count >= digits.length) return decimal;
  if (count < 0) return toDecimal("", 0);
  const kept = BigInt(digits.slice(0, count));
  const rest = digits.slice(count);
  const rounded = String(rest > "5" || rest === "5" && kept % 2n === 1n ? kept + 1n : kept);
  return toDecimal(rounded, point + rounded.length - count);
}

function fixed({ digits, point }: Decimal, places: number): string {
  const whole = Math.max(1, point);
  const all = ("0".repeat(whole - point) + digits).padEnd(whole + places, "0");
  return places > 0 ? `${all.slice(0, whole)}.${all.slice(whole)}` : all;
}

function scientific({ digits, point }: Decimal, places: number): string {
  const exponent = String(Math.abs(point - 1)).padStart(2, "0");
  return `${fixed({ digits, point: 1 }, places)}e${point < 1 ? "-" : "+"}${exponent}`;
}
