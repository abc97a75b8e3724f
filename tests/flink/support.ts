import assert from "node:assert/strict";
import { assertMentions, run } from "../support/run.ts";

export const JAR = "gs://jars/orders.jar";
export const STAGED = { name: "STAGED_JARS", value: JAR };
export const CONTROL = "flinkclusters.flinkoperator.k8s.io/user-control";

export function flinkJob(spec = {}, metadata = {}) {
  return {
    apiVersion: "precast.dev/v1alpha1",
    kind: "FlinkJob",
    metadata: { name: "orders", namespace: "streams", ...metadata },
    spec: { mainClass: "Orders", jarFiles: [JAR], image: "flink", flinkVersion: "1.20", ...spec },
  };
}

/** Renders one job. `job` is laid over a valid spec, and `base` is `defaultFlinkCluster.spec`. */
export function render({ job, metadata, base, ignore, ...settings } = {}) {
  return run("flink", [flinkJob(job, metadata)], {
    settings: { ...base && { defaultFlinkCluster: { spec: base } }, ...settings },
    spec: { ignore },
  });
}

/** The spec of the output. */
export async function specOf(input = {}) {
  return (await render(input)).one(input.target ?? "FlinkCluster").spec;
}

/** Declares a test for each row: an input, then words that one error must have. */
export function testErrors(rows, common = {}) {
  for (const [input, ...words] of rows) {
    Deno.test(`refuses ${Deno.inspect(input, { depth: 9, breakLength: Infinity, compact: 9 })}`, async () => {
      const { errors, items } = await render({ ...common, ...input });
      assertMentions(errors, ...words);
      assert.deepEqual(items, []);
    });
  }
}
