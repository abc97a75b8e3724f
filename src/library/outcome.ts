// What the library returns, and what it throws.
import { formatResult, hasErrors, orderResults, type Outcome } from "../engine/mod.ts";
import { type KubeObject, toKubeObject } from "./objects.ts";

/**
 * One message, in the form that the KRM function specification gives it.
 *
 * ```ts
 * import type { Result } from "precast";
 *
 * const isWarning = ({ severity }: Result) => severity === "warning";
 * ```
 */
export interface Result {
  readonly message: string;
  readonly severity: "error" | "warning" | "info";
  /** The object that it is about. */
  readonly resourceRef?: {
    readonly apiVersion: string;
    readonly kind: string;
    readonly name: string;
    readonly namespace?: string;
  };
  /** The field that it is about, as in `spec.steps[0].name`. */
  readonly field?: { readonly path: string };
  /** The argument that it is about, as in `objects[2]` or `settings`. */
  readonly file?: { readonly path: string };
  /** On a warning of precast's own, its code, as in `snapshot/missing-reference`. */
  readonly tags?: { readonly code: string };
}

/**
 * What came of a run that succeeded.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { render, type Rendered } from "precast";
 *
 * const rendered: Rendered = await render([]);
 * assert.deepEqual(rendered, { objects: [], results: [] });
 * ```
 */
export interface Rendered {
  readonly objects: KubeObject[];
  /** Warnings and notes. */
  readonly results: Result[];
}

/**
 * The objects or the settings are at fault. The message has one line for each error.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { render, RenderError } from "precast";
 *
 * const error = await render([{ apiVersion: "v1", kind: "Pod" }]).catch((error) => error);
 * assert.ok(error instanceof RenderError);
 * assert.equal(error.results[0]?.field?.path, "metadata.name");
 * ```
 */
export class RenderError extends Error {
  override name = "RenderError";

  /** All that the run reported, errors first. */
  readonly results: readonly Result[];

  constructor(results: readonly Result[]) {
    super(results.filter(({ severity }) => severity === "error").map(formatResult).join("\n"));
    this.results = results;
  }
}

/** Throws a RenderError if any of the results is an error. */
export function assertSound(results: readonly Result[]): void {
  if (hasErrors(results)) throw new RenderError(orderResults(results));
}

export function toRendered({ items, results }: Outcome): Rendered {
  assertSound(results);
  return { objects: items.map(toKubeObject), results: orderResults(results) };
}
