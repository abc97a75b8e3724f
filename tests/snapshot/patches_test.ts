import assert from "node:assert/strict";
import { assertMentions } from "../support/run.ts";
import { configMap, render, template } from "./fixtures.ts";

const withPatch = (podSpecPatch) => render([template("t", { podSpecPatch }), configMap("c")]);

for (
  const [about, patch, written] of [
    ["only comments", "# nothing", "null"],
    ["a bare word", "word", '"word"'],
    ["keys that resolve", "on: 1\n0x10: 2", '{"16":2,"true":1}'],
    ["keys that collide as text", '1: a\n"1": b', '{"1":"b"}'],
    ["merges", "a: 1\n<<: [{a: 2, b: 2}, {b: 3}]", '{"a":2,"b":2}'],
    ["an alias and a tag", "a: &x !!str 1\nb: *x", '{"a":"1","b":"1"}'],
    ["two documents", "a: 1\n---\nb: 2", '{"a":1}'],
    ["JSON that YAML refuses", '{"a":"\\/\\ud83d\\ude00"}', '{"a":"/😀"}'],
    ["a quoted parameter", "a: '{{x}} > 1'", '{"a":"{{x}} \\u003e 1"}'],
    ["a harmless expression", "a: '{{=x + 1}}'", '{"a":"{{=x + 1}}"}'],
    ["a patch inside", "podSpecPatch: 'a: 1'", '{"podSpecPatch":{"a":1}}'],
  ]
) {
  Deno.test(`a patch with ${about} becomes JSON`, async () => {
    const { of, warnings } = await withPatch(patch);
    assert.equal(of("t").spec.podSpecPatch, written);
    assert.deepEqual(warnings, []);
  });
}

Deno.test("references in a patch, and in a patch inside it, are frozen", async () => {
  const { of } = await withPatch("configMap: {name: c}\npodSpecPatch: 'configMapRef: {name: c}'");
  const { name } = of("c").metadata;
  assert.deepEqual(JSON.parse(of("t").spec.podSpecPatch), {
    configMap: { name },
    podSpecPatch: { configMapRef: { name } },
  });
});

Deno.test("a patch that is not a string stays as it is", async () => {
  assert.deepEqual((await withPatch({ a: 1 })).of("t").spec.podSpecPatch, { a: 1 });
});

Deno.test("a patch that Argo must fill in first is kept as text, with a warning", async () => {
  const fragile = ["<", ">", "&", '"', "\\", "\n "].map((char) => `'{{=a ${char} b}}'`);
  for (const value of ["{{x}}", ...fragile]) {
    const patch = `configMap: {name: c}\na: ${value}`;
    const { of, outputsOf, warnings } = await withPatch(patch);
    assert.equal(of("t").spec.podSpecPatch, patch);
    assert.deepEqual(outputsOf("c"), []);
    assertMentions(warnings, "ci/t", "spec.podSpecPatch", "kept as text");
  }
});

Deno.test("any other patch that does not parse is an error", async () => {
  for (const patch of ["a: [", "a: .inf", "~: 1", "a: *nowhere"]) {
    assertMentions((await withPatch(patch)).errors, "ci/t", "spec.podSpecPatch", "not valid YAML");
  }
});

Deno.test("patches inside patches cannot grow or nest without limit", async () => {
  const bulky = `a: &a ${"x".repeat(30_000)}\nb: [${Array(100).fill("*a")}]`;
  const many = `a: &p {podSpecPatch: ${JSON.stringify(bulky)}}\nb: [${Array(100).fill("*p")}]`;
  assertMentions((await withPatch(many)).errors, "podSpecPatches expand past the limit");

  const wrap = (inner) =>
    `${"[".repeat(90)}{podSpecPatch: ${JSON.stringify(inner)}}${"]".repeat(90)}`;
  assertMentions((await withPatch(wrap(wrap(wrap("a: 1"))))).errors, "nested more than 200 deep");
});
