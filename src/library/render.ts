// Runs functions over a caller's objects, in this process.
import type * as z from "zod/mini";
import { orElse, suggestion } from "../data/mod.ts";
import {
  errorResult,
  type Item,
  type KrmFunction,
  type Outcome,
  PRECAST,
  renderInput,
} from "../engine/mod.ts";
import { FUNCTION_NAMES, FUNCTIONS } from "../functions/mod.ts";
import { objectsToApply } from "../hosts/mod.ts";
import { planTree } from "../sources/kpt/mod.ts";
import { readValue, renderManifests } from "../sources/mod.ts";
import { type FunctionDefinition, toKrmFunction } from "./define.ts";
import { toValue } from "./objects.ts";
import { assertSound, type Rendered, RenderError, toRendered } from "./outcome.ts";

/**
 * Returns the objects to apply, as `precast render` does. `settings` is the `spec` of a Precast; by
 * default, that of the one Precast among the objects. Rejects with a {@link RenderError}.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { render } from "precast";
 *
 * const pipeline = {
 *   apiVersion: "dataflow.argoproj.io/v1alpha1",
 *   kind: "Pipeline",
 *   metadata: { name: "clicks", namespace: "shop" },
 *   spec: { steps: [{ name: "copy", cat: {} }] },
 * };
 * const { objects } = await render([pipeline], { functions: ["step"] });
 * assert.deepEqual(objects.map(({ metadata }) => metadata.name), ["clicks-copy-0"]);
 * ```
 */
export async function render(objects: readonly object[], settings?: object): Promise<Rendered> {
  const { inputs, config } = readArguments(objects, settings);
  const { items, results } = await renderManifests(planTree(inputs, { config, view: "list" }));
  return toRendered({ items: objectsToApply(items), results });
}

/**
 * Runs one function: one of precast's by name, or your own. `settings` is that function's section.
 * Returns what a host would get back, so local-config objects stay. Rejects with a {@link RenderError}.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { runFunction } from "precast";
 *
 * const pipeline = {
 *   apiVersion: "dataflow.argoproj.io/v1alpha1",
 *   kind: "Pipeline",
 *   metadata: { name: "clicks", namespace: "shop" },
 *   spec: { steps: [{ name: "copy", cat: {} }] },
 * };
 * const { objects } = await runFunction("step", [pipeline], { workload: "StatefulSet" });
 * assert.deepEqual(objects.map(({ kind }) => kind), ["Pipeline", "StatefulSet"]);
 * ```
 */
export async function runFunction<Shape extends z.core.$ZodShape>(
  fn: string | FunctionDefinition<Shape>,
  objects: readonly object[],
  settings: object = {},
): Promise<Rendered> {
  const chosen = typeof fn === "string" ? builtIn(fn) : toKrmFunction(fn);
  const { inputs, config } = readArguments(objects, { [chosen.name]: settings });
  const passes = [{ config, command: chosen.name, view: "list" }] as const;
  return toRendered(
    await renderInput(chosen.isCustom ? [chosen] : FUNCTIONS, {
      items: inputs,
      passes,
      results: [],
    }),
  );
}

function builtIn(name: string): KrmFunction {
  const fn = FUNCTIONS.find((known) => known.name === name);
  if (fn) return fn;
  const hint = suggestion(name, FUNCTION_NAMES);
  throw new RenderError([errorResult(`precast has no function "${name}"${hint}`)]);
}

function readArguments(
  objects: readonly object[],
  spec: object | undefined,
): { inputs: Item[]; config: Item | undefined } {
  if (!Array.isArray(objects)) {
    throw new RenderError([errorResult("must be an array", { file: "objects" })]);
  }
  const inputs = objects.map((object, i) => read(object, `objects[${i}]`));
  const configs = spec === undefined ? [] : [read({ ...PRECAST, spec }, "settings")];
  assertSound([...inputs, ...configs].flatMap(({ results }) => results));
  return { inputs: inputs.flatMap(({ items }) => items), config: configs[0]?.items[0] };
}

function read(data: unknown, file: string): Outcome {
  return orElse<Outcome, Outcome>(
    () => readValue(toValue(data), file),
    ({ message, path }) => ({ items: [], results: [errorResult(message, { file, path })] }),
  );
}
