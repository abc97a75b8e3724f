// A function for testing the framework alone: a Batch is consumed, and gives `count` Pods.
import * as z from "zod/mini";
import { stringMap } from "../../src/kube/schema.ts";
import { run } from "../support/run.ts";

const BATCH = { apiVersion: "example.com/v1", kind: "Batch" };

export const demo = {
  name: "demo",
  summary: "Batches to Pods",
  kinds: [BATCH],
  settings: z.strictObject({
    image: z._default(z.string(), "app"),
    loud: z._default(z.boolean(), false),
    labels: z.optional(stringMap),
    words: z.optional(z.array(z.string())),
  }),
  run(context) {
    for (const batch of context.resources.filter(({ kind }) => kind === "Batch")) {
      const spec = context.parse(
        batch,
        z.strictObject({ count: z.int(), annotations: z.optional(stringMap) }),
        ["spec"],
      );
      if (!spec) continue;
      context.consume(batch);
      for (let i = 0; i < spec.count; i++) {
        const metadata = {
          name: `${batch.name}-${i}`,
          namespace: batch.namespace,
          annotations: spec.annotations,
        };
        context.generate(
          { apiVersion: "v1", kind: "Pod", metadata, spec: context.settings },
          batch,
        );
      }
    }
  },
};

export function batch(count, metadata = {}) {
  return { ...BATCH, metadata: { name: "b", namespace: "shop", ...metadata }, spec: { count } };
}

export function runDemo(items, options = {}) {
  return run("demo", items, { functions: [demo], ...options });
}

export const names = (items) => items.map(({ metadata }) => metadata.name);
