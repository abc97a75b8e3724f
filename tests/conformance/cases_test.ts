// Each case is a ResourceList's items and settings, with what must come out or which words the
// error must have. An `origin` of "reference" means that the upstream Go code printed the expected
// values; "intended" cases are model-written from the documented differences.
import assert from "node:assert/strict";
import { FUNCTIONS } from "../../src/functions/pipeline.ts";
import { parseYaml } from "../../src/yaml/read.ts";
import { readTree } from "../support/files.ts";
import { run } from "../support/run.ts";
import { assertExpectation } from "./compare.ts";

for (const { name: fn } of FUNCTIONS) {
  for (const [file, text] of Object.entries(readTree(`${import.meta.dirname}/${fn}`))) {
    Deno.test(`${fn}/${file}`, async () => {
      const { items, settings, expect, error } = parseYaml(text);
      const first = await run(fn, items, { settings });
      if (error) {
        assert.deepEqual(first.items, []);
        const messages = first.errors.join("\n");
        for (const word of error) {
          assert.ok(messages.toLowerCase().includes(word.toLowerCase()), `${word}: ${messages}`);
        }
        return;
      }
      assert.deepEqual(first.errors, []);
      for (const expectation of expect) assertExpectation(expectation, first.items);
      assert.deepEqual((await run(fn, first.items, { settings })).items, first.items);
    });
  }
}
