// Messages: a finding as a function makes it, and a result as a host or a terminal gets it.
import type * as z from "zod/mini";
import { formatPath, getIn, type Path, printable } from "../data/mod.ts";
import { displayName, type Resource, validate } from "../kube/mod.ts";
import type { Code } from "./codes.ts";

/** An error fails the run. A warning fails it only under `--strict`. */
export type Severity = "error" | "warning" | "info";

/** A message about an object, or about a setting. */
export interface Finding {
  readonly severity: Severity;
  readonly code?: Code;
  readonly message: string;
  readonly path: Path;
  /** Left out where whoever reports the finding knows the object. */
  readonly resource?: Resource;
}

export function error(message: string, path: Path = [], resource?: Resource): Finding {
  return { severity: "error", message, path, resource };
}

/** An error that the user can overrule, by listing its code under `ignore`. */
export function ignorableError(
  code: Code,
  message: string,
  path: Path = [],
  resource?: Resource,
): Finding {
  return { severity: "error", code, message, path, resource };
}

export function warning(
  code: Code,
  message: string,
  path: Path = [],
  resource?: Resource,
): Finding {
  return { severity: "warning", code, message, path, resource };
}

export function info(message: string, path: Path = [], resource?: Resource): Finding {
  return { severity: "info", message, path, resource };
}

/** All that `schema` finds wrong with the field at `path`. */
export function checkField(resource: Resource, schema: z.ZodMiniType, path: Path): Finding[] {
  const checked = validate(schema, getIn(resource.object, path), path);
  return checked.ok
    ? []
    : checked.faults.map((fault) => error(fault.message, fault.path, resource));
}

/** One message, in the form that the KRM function specification gives it. */
export type Result = {
  readonly message: string;
  readonly severity: Severity;
  readonly resourceRef?: {
    readonly apiVersion: string;
    readonly kind: string;
    readonly name: string;
    readonly namespace?: string;
  };
  readonly field?: { readonly path: string };
  readonly file?: { readonly path: string };
  readonly tags?: { readonly code: string };
};

/** What a result is about. */
export interface Subject {
  readonly resource?: Result["resourceRef"];
  readonly file?: string;
  readonly path?: Path;
}

/** `subject` says where the finding is, over what the finding says itself. */
export function toResult(finding: Finding, subject: Subject = {}): Result {
  const { severity, message, code } = finding;
  const { resource = finding.resource, file, path = finding.path } = subject;
  const { apiVersion = "", kind = "", name = "", namespace } = resource ?? {};
  return {
    message,
    severity,
    ...resource && { resourceRef: { apiVersion, kind, name, ...namespace && { namespace } } },
    ...path.length > 0 && { field: { path: formatPath(path) } },
    ...file && { file: { path: file } },
    ...code && { tags: { code } },
  };
}

export function errorResult(message: string, subject?: Subject): Result {
  return toResult(error(message), subject);
}

export function warningResult(code: Code, message: string, subject?: Subject): Result {
  return toResult(warning(code, message), subject);
}

export function infoResult(message: string, subject?: Subject): Result {
  return toResult(info(message), subject);
}

export function hasErrors(results: readonly { severity: Severity }[]): boolean {
  return results.some(({ severity }) => severity === "error");
}

/** A result as one line: `error: web.yaml: Deployment shop/web: spec.x: is required`. */
export function formatResult(
  { severity, file, resourceRef, field, message, tags }: Result,
): string {
  const parts = [
    severity,
    file?.path,
    resourceRef && displayName(resourceRef),
    field?.path,
    message,
  ];
  const line = parts.filter(Boolean).join(": ") + (tags ? ` [${tags.code}]` : "");
  return printable(line.replaceAll("\n", "\\n"));
}

/** Errors come first, since kpt shows only the first four lines. Repeats are dropped. */
export function orderResults(results: readonly Result[]): Result[] {
  const distinct = [...new Map(results.map((result) => [formatResult(result), result])).values()];
  return ["error", "warning", "info"].flatMap((severity) =>
    distinct.filter((result) => result.severity === severity)
  );
}
