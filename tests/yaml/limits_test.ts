// Short texts with very many values, each of which would take far more memory than its text.
import assert from "node:assert/strict";
import { LIMITS } from "../../src/data/limits.ts";
import { readManifests } from "../../src/sources/manifests.ts";
import { readResourceList } from "../../src/hosts/resource-list/wire-format.ts";
import { isJson, readDocument } from "../../src/yaml/read.ts";

const HEAD = "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems:\n";
const TOO_MANY = /too many list items and fields; the limit is 2000000/;
const faults = (text) =>
  readManifests(text, "a.yaml", LIMITS.inputBytes).results.map(({ message }) => message).join("\n");

Deno.test("a document with too many values is refused", () => {
  const many = (piece) => piece.repeat(LIMITS.documentValues + 1);
  assert.throws(() => readResourceList(`{"items": [${many("{},")}{}]}`), TOO_MANY);
  assert.throws(() => readResourceList(`${HEAD}- a: [${many("1,")}]\n`), TOO_MANY);
  assert.match(faults(`a:\n${many("-\n")}`), TOO_MANY);
  // These have few commas for their values.
  assert.throws(() => readDocument(`a: &a [${"[[[[[]]]]],".repeat(200_001)}]\n`), TOO_MANY);
  assert.throws(() => readDocument(`a: &a [${"b: 1,".repeat(500_001)}]\n`), TOO_MANY);
});

Deno.test("commas inside a string are no values", () => {
  const text = `{"a": "${",".repeat(LIMITS.documentValues + 1)}"}\n`;
  assert.ok(isJson(text));
  assert.equal(readDocument(`b: &b 1\nc: ${text}`).value.c.a.length, LIMITS.documentValues + 1);
});

Deno.test("a list with too many items is refused", () => {
  const count = LIMITS.items + 1;
  assert.throws(() => readResourceList(HEAD + "- 1\n".repeat(count)), /over 500000 items/);
  assert.match(faults(`{"kind": "List", "items": [${"1,".repeat(count)}1]}`), /over 500000 items/);
});

Deno.test("small values count toward the limit on all input, in both readers", () => {
  for (const anchor of ["", "&a "]) {
    const text = `kind: A\na: ${anchor}[${"{},".repeat(998)}]\n`;
    assert.equal(readManifests(text, "a.yaml", LIMITS.inputBytes).size, 1000 * LIMITS.valueBytes);
  }
});
