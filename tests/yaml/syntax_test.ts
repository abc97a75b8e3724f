// Brackets, comments and escapes as people type them. The table has what sigs.k8s.io/yaml 1.6.0 gave.
import assert from "node:assert/strict";
import { InputError } from "../../src/data/error.ts";
import { marshal } from "../../src/go/json.ts";
import { editYaml } from "../../src/yaml/edit.ts";
import { quickRead } from "../../src/yaml/quick.ts";
import { parseYaml } from "../../src/yaml/read.ts";
import { parseTree } from "../../src/yaml/tree.ts";
import rows from "../conformance/yaml-syntax.json" with { type: "json" };

/** Go reads these, and precast asks for another spelling. */
const REFUSED = {
  "v: >\n  a\u2028  b\n": /invisible line break.*remove it/,
  "v: a # b\u2028w: c\n": /line 1, column 9: an invisible line break.*remove it/,
  "v: [a,\u2028b]\n": /invisible line break.*remove it/,
  "v: |\n    \n  # a\n": /indent/,
  "v:\n  !!str &a yes: b\n": /an anchor and a tag; remove one/,
  "|\na\n": /put it in quotes/,
  // Go drops all but the start of these.
  "[a] b\n": /put "---" between documents/,
  "  a: 1\nb: 2\n": /mend the indent/,
};

/** Go refuses these, but YAML 1.2 gives them the meaning that their author had in mind. */
const ACCEPTED = {
  "v: {a\n  : b}\n": { a: "b" },
  "v: {a:[b]}\n": { a: ["b"] },
  "v: {a:{b: c}}\n": { a: { b: "c" } },
  "v: [a, :]\n": ["a", ":"],
  "v: [a?b]\n": ["a?b"],
  "v: [http://a/?b=1]\n": ["http://a/?b=1"],
  "v: [--listen, :8080]\n": ["--listen", ":8080"],
  "v: [::1]\n": ["::1"],
  "v: &a#b c\n": "c",
};

const readable = rows.filter(({ yaml, error }) => !error && !(yaml in REFUSED));

Deno.test("what Go reads, both readers read alike", () => {
  for (const { yaml, json } of readable) {
    const { value } = parseTree(yaml).root;
    assert.equal(marshal(value), json, yaml);
    assert.deepEqual(quickRead(yaml)?.value ?? value, value, yaml);
  }
});

Deno.test("what is out of reach is refused, with the cure", () => {
  for (const [yaml, cure] of Object.entries(REFUSED)) assert.throws(() => parseYaml(yaml), cure);
});

Deno.test("what Go refuses is refused, unless it has one sensible reading", () => {
  for (const { yaml } of rows.filter(({ error }) => error)) {
    if (yaml in ACCEPTED) assert.deepEqual(parseYaml(yaml).v, ACCEPTED[yaml]);
    else assert.throws(() => parseYaml(yaml), InputError, yaml);
  }
  assert.throws(() => parseYaml("v: [echo, ${A}]"), /quote a value that has brackets/);
  assert.throws(() => parseYaml('v: "\\d+"'), /double the backslash/);
  assert.throws(() => parseYaml("v: [a # b\n  c]"), /line 2, column 3: a comma is missing/);
});

Deno.test("an edit beside such text keeps it", () => {
  for (const { yaml } of readable.filter(({ yaml }) => /^v:.*\n$/s.test(yaml))) {
    const value = parseYaml(yaml);
    const edited = editYaml(yaml, { before: 1, ...value, after: 2 }).text;
    assert.equal(edited.replace("after: 2\n", ""), `before: 1\n${yaml}`);
    assert.deepEqual(parseYaml(edited), { before: 1, ...value, after: 2 });
  }
});

Deno.test("an edit inside such text is one that Go reads as meant", () => {
  const edits = [
    ["v: [apply, -f, -]\n", "v: [apply, -f, -, a]\n"],
    ["v: [sync, remote:]\n", "v: [sync, remote:, a]\n"],
    ["v: [a]\n", 'v: [a, "-", "remote:", "?b", "c?d", ":e"]\n'],
    ["v: [?a]\n", "v: [?a, b]\n"],
    ["v: {a:}\n", "v: {a:, b: 1}\n"],
    ["v: {a: }\n", "v: {a: , b: 1}\n"],
    ["v: {a: , b: 1}\n", "v: {a: }\n"],
    ["v: [a: ]\n", "v: [a: , b]\n"],
    ['v: "a"# b\n', "v: 1 # b\n"],
    ["v: []# a\n", "v: # a\n- b\n"],
    ['v: ["a"# b\n  ]\n', 'v: ["a", c # b\n  ]\n'],
    ['v: [\n\t"a"\n\t]\n', 'v: [\n\t"a", b\n ]\n'],
    ["- {}\t# a\n", "- {b: 1}\t# a\n"],
  ];
  for (const [before, after] of edits) assert.equal(editYaml(before, parseYaml(after)).text, after);
});
