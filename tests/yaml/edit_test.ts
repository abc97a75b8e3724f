import assert from "node:assert/strict";
import { setIn, unsetIn } from "../../src/data/path.ts";
import { editYaml } from "../../src/yaml/edit.ts";
import { parseYaml } from "../../src/yaml/read.ts";

const set = (path, value) => (before) => setIn(before, path, value);
const unset = (path) => (before) => unsetIn(before, path);

const CASES = {
  "the rest keeps its comments, quotes and spellings": [
    "# head\nmode: 0440 # octal\non: yes\nratio: 1.0\nbig: 9007199254740993\nname: 'a' # why\nlist: [ b,  \"c\" ]\n",
    set(["name"], "it's"),
    "# head\nmode: 0440 # octal\non: yes\nratio: 1.0\nbig: 9007199254740993\nname: 'it''s' # why\nlist: [ b,  \"c\" ]\n",
  ],
  "an item is added after the last one's own comments": [
    "list:\n  - a: 1\n    # about a\n# about next\nnext: 1\n",
    set(["list"], [{ a: 1 }, { b: "two\nlines" }]),
    'list:\n  - a: 1\n    # about a\n  - b: "two\\nlines"\n# about next\nnext: 1\n',
  ],
  "an item keeps its comment when one is put before it": [
    "- name: b # mine\n",
    () => [{ name: "a" }, { name: "b" }],
    "- name: a\n- name: b # mine\n",
  ],
  "a flow collection stays one": [
    "m: {a: 1} # c\n",
    set(["m", "b"], "x, y"),
    'm: {a: 1, b: "x, y"} # c\n',
  ],
  "an empty map with a comment is filled in on its line": [
    "m: {} # c\nn: 1\n",
    set(["m", "a"], "b"),
    "m: {a: b} # c\nn: 1\n",
  ],
  "the comment of a map in brackets outlives it": [
    "l: 1\nm: {a: b} # c\nn: 1\n",
    unset(["m", "a"]),
    "l: 1\n# c\nn: 1\n",
  ],
  "double quotes are kept if they were a choice": [
    'chosen: "a"\nneeded: "1a"\nm: {needed: "a:1"}\n',
    () => ({ chosen: "b", needed: "b", m: { needed: "b" } }),
    'chosen: "b"\nneeded: b\nm: {needed: b}\n',
  ],
  "JSON stays JSON": [
    '{"m": {"a": 1.0}}\n',
    set(["m", "b"], ["x"]),
    '{"m": {"a": 1.0, "b": ["x"]}}\n',
  ],
  "an empty value is filled in below its comment": [
    "m: # none yet\nn0: 1\n",
    set(["m", "a"], 1),
    "m: # none yet\n  a: 1\nn0: 1\n",
  ],
  "a key on the line of a dash is removed": [
    "l:\n- a: 1\n  b: 2\n",
    set(["l", 0], { b: 2 }),
    "l:\n- b: 2\n",
  ],
  "a closing bracket under its key is kept": [
    "l: [\n  a,\n]\nm: 1\n",
    set(["l"], ["a", "b"]),
    "l: [\n  a, b,\n]\nm: 1\n",
  ],
  "an alias that is not involved stays": [
    "a: &x [1]\nb: *x\nc: 1\n",
    set(["c"], 2),
    "a: &x [1]\nb: *x\nc: 2\n",
  ],
  "editing an anchor leaves its other users as they were": [
    "a: &x {k: 1}\nb: *x\nc:\n  <<: *x\n  j: 2\n",
    set(["a", "k"], 9),
    "a: &x {k: 9}\nb:\n  k: 1\nc:\n  <<:\n    k: 1\n  j: 2\n",
  ],
  "editing through an alias leaves the anchor as it was": [
    "a: &x {k: 1}\nb: *x\nc: *x\n",
    set(["b", "j"], 2),
    "a: &x {k: 1}\nb:\n  k: 1\n  j: 2\nc: *x\n",
  ],
  "a merged key is overridden, and the merge stays": [
    "a: &x {k: 1, j: 1}\nb:\n  <<: *x\n",
    set(["b", "k"], 2),
    "a: &x {k: 1, j: 1}\nb:\n  <<: *x\n  k: 2\n",
  ],
  "a merged key is removed": [
    "a: &x {k: 1, j: 1}\nb:\n  <<: *x\n",
    unset(["b", "k"]),
    "a: &x {k: 1, j: 1}\nb:\n  <<:\n    j: 1\n",
  ],
  "text cannot break out of its place": [
    "a: x\n",
    set(["b\nkind"], "x\n---\nkind: Secret"),
    'a: x\n"b\\nkind": "x\\n---\\nkind: Secret"\n',
  ],
};

for (const [name, [before, change, after]] of Object.entries(CASES)) {
  Deno.test(name, () => assert.equal(editYaml(before, change(parseYaml(before))).text, after));
}

Deno.test("an edit says whether it has moved an entry that stayed", () => {
  assert.equal(editYaml("- a\n", ["a", "b"]).hasShifted, false);
  assert.equal(editYaml("- a\n", ["b", "a"]).hasShifted, true);
  assert.equal(editYaml("- b\n- a\n", ["a"]).hasShifted, true);
  assert.equal(editYaml("a: 1\n", { b: 1, a: 1 }).hasShifted, true);
});

Deno.test("one value that is added in several places fits each of them", () => {
  const shared = { b: 1 };
  assert.equal(
    editYaml("m:\n  a: 1\nl:\n  - 1\n", {
      m: { a: 1, x: shared, z: shared },
      l: [1, shared],
      z: shared,
    })
      .text,
    "m:\n  a: 1\n  x:\n    b: 1\n  z:\n    b: 1\nl:\n  - 1\n  - b: 1\nz:\n  b: 1\n",
  );
  assert.equal(
    editYaml("m:\n  a: 1\n", { m: { a: 1, z: shared } }).text,
    "m:\n  a: 1\n  z:\n    b: 1\n",
  );
});

Deno.test("a text in which only words change keeps its layout", () => {
  for (
    const style of [
      (word) => `a: |- # note\n  b:\n    c: ${word}\n`,
      (word) => `a: >\n  {"b":\n  "${word}"}\n`,
      (word) => `a: "b:\\n${word}\n  c"\n`,
      (word) => `a: 'it''s\n  ${word}'\n`,
    ]
  ) assert.equal(editYaml(style("n"), parseYaml(style("new-1"))).text, style("new-1"));
});
