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
    ["a parameter in double quotes", 'a: "{{x}} > 1"', '{"a":"{{x}} \\u003e 1"}'],
    ["an expression in double quotes", 'a: "{{=x + 1}}"', '{"a":"{{=x + 1}}"}'],
    ["braces that are no parameter", "a: '{{.State}}'", '{"a":"{{.State}}"}'],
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

Deno.test("a patch that JSON could give another meaning keeps its text, but for the names", async () => {
  const fragile = ["<", ">", "&", '\\"', "\\\\", "\n "].map((char) => `a: "{{=a ${char} b}}"`);
  for (
    const rest of [
      "a: '{{p}}'",
      "a: {{p}}",
      "a: 1{{p}}",
      "a: [{{p}}, {{ q }}]",
      "a: |-\n  {{p}}\n",
      'a: |-\n  say "{{p}}"',
      "a: '\"{{p}}\"'",
      "a: '{{=x + 1}}'",
      "{{key}}: 1",
      "{{more}}\nb: 1",
      "# {{p}}",
      'a: "{{p}}"\nb: x{{p}}',
      ...fragile,
    ]
  ) {
    const patch = (name) => `c:  {configMap: {name: ${name}}} # c\n${rest}`;
    const { of, warnings } = await withPatch(patch("c"));
    assert.equal(of("t").spec.podSpecPatch, patch(of("c").metadata.name));
    assert.deepEqual(warnings, []);
  }
});

Deno.test("the name covers the text of such a patch", async () => {
  const names = new Set();
  for (const patch of ["a: '{{p}}'", 'a: "{{p}}"', "a: |-\n  {{p}}", "a: {{p}}"]) {
    names.add((await withPatch(patch)).of("t").metadata.name);
  }
  assert.equal(names.size, 4);
});

Deno.test("in kept text, a name with a parameter stays, and a patch inside stays text", async () => {
  const patch = (name) =>
    `---\nconfigMap:\n  name: c-{{p}}\npodSpecPatch: |\n  configMapRef: {"name": "${name}"}\n`;
  const { of, warnings } = await withPatch(patch("c"));
  assert.equal(of("t").spec.podSpecPatch, patch(of("c").metadata.name));
  assert.deepEqual(warnings, []);
});

Deno.test("a patch that cannot be read before Argo fills it in is kept, with a warning", async () => {
  const patch = "configMap: {name: elsewhere}\na: [{{rest}}";
  const { of, outputsOf, warnings } = await withPatch(patch);
  assert.equal(of("t").spec.podSpecPatch, patch);
  assert.deepEqual(outputsOf("c"), []);
  assertMentions(warnings, "ci/t", "spec.podSpecPatch", "patch-kept-as-text");
});

Deno.test("it is an error if such a patch names a ConfigMap that is to be frozen", async () => {
  const { errors } = await withPatch("configMap: {name: c}\na: [{{rest}}");
  assertMentions(errors, "spec.podSpecPatch", "ConfigMap ci/c", "[snapshot/patch-kept-as-text]");
});

Deno.test("a name in kept text that an alias shares is an error", async () => {
  const { errors } = await withPatch("configMap: {name: &n c}\nname: *n\na: {{p}}");
  assertMentions(errors, "ci/t", "spec.podSpecPatch", "without anchors");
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
