/**
 * Render Kubernetes objects in process, and write KRM functions of your own.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { render } from "precast";
 *
 * const { objects } = await render([{ apiVersion: "v1", kind: "Service", metadata: { name: "web" } }]);
 * assert.equal(objects[0]?.metadata.name, "web");
 * ```
 *
 * @module
 */
export type { Context } from "./src/library/context.ts";
export { defineFunction, type FunctionDefinition } from "./src/library/define.ts";
export type { KubeObject, Value } from "./src/library/objects.ts";
export { type Rendered, RenderError, type Result } from "./src/library/outcome.ts";
export { render, runFunction } from "./src/library/render.ts";
export { serve } from "./src/library/serve.ts";
