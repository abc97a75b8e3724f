import assert from "node:assert/strict";
import { InputError } from "../../src/data/error.ts";
import { marshal } from "../../src/go/json.ts";
import { parseYaml } from "../../src/yaml/read.ts";
import rows from "../conformance/yaml-scalars.json" with { type: "json" };

Deno.test("values read as sigs.k8s.io/yaml reads them", () => {
  for (const { yaml, json } of rows.filter((row) => !row.error)) {
    assert.equal(marshal(parseYaml(yaml)), json.replace("\\ufffd", "\ufffd"), yaml);
  }
});

Deno.test("what Go refuses is refused cleanly, unless it has one sensible reading", () => {
  const accepted = rows.filter((row) => row.error).flatMap(({ yaml }) => {
    try {
      return [parseYaml(yaml).v];
    } catch (error) {
      assert.ok(error instanceof InputError, yaml);
      return [];
    }
  });
  assert.deepEqual(accepted, [
    "😀",
    "a/b",
    "\ta\n",
    "a\u007fb",
    ["a?b"],
  ]);
});
