// A function of the user's own, and its translation into what the engine runs.
import * as z from "zod/mini";
import type { KrmFunction } from "../engine/mod.ts";
import { FUNCTION_NAMES } from "../functions/mod.ts";
import { validateDnsLabel } from "../kube/mod.ts";
import { type Context, narrowed } from "./context.ts";

/**
 * A KRM function of your own.
 *
 * ```ts
 * import type { FunctionDefinition } from "precast";
 *
 * const census: FunctionDefinition = {
 *   name: "census",
 *   run: ({ objects, info }) => info(undefined, `there are ${objects.length} objects`),
 * };
 * ```
 */
export interface FunctionDefinition<Shape extends z.core.$ZodShape = Record<never, never>> {
  /** A DNS label. It marks what the function generates, and names its section of the settings. */
  readonly name: string;
  /** One line for `--help`. */
  readonly summary?: string;
  /** A zod 4 schema for each setting. Any other setting is an error. */
  readonly settings?: Shape;
  /** Custom kinds that it reads. An object that looks like a misspelling of one is an error. */
  readonly kinds?: readonly { readonly apiVersion: string; readonly kind: string }[];
  /** Does the work. What the function generated earlier has been taken out by then. */
  run(context: Context<z.output<z.ZodMiniObject<Shape, z.core.$strict>>>): void | Promise<void>;
}

/**
 * Returns the definition, with the type of its settings inferred. Throws a TypeError if its name
 * cannot be used.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { defineFunction, runFunction } from "precast";
 * import * as z from "zod/mini";
 *
 * const team = defineFunction({
 *   name: "team",
 *   settings: { label: z.string() },
 *   run({ objects, settings, set }) {
 *     for (const object of objects) set(object, ["metadata", "labels", "team"], settings.label);
 *   },
 * });
 *
 * const service = { apiVersion: "v1", kind: "Service", metadata: { name: "web" } };
 * const { objects } = await runFunction(team, [service], { label: "shop" });
 * assert.deepEqual(objects[0]?.metadata.labels, { team: "shop" });
 * ```
 */
export function defineFunction<Shape extends z.core.$ZodShape = Record<never, never>>(
  definition: FunctionDefinition<Shape>,
): FunctionDefinition<Shape> {
  checkName(definition.name);
  return definition;
}

export function toKrmFunction(
  definition: FunctionDefinition<z.core.$ZodShape>,
): KrmFunction<Record<string, unknown>> {
  const { name, summary = `The ${name} function`, settings = {}, kinds = [] } = definition;
  checkName(name);
  return {
    name,
    summary,
    settings: z.strictObject(settings),
    kinds,
    isCustom: true,
    run: (context) => definition.run(narrowed(context)),
  };
}

/** A namesake of one of precast's functions would remove that function's output as its own. */
function checkName(name: string): void {
  const isTaken = [...FUNCTION_NAMES, "functions"].includes(name);
  const fault = isTaken ? "precast uses that name" : validateDnsLabel(name ?? "");
  if (fault) throw new TypeError(`cannot name a function ${JSON.stringify(name)}: ${fault}`);
}
