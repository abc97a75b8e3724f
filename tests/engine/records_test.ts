import assert from "node:assert/strict";
import { findMarks } from "../../src/engine/records.ts";
import { FUNCTIONS } from "../../src/functions/pipeline.ts";
import { assertMentions, run } from "../support/run.ts";

const annotated = (annotations) => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name: "a", annotations },
});

const JSON_RECORDS = FUNCTIONS.flatMap(({ records = [] }) => records).filter(({ schema }) =>
  schema
);

Deno.test("a damaged record is an error, whichever function runs", async () => {
  assert.ok(JSON_RECORDS.length >= 4);
  for (const { key } of JSON_RECORDS) {
    for (const damaged of ["<<<<<<< HEAD", '{"a":', "[1]", '{"a":1}', "", null, 1]) {
      const { errors, items } = await run("flink", [annotated({ [key]: damaged })]);
      assertMentions(errors, "ConfigMap a", key);
      assert.deepEqual(items, []);
    }
  }
});

Deno.test("what a user writes is no mark of a render, and each record is its function's", () => {
  const marks = (annotations) => findMarks({ object: annotated(annotations) }, FUNCTIONS);
  assert.deepEqual(marks({ "precast.dev/snapshot": "true", "precast.dev/ignore": "a/b" }), []);
  assert.deepEqual(marks({ "precast.dev/generated-by": "step", "precast.dev/pins": "{}" }), [
    { fn: "step", action: "generated" },
    { fn: "snapshot", action: "edited" },
  ]);
});
