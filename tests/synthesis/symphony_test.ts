import assert from "node:assert/strict";
import { assertMentions } from "../support/run.ts";
import {
  applied,
  binding,
  composition,
  isLocal,
  render,
  symphony,
  synthesizer,
  variation,
} from "./fixtures.ts";

const after = (name, ...others) =>
  variation(name, { dependsOn: others.map((synthesizer) => ({ synthesizer })) });

async function errorsOf(variations) {
  return (await render([synthesizer(), symphony({ variations })])).errors;
}

Deno.test("only the Symphony is marked local-config", async () => {
  const { items, warnings } = await render([synthesizer(), symphony()]);
  assert.deepEqual(items.map((item) => [item.kind, isLocal(item)]), [
    ["Synthesizer", false],
    ["Symphony", true],
    ["Composition", false],
    ["Pod", false],
  ]);
  assert.deepEqual(warnings, []);
});

Deno.test("repeated bindings and variables merge as in Eno", async () => {
  const entry = (name, value) => ({ name, value });
  const { one } = await render([
    synthesizer(),
    symphony({
      bindings: [binding("a", "a1"), binding("b", "b1"), binding("a", "a2"), binding("b", "b2")],
      synthesisEnv: [entry("X", "shared"), entry("Y", "1"), entry("Y", "2")],
      variations: [variation("postgres", {
        bindings: [binding("c", "c1"), binding("b", "b3"), binding("c", "c2")],
        synthesisEnv: [entry("X", "1"), entry("X", "2")],
      })],
    }),
  ]);
  const { bindings, synthesisEnv } = one("Composition").spec;
  assert.deepEqual(bindings, [binding("a", "a1"), binding("b", "b3"), binding("c", "c2")]);
  assert.deepEqual(synthesisEnv, [entry("X", "1"), entry("X", "2"), entry("Y", "1")]);
});

Deno.test("dependsOn names the other variation's Composition", async () => {
  const variations = [after("a", "b", "c"), after("b", "c"), after("c")];
  const synthesizers = ["a", "b", "c"].map((name) => synthesizer({}, { name }));
  const { one } = await render([...synthesizers, symphony({ variations })]);
  assert.deepEqual(one("Composition", "store-a").spec.dependsOn, [
    { name: "store-b", namespace: "shop" },
    { name: "store-c", namespace: "shop" },
  ]);
});

Deno.test("an unknown dependency is an error", async () => {
  assertMentions(await errorsOf([after("postgres", "dns")]), "dependsOn[0].synthesizer", '"dns"');
});

Deno.test("a cycle is an error that shows it", async () => {
  assertMentions(await errorsOf([after("a", "a")]), "shop/store", "cycle: a -> a");
  const loop = [after("a", "b"), after("b", "c"), after("c", "b")];
  assertMentions(await errorsOf(loop), "cycle: b -> c -> b");
});

Deno.test("a long chain of dependencies does not overflow the stack", async () => {
  const chain = Array.from({ length: 20_000 }, (_, i) => after(`s${i}`, `s${i + 1}`));
  assertMentions(await errorsOf([...chain, after("s20000", "s20000")]), "s20000 -> s20000");
});

Deno.test("two variations of one Synthesizer are an error", async () => {
  const errors = await errorsOf([variation("postgres"), variation("postgres")]);
  assertMentions(errors, "Symphony shop/store", "variations[1]", '"postgres"');
});

Deno.test("a name that another Composition has is an error", async () => {
  const other = [
    synthesizer({}, { name: "x-postgres" }),
    symphony({ variations: [variation("x-postgres")] }),
  ];
  const rivals = [
    [composition({}, { name: "store-x-postgres" })],
    other,
    applied((await render(other)).items),
  ];
  for (const rival of rivals) {
    const { errors } = await render([...rival, synthesizer(), symphony({}, { name: "store-x" })]);
    assertMentions(errors, "Symphony shop/store-x", "shop/store-x-postgres", "did not generate");
  }
});

Deno.test("a Symphony that is being deleted is left alone, with a warning", async () => {
  const item = symphony({}, { deletionTimestamp: "2025-01-01T00:00:00Z" });
  const { items, warnings } = await render([item]);
  assert.deepEqual(items, [item]);
  assertMentions(warnings, "deletionTimestamp", "no Compositions");
});
