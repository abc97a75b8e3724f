import assert from "node:assert/strict";
import { assertMentions, run } from "../support/run.ts";

export const D = "dataflow.argoproj.io";

export function pipeline(steps, metadata = {}) {
  return {
    apiVersion: `${D}/v1alpha1`,
    kind: "Pipeline",
    metadata: { name: "orders", namespace: "shop", ...metadata },
    spec: { steps },
  };
}

export function stepObject(spec, { status, ...metadata } = {}) {
  return {
    apiVersion: `${D}/v1alpha1`,
    kind: "Step",
    metadata: { name: "orders-copy", namespace: "shop", ...metadata },
    spec,
    status,
  };
}

/** A valid step, named `copy`, with these fields laid over it. */
export function copy(fields = {}) {
  return { name: "copy", cat: {}, ...fields };
}

/** The same, running a container. */
export function container(fields = {}, rest = {}) {
  return { name: "copy", container: { image: "shop/copy:1", ...fields }, ...rest };
}

/** Renders objects that must be accepted. */
export async function render(items, settings?, options = {}) {
  const result = await run("step", items, { settings, ...options });
  assert.deepEqual(result.errors, []);
  return result;
}

export async function podOf(step, settings?) {
  return (await render([pipeline([step])], settings)).one("Pod");
}

/** A variable of the sidecar. */
export function envOf(pod, name) {
  return pod.spec.containers[0].env.find((entry) => entry.name === `ARGO_DATAFLOW_${name}`);
}

export function namesOf(items) {
  return items.map(({ kind, metadata }) => `${kind}/${metadata.name}`);
}

export async function assertRefused(items, settings, ...words) {
  const result = await run("step", items, { settings });
  assertMentions(result.errors, ...words);
  assert.deepEqual(result.items, []);
}
