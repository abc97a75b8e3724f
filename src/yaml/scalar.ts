// What a scalar means to Kubernetes, whose sigs.k8s.io/yaml is neither YAML 1.2 nor quite 1.1.
import { InputError } from "../data/mod.ts";

export type Scalar = null | boolean | number | bigint | string;

const spellings = (words: string, value: Scalar): [string, Scalar][] =>
  words.split(" ").map((word) => [word, value]);

const WORDS = new Map([
  ...spellings(" ~ null Null NULL", null),
  ...spellings("y Y yes Yes YES on On ON true True TRUE", true),
  ...spellings("n N no No NO off Off OFF false False FALSE", false),
]);

const LONGEST_WORD = "false".length;
const NUMBER_START = new Set([..."+-.0123456789"].map((char) => char.charCodeAt(0)));
const SMALL_INTEGER = /^[1-9]\d{0,14}$/;

const NUMBER_CHARACTERS = /^[-+._\dA-Fa-fOoXx]+$/;
const INTEGER = /^([-+]?)(0x[\da-f]+|0o?[0-7]+|0b[01]+|0|[1-9]\d*)$/i;
const FLOAT = /^[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i;
const NOT_FINITE = /^([-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$/;

/** The value of unquoted text. */
export function resolvePlain(text: string): Scalar {
  if (!NUMBER_START.has(text.charCodeAt(0))) {
    const word = text.length <= LONGEST_WORD ? WORDS.get(text) : undefined;
    return word === undefined ? text : word;
  }
  if (SMALL_INTEGER.test(text)) return Number(text);
  if (NOT_FINITE.test(text)) {
    throw new InputError("Kubernetes has no infinity or NaN; put the value in quotes");
  }
  if (!NUMBER_CHARACTERS.test(text)) return text;
  // After a leading dot, Go takes an underscore only between digits.
  const digits = text.replace(text.startsWith(".") ? /(?<=\d)_(?=\d)/g : /_/g, "");
  return parseInteger(digits) ?? parseDouble(digits) ?? text;
}

function parseInteger(text: string): number | bigint | undefined {
  // Go also takes the sign of a binary number after its prefix.
  const [, sign, digits] = INTEGER.exec(text.replace(/^(0b)([-+])/, "$2$1")) ?? [];
  if (digits === undefined || digits.length > 100) return undefined;
  const size = BigInt(digits.replace(/^0(?=\d)/, "0o"));
  const integer = sign === "-" ? -size : size;
  if (size <= Number.MAX_SAFE_INTEGER) return Number(integer);
  // Go tries int64, and then uint64 if there is no sign.
  return integer >= -(2n ** 63n) && integer < 2n ** (sign ? 63n : 64n) ? integer : undefined;
}

function parseDouble(text: string): number | undefined {
  return FLOAT.test(text) && Number.isFinite(Number(text)) ? Number(text) : undefined;
}

/**
 * The key that a scalar becomes in JSON. `written` is its text, with any anchor and tag. Go writes a
 * float as `%g` does, in single precision.
 */
export function resolveKey(value: Scalar, written: string): string {
  if (typeof value !== "number") return String(value);
  const bare = written.replace(/^.*\s|[_'"]/gs, "");
  if (parseInteger(bare) !== undefined && !written.includes("!!float")) return String(value);
  const single = Math.fround(value);
  if (single === 0) return Object.is(single, -0) ? "-0" : "0";
  if (!Number.isFinite(single)) return single > 0 ? ".inf" : "-.inf";
  let digits = 1;
  while (Math.fround(Number(single.toPrecision(digits))) !== single) digits++;
  const shortest = Number(single.toPrecision(digits));
  const size = Math.abs(shortest);
  return size >= 1e-4 && size < 1e6
    ? String(shortest)
    : shortest.toExponential().replace(/e([-+])(\d)$/, (_, sign, digit) => `e${sign}0${digit}`);
}

const TAG_CHECKS = new Map<string, (value: Scalar) => boolean>([
  ["!!null", (value) => value === null],
  ["!!bool", (value) => typeof value === "boolean"],
  ["!!int", (value) => typeof value === "bigint" || Number.isInteger(value)],
  ["!!float", (value) => typeof value === "bigint" || typeof value === "number"],
]);

/** The value of text with an explicit tag. Under a tag that Go does not know, it is a string. */
export function resolveTagged(text: string, tag: string): Scalar {
  if (tag === "!!binary") return decodeBase64(text);
  const fits = TAG_CHECKS.get(tag);
  if (!fits) return text;
  const value = resolvePlain(text);
  if (!fits(value)) throw new InputError(`the value is not a ${tag}`);
  return tag === "!!float" ? Number(value) : value;
}

function decodeBase64(text: string): string {
  try {
    return new TextDecoder("utf-8", { ignoreBOM: true }).decode(Uint8Array.fromBase64(text));
  } catch {
    throw new InputError("the !!binary value is not base64");
  }
}
