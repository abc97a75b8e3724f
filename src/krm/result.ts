import { formatPath, type Path } from "../data/path.ts";
import { titleOf } from "./resource.ts";

/** An error fails the run. A warning fails it only under `--strict`. */
export type Severity = "error" | "warning" | "info";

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
};

/** What a result is about. */
export interface Subject {
  readonly resource?: Result["resourceRef"];
  readonly file?: string;
  readonly path?: Path;
}

export function resultOf(severity: Severity, message: string, subject: Subject = {}): Result {
  const { resource, file, path = [] } = subject;
  const { apiVersion = "", kind = "", name = "", namespace } = resource ?? {};
  return {
    message,
    severity,
    ...resource && { resourceRef: { apiVersion, kind, name, ...namespace && { namespace } } },
    ...path.length > 0 && { field: { path: formatPath(path) } },
    ...file && { file: { path: file } },
  };
}

export function hasErrors(results: readonly Result[]): boolean {
  return results.some(({ severity }) => severity === "error");
}

/** A result as one line: `error: web.yaml: Deployment shop/web: spec.x: is required`. */
export function formatResult({ severity, file, resourceRef, field, message }: Result): string {
  const parts = [severity, file?.path, resourceRef && titleOf(resourceRef), field?.path, message];
  // A name must not be able to start a line of its own, or to drive the terminal.
  return parts.filter(Boolean).join(": ").replace(
    /[^ -~\xa0-\uffff]/g,
    (char) => JSON.stringify(char).slice(1, -1),
  );
}

/** Errors come first, since kpt shows only the first four lines. Repeats are dropped. */
export function orderResults(results: readonly Result[]): Result[] {
  const distinct = [...new Map(results.map((result) => [formatResult(result), result])).values()];
  return ["error", "warning", "info"].flatMap((severity) =>
    distinct.filter((result) => result.severity === severity)
  );
}
