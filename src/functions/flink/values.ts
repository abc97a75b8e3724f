// Versions, URIs, numbers and sizes, as Flink and its operators read them.

/** A release line of Flink, such as 1.20. */
export interface Version {
  readonly major: number;
  readonly minor: number;
}

const VERSION = /^v?(\d+)(?:\.(\d+))?(?:\.\d+)*(?:-[\dA-Za-z.~-]+)?(?:\+[\dA-Za-z.~-]+)?$/;

export function parseVersion(text: string): Version | undefined {
  const match = VERSION.exec(text);
  return match ? { major: Number(match[1]), minor: Number(match[2] ?? 0) } : undefined;
}

export function validateVersion(text: string): string | undefined {
  return parseVersion(text) ? undefined : `${JSON.stringify(text)} is not a version like "1.20.1"`;
}

export function isAtLeast(version: Version, major: number, minor: number): boolean {
  return version.major === major ? version.minor >= minor : version.major > major;
}

/** Returns the scheme in lower case, or `""`. */
export function uriScheme(uri: string): string {
  return /^[a-z][a-z\d+.-]*(?=:)/i.exec(uri)?.[0].toLowerCase() ?? "";
}

/** Returns why this is not a URI reference. The message omits the URI, which may hold a password. */
export function validateUri(uri: string): string | undefined {
  if (uri === "") return "must not be empty";
  const problem = findUriProblem(uri);
  return problem && `is not a valid URI: it has ${problem}`;
}

function findUriProblem(uri: string): string | undefined {
  // deno-lint-ignore no-control-regex
  if (/[\x00-\x1f\x7f]/.test(uri)) return "a control character";
  if (/^[^?]*%(?![\da-f]{2})/i.test(uri)) return 'a "%" that two hex digits do not follow';
  if (uriScheme(uri) === "" && /^[^/?#]*:/.test(uri)) {
    return 'no scheme, yet a ":" before the first "/"';
  }
  const authority = /^(?:[^:/?#]+:)?\/\/([^/?#]*)/.exec(uri)?.[1] ?? "";
  const host = authority.slice(authority.lastIndexOf("@") + 1);
  if (host.includes(" ")) return "a space in the host";
  // The colons of an IPv6 address are inside its brackets.
  const [, ...afterColons] = host.slice(host.lastIndexOf("]") + 1).split(":");
  return /\D/.test(afterColons.at(-1) ?? "") ? "a port that is not a number" : undefined;
}

/** Java's `Integer.parseInt`. */
export function parseInteger(text: string): number | undefined {
  return /^[-+]?\d+$/.test(text) && Math.abs(Number(text)) < 2 ** 31 ? Number(text) : undefined;
}

/** Java's `Double.parseDouble`, for finite decimals. */
export function parseDecimal(text: string): number | undefined {
  const digits = /^([-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?)[df]?$/i.exec(text.trim())?.[1];
  return digits === undefined ? undefined : Number(digits);
}

/** Returns the bytes of a size in Flink's configuration, where `m` is 1024 × 1024 and there is no `Mi`. */
export function parseMemorySize(text: string): number | undefined {
  const match = /^(\d+)\s*(|b|bytes|[kmgt]b?|(?:ki|me|gi|te)bibytes)$/i.exec(text.trim());
  if (!match) return undefined;
  const [, count, unit = ""] = match;
  return Number(count) * 1024 ** "bkmgt".indexOf(unit.charAt(0).toLowerCase());
}

/** Returns the bytes of a `resource.memory`: a size of Flink's, or else a quantity with no fraction. */
export function parseResourceMemory(text: string): number | undefined {
  const quantity = /^\+?(\d+)\.?(?:([KMGTPE])(I?)|E(\d+))?B?$/.exec(
    text.replace(/\s/g, "").toUpperCase(),
  );
  if (!quantity) return parseMemorySize(text);
  const [, count, prefix = " ", binary, exponent = 0] = quantity;
  const unit = (binary ? 1024 : 1000) ** " KMGTPE".indexOf(prefix) * 10 ** Number(exponent);
  return parseMemorySize(text) ?? Number(count) * unit;
}

/** Splits a list of names that is written as text, to keep a long one short. */
export function words(list: string): string[] {
  return list.match(/\S+/g) ?? [];
}
