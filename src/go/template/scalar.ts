/** How Go's fmt prints a string, a number or a boolean under one verb. */
import { InputError } from "../../data/error.ts";
import { encodeRune, hex, isRune, runes } from "./bytes.ts";
import { formatFloat } from "./float.ts";
import { canBackquote, isPrintable, quote } from "./quote.ts";
import type { Byte } from "./value.ts";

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

function signOf(isNegative: boolean, { flags }: Spec): string {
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
  const sign = signOf(value < 0, spec);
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
  const sign = signOf(value < 0 || Object.is(value, -0), spec);
  const digits = formatFloat(Math.abs(value), verb.toLowerCase(), precision);
  const text = sign + digits.padStart(padsWithZeros(spec) ? width - sign.length : 0, "0");
  return pad("EG".includes(verb) ? text.toUpperCase() : text, spec);
}
