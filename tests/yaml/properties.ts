// What must hold of the YAML layer for any input. Tests and the fuzzer both check these.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { InputError } from "../../src/data/error.ts";
import { equal } from "../../src/data/value.ts";
import { editYaml } from "../../src/yaml/edit.ts";
import { asListItem, parseItems, sliceItems } from "../../src/yaml/items.ts";
import { quickRead, quickTree } from "../../src/yaml/quick.ts";
import { normalize, parseYaml } from "../../src/yaml/read.ts";
import { parseTree } from "../../src/yaml/tree.ts";
import { writeFlow, writeJson, writeYaml } from "../../src/yaml/write.ts";
import { change, document, mutated, value } from "./arbitraries.ts";

/** The result of `work`, or undefined if it fails cleanly. */
function attempt(work) {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
}

/** Whether `after` is all of `before`, with something put in at one place. */
function isOneInsertion(before, after) {
  let shared = 0;
  while (shared < before.length && before[shared] === after[shared]) shared++;
  return after.length > before.length && after.slice(shared).endsWith(before.slice(shared));
}

/** All that an edit uses of a tree. */
function placesIn({ kind, style, value, start, end, entries }) {
  const inner = entries.map((
    { start, afterIndicator, key, node },
  ) => [start, afterIndicator, key, placesIn(node)]);
  return { kind, style, value, start, end, inner };
}

const json = fc.oneof(value.map((v) => writeJson({ v }, "")), fc.json().map((v) => `{"v":${v}}`));
const anyText = fc.oneof(
  document,
  mutated(document),
  mutated(value.map(writeYaml)),
  json,
  mutated(json),
).map(normalize);
const list = fc.array(document, { minLength: 1, maxLength: 3 }).map((texts) =>
  `kind: List\nitems:\n${texts.map((text) => asListItem(text, "")).join("")}after: 1\n`
);

export const PROPERTIES = {
  "writing and then reading gives the same value": fc.property(value, (value) => {
    for (const write of [writeYaml, writeFlow, writeJson]) {
      assert.deepEqual(parseYaml(write(value)), value);
    }
  }),

  "an edit of the text equals the same edit of the value": fc.property(
    document,
    change,
    (text, change) => {
      const after = change(parseYaml(text));
      assert.ok(equal(parseYaml(editYaml(text, after).text), after));
    },
  ),

  "an edit that changes no value changes no text": fc.property(document, (text) => {
    assert.equal(editYaml(text, parseYaml(text)).text, text);
  }),

  "adding a field keeps all of the text, and removing it restores it": fc.property(
    document,
    value,
    (text, added) => {
      const before = parseYaml(text);
      fc.pre(!text.includes("*") && Object.keys(before.metadata ?? {}).length > 0);
      const edited = editYaml(text, { ...before, metadata: { ...before.metadata, added } }).text;
      assert.ok(isOneInsertion(text, edited), edited);
      assert.equal(editYaml(edited, before).text, text);
    },
  ),

  "the quick reader agrees with the full parser, or gives up": fc.property(anyText, (text) => {
    const quick = quickRead(text);
    if (quick === undefined) return;
    const { root, warnings, growth } = parseTree(text);
    assert.deepEqual(quick, { value: root.value, warnings, growth });
    assert.deepEqual(placesIn(quickTree(text).root), placesIn(root));
  }),

  "the quick reader sees nothing outside its span": fc.property(
    anyText,
    fc.nat(),
    fc.nat(),
    (text, a, b) => {
      const starts = [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)];
      const [start, end] = [a, b].map((n) => starts[n % starts.length]).sort((x, y) => x - y);
      assert.deepEqual(quickRead(text, start, end), quickRead(text.slice(start, end)));
    },
  ),

  "slicing a list agrees with parsing it whole, or gives up": fc.property(
    fc.oneof(list, mutated(list)),
    (source) => {
      const text = normalize(source);
      const sliced = sliceItems(text);
      if (sliced) assert.deepEqual(sliced.value, parseItems(text).value);
    },
  ),

  "damaged text is read, and then edited, or else refused cleanly": fc.property(
    anyText,
    change,
    (text, change) => {
      attempt(() => parseYaml(text));
      attempt(() => editYaml(text, change(parseTree(text).root.value)));
    },
  ),
};
