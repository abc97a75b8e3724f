// Versions, URIs and amounts, as Flink and its operators read them.
import { parseQuantity, type Quantity } from "../../kube/mod.ts";
import type { RoleSpec } from "./schema/cluster.ts";

/** `1.20` or `v2.0.1-rc1`. Only the release line decides anything. */
export interface Version {
  readonly major: number;
  readonly minor: number;
}

const SYNTAX = /^v?(\d+)(?:\.(\d+))?(?:\.\d+)*(?:-[\dA-Za-z.~-]+)?(?:\+[\dA-Za-z.~-]+)?$/;

export function parseVersion(text: string): Version | undefined {
  const match = SYNTAX.exec(text);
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

/** A role's request and limit for one resource. A zero counts as none. */
export function resourceBounds(
  { resources }: RoleSpec,
  name: "cpu" | "memory",
): { request?: Quantity; limit?: Quantity } {
  const read = (text = "0") => text === "0" ? undefined : parseQuantity(text);
  return { request: read(resources?.requests?.[name]), limit: read(resources?.limits?.[name]) };
}
