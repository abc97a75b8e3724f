import assert from "node:assert/strict";
import { copy, namesOf, pipeline, render } from "./support.ts";

const SETTINGS = { rbac: true, pending: { "orders-copy": 5 } };
const source = (fields = {}) => pipeline([copy({ sources: [{ http: {} }], ...fields })]);
const withoutSources = (items) => items.filter(({ kind }) => kind !== "Pipeline");

for (const view of ["full", "list", "selection"]) {
  Deno.test(`in a ${view} view, a second render changes nothing`, async () => {
    const first = await render([source({ replicas: 2 })], SETTINGS, { view });
    const second = await render(first.items, SETTINGS, { view });
    const content = ({ items }) => items.map(({ metadata: _, ...body }) => body);
    assert.deepEqual(namesOf(second.items), namesOf(first.items));
    assert.deepEqual(content(second), content(first));
    assert.deepEqual(second.warnings, []);
  });
}

Deno.test("a render after an edit equals a fresh one", async () => {
  const { items: [consumed, ...output] } = await render([source({ replicas: 3 })], SETTINGS);
  const edits = [
    [source({ sources: [{ kafka: { topic: "t" } }] }), SETTINGS],
    [source({ serviceAccountName: "copier" }), SETTINGS],
    [source(), { workload: "StatefulSet" }],
  ];
  for (const [edited, settings] of edits) {
    const again = await render([{ ...consumed, spec: edited.spec }, ...output], settings);
    assert.deepEqual(again.items, (await render([edited], settings)).items);
  }
});

Deno.test("output without its source stays, except in a whole package", async () => {
  for (const workload of ["Pod", "StatefulSet"]) {
    const settings = { ...SETTINGS, workload };
    const output = withoutSources((await render([source()], settings)).items);
    const again = await render(output, settings);
    assert.deepEqual([again.items, again.warnings], [output, []]);
    const selected = await render(output, settings, { view: "selection" });
    assert.deepEqual(namesOf(selected.items), namesOf(output));
    assert.deepEqual((await render(output, settings, { view: "full" })).items, []);
  }
});
