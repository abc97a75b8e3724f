import type * as z from "zod/mini";
import { catchErrors, serve as answer } from "../cli/mod.ts";
import { type FunctionDefinition, toKrmFunction } from "./define.ts";

/**
 * Makes this program a KRM function: reads a ResourceList on stdin, writes one on stdout, and exits.
 * It needs no Deno permission.
 *
 * ```ts
 * import { serve } from "precast";
 *
 * function main(): Promise<never> {
 *   return serve({
 *     name: "no-secrets",
 *     run({ objects, error }) {
 *       for (const object of objects) {
 *         if (object.kind === "Secret") error(object, "must not be kept in Git");
 *       }
 *     },
 *   });
 * }
 * ```
 */
export async function serve<Shape extends z.core.$ZodShape = Record<never, never>>(
  definition: FunctionDefinition<Shape>,
): Promise<never> {
  const fn = toKrmFunction(definition);
  const help = `${fn.summary}

A KRM function: it reads a ResourceList on stdin and writes one on stdout. Its settings are the keys
of a ConfigMap, or spec.${fn.name} of a Precast.
`;
  Deno.exit(
    await catchErrors(() => answer({ functions: [fn], command: fn.name, help }, Deno.args)),
  );
}
