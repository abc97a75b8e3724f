// Workloads that were rendered in place when copies were the default, and checksums had no salt.
import assert from "node:assert/strict";
import { assertMentions, objects, sortObjects } from "../support/run.ts";
import { COPIES, ROW, snapshot } from "./fixtures.ts";

const read = (name) => Deno.readTextFileSync(`${import.meta.dirname}/stored/${name}.yaml`);
const [SOURCES, RENDERED] = [read("sources"), read("rendered")];
const UPGRADED = { ...COPIES, references: [ROW] };

const render = async (text, settings) => sortObjects((await snapshot(text, settings)).items);

Deno.test("with copies and a salt, only what is derived from a Secret changes", async () => {
  const DIGEST = /\b[\da-f]{64}\b|\b[\da-f]{16}\b/g;
  const [stored, upgraded] = [sortObjects(objects(RENDERED)), await render(RENDERED, UPGRADED)];
  const blank = (items) => JSON.parse(JSON.stringify(items).replace(DIGEST, ""));
  const names = (items) => items.map(({ metadata }) => metadata.name);
  const specs = (items) => blank(items).map(({ spec }) => spec);
  assert.deepEqual([names(upgraded), specs(upgraded)], [names(stored), specs(stored)]);
  for (const digest of RENDERED.match(DIGEST)) {
    assert.ok(!JSON.stringify(upgraded).includes(digest));
  }
  assert.deepEqual(upgraded, await render(SOURCES, UPGRADED));
});

Deno.test("with the settings as they were, the render says what to add", async () => {
  const settings = { workloadSelector: {}, secretSelector: {}, references: [ROW] };
  const { errors } = await snapshot(RENDERED, settings);
  assertMentions(errors, "secretSalt", "Secret shop/db");
  assertMentions(errors, "Prometheus", "workloadMode to copy");
});

Deno.test("it can be undone", async () => {
  const withoutChoice = (text) => text.replace('snapshot: "true"', 'snapshot: "false"');
  assert.deepEqual(
    await render(withoutChoice(RENDERED), {}),
    sortObjects(objects(withoutChoice(SOURCES))),
  );
});
