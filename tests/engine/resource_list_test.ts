import assert from "node:assert/strict";
import { answer, assertMentions, resourceList } from "../support/run.ts";
import { batch, demo, names, runDemo } from "./demo.ts";

const HEAD = "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\n";
const ask = (text) => answer(text, { functions: [demo], command: "demo" });

const UNTOUCHED = `\
- # Why this is here.
  kind: Limits
  apiVersion: "example.com/v1"
  metadata: {name: 'a'}

  spec: &spec {mode: 0440, on: yes, ratio: 1.0, big: 9007199254740993}
  again: *spec
  text: |+
    - not an item

# Between the items.
- {"apiVersion": "v1", "kind": "Service", "metadata": {"name": "b"}}
`;

Deno.test("items that are not touched come back byte for byte, at any indent", async () => {
  for (const items of [UNTOUCHED, UNTOUCHED.replace(/^(?!$)/gm, "    ")]) {
    assert.equal((await ask(`${HEAD}items:\n${items}`)).text, `${HEAD}items:\n${items}`);
  }
});

Deno.test("the settings come back as they were written, and earlier results do not", async () => {
  const list =
    `${HEAD}items:\n${UNTOUCHED}functionConfig: # mine\n  {apiVersion: 'v1', kind: ConfigMap}\n`;
  assert.equal((await ask(list)).text, list);
  assert.doesNotMatch((await ask(`${list}results: [{message: old}]\n`)).text, /results/);
});

Deno.test("new items take the indent of the list", async () => {
  const { items } = await ask(
    `${HEAD}items:\n  - {apiVersion: example.com/v1, kind: Batch, metadata: {name: b}, spec: {count: 1}}\n`,
  );
  assert.deepEqual(names(items), ["b", "b-0"]);
});

Deno.test("JSON is answered with JSON, in which numbers keep their text", async () => {
  const other =
    '{"apiVersion":"v1","kind":"A","metadata":{"name":"a\\/\\ud83d\\ude00"},"n":[1.0,9007199254740993]}';
  const list =
    `{"apiVersion":"config.kubernetes.io/v1alpha1","kind":"ResourceList","items":[${other},${
      JSON.stringify(batch(1))
    }]}`;
  const { text } = await ask(list);
  assert.equal(JSON.parse(text).apiVersion, "config.kubernetes.io/v1alpha1");
  assert.deepEqual(names(JSON.parse(text).items), ["a/😀", "b", "b-0"]);
  assert.ok(text.includes('{"name":"a/😀"},"n":[1.0,9007199254740993]}'));
});

Deno.test("an alias into another item keeps its value when that item is edited", async () => {
  const { items } = await ask(`${HEAD}items:
- {apiVersion: example.com/v1, kind: Batch, metadata: &m {name: b}, spec: {count: 0}}
- {apiVersion: v1, kind: Service, metadata: *m}
`);
  assert.ok(items[0].metadata.annotations);
  assert.deepEqual(items[1].metadata, { name: "b" });
});

Deno.test("a dash inside quotes does not start an item", async () => {
  const { items } = await ask(
    `${HEAD}items:\n- apiVersion: v1\n  kind: A\n  text: "a\n- kind: B"\n`,
  );
  assert.deepEqual(items, [{ apiVersion: "v1", kind: "A", text: "a - kind: B" }]);
});

Deno.test("an alias of the annotations does not carry the host's into the file", async () => {
  const { items } = await ask(`${HEAD}items:
- apiVersion: example.com/v1
  kind: Batch
  metadata:
    name: b
    annotations: &notes
      owner: me
      internal.config.kubernetes.io/package-path: /home/me
  spec: {count: 0, annotations: *notes}
`);
  assert.deepEqual(items[0].spec.annotations, { owner: "me" });
  assert.equal(
    items[0].metadata.annotations["internal.config.kubernetes.io/package-path"],
    "/home/me",
  );
});

Deno.test("an empty list is answered with an empty list", async () => {
  for (const items of ["", "items:\n", "items: []\n"]) {
    assert.equal((await ask(HEAD + items)).text, `${HEAD}items: []\n`);
  }
});

const REFUSALS = {
  "": "the input is empty",
  "apiVersion: v1\nkind: Pod\n": "precast render",
  [`${HEAD}---\n${HEAD}`]: "several documents",
  "apiVersion: v1\nkind: ResourceList\n": "config.kubernetes.io/v1",
  [`${HEAD}items: {a: 1}\n`]: "must be a list",
  [`${HEAD}items:\n- 1\n`]: "expected a Kubernetes object",
  [`${HEAD}items:\n- kind: A\n`]: "apiVersion: is required",
  [`${HEAD}items:\n- {apiVersion: v1, kind: A, metadata: {name: 1}}\n`]:
    "metadata.name: must be a string",
  [`${HEAD}items:\n- apiVersion: v1\n   kind: [\n`]: "line 5, column",
};

Deno.test("what is no ResourceList gets results, and no items", async () => {
  for (const [input, words] of Object.entries(REFUSALS)) {
    const { errors, text } = await ask(input);
    assertMentions(errors, words);
    assert.match(text, /^items: \[\]\nresults:\n- message: /m);
  }
});

Deno.test("a result names the file, the object and the field", async () => {
  const { text, errors } = await runDemo([batch("x")], { view: "full" });
  assert.deepEqual(errors, [
    "error: file-0.yaml: Batch shop/b: spec.count: must be a number, not a string",
  ]);
  assert.match(
    text,
    /resourceRef:\n.*example.com\/v1\n.*Batch\n.*b\n.*shop\n {2}field:\n {4}path: spec.count\n {2}file:\n {4}path: file-0.yaml/,
  );
});

Deno.test("a near miss of a known kind is an error, and another project's kind is not", async () => {
  const errorsFor = async (type) => (await runDemo([{ ...batch(0), ...type }])).errors;
  for (const kind of ["batch", "Bach", "Batch.", "Ｂａｔｃｈ"]) {
    assertMentions(await errorsFor({ kind }), 'did you mean "Batch"?');
  }
  for (const apiVersion of ["example.com/v2", "exampel.com/v1", "Example.com/v1", "v1"]) {
    assertMentions(await errorsFor({ apiVersion }), 'did you mean "example.com/v1"?');
  }
  assert.deepEqual(await errorsFor({ apiVersion: "other.io/v1" }), []);
});

Deno.test("an object too large to apply gets a warning", async () => {
  const warningsFor = async (kind, kibibytes, annotations?) => {
    const object = {
      apiVersion: "v1",
      kind,
      metadata: { name: "a", annotations },
      data: { k: "x".repeat(kibibytes * 1024) },
    };
    return (await ask(resourceList([object]))).warnings;
  };
  assert.deepEqual(await warningsFor("ConfigMap", 250), []);
  assertMentions(await warningsFor("ConfigMap", 300), "client-side apply accepts 256 KiB");
  assert.deepEqual(
    await warningsFor("ConfigMap", 300, {
      "argocd.argoproj.io/sync-options": "ServerSideApply=true",
    }),
    [],
  );
  assertMentions(await warningsFor("ConfigMap", 1100), "API server accepts 1024 KiB");
  assertMentions(await warningsFor("Thing", 1600), "API server accepts 1536 KiB");
});
