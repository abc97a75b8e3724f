// Versions, URIs, numbers and sizes, as Flink and its operators read them.

/** `1.20` or `v2.0.1-rc1`. Only the release line decides anything. */
export interface Version {
  readonly major: number;
  readonly minor: number;
}

const VERSION = /^v?(\d+)(?:\.(\d+))?(?:\.\d+)*(?:-[\dA-Za-z.~-]+)?(?:\+[\dA-Za-z.~-]+)?$/;

export function parseVersion(text: string): Version | undefined {
  const match = VERSION.exec(text);
  return match ? { major: Number(match[1]), minor: Number(match[2] ?? 0) } : undefined;
}

export function versionFault(text: string): string | undefined {
  return parseVersion(text) ? undefined : `${JSON.stringify(text)} is not a version like "1.20.1"`;
}

export function isAtLeast(version: Version, major: number, minor: number): boolean {
  return version.major === major ? version.minor >= minor : version.major > major;
}

/** The scheme in lower case, or `""`. */
export function uriScheme(uri: string): string {
  return /^[a-z][a-z\d+.-]*(?=:)/i.exec(uri)?.[0].toLowerCase() ?? "";
}

/** What makes this no URI reference. The URI is not quoted, as it may hold a password. */
export function uriFault(uri: string): string | undefined {
  if (uri === "") return "must not be empty";
  const flaw = describeFlaw(uri);
  return flaw && `is not a valid URI: it has ${flaw}`;
}

function describeFlaw(uri: string): string | undefined {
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

/** The bytes of a size in Flink's configuration, where `m` is 1024 × 1024 and there is no `Mi`. */
export function parseMemorySize(text: string): number | undefined {
  const match = /^(\d+)\s*(|b|bytes|[kmgt]b?|(?:ki|me|gi|te)bibytes)$/i.exec(text.trim());
  if (!match) return undefined;
  const [, count, unit = ""] = match;
  return Number(count) * 1024 ** "bkmgt".indexOf(unit.charAt(0).toLowerCase());
}

/** The names in a list that is written as text, to keep a long one short. */
export function words(list: string): string[] {
  return list.match(/\w+/g) ?? [];
}
