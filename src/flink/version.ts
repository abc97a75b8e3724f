// Flink versions, such as `1.20` and `v2.0.1-rc1`. Only the release line decides anything.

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
