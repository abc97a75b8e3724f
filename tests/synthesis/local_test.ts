import assert from "node:assert/strict";
import { assertMentions } from "../support/run.ts";
import {
  applied,
  binding,
  boundTo,
  composition,
  configMap,
  isLocal,
  LOCAL_CONFIG,
  names,
  ref,
  render,
  renderLocally,
  symphony,
  synthesizer,
} from "./fixtures.ts";

const printing = (text) => ({ command: ["printf", "%s", text] });
const giving = (...items) => printing(JSON.stringify({ items }));
const runOf = (spec) => renderLocally([synthesizer(spec), composition()]);

/** A command that gives a ConfigMap `seen` with what `script` prints. */
const recording = (script) => ({
  command: [
    "sh",
    "-c",
    `printf '{"items":[{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"seen"},
      "data":{"text":"%s"}}]}' "$(${script} | base64 | tr -d '\\n')"`,
  ],
});
const recorded = async (items) =>
  atob((await renderLocally(items)).one("ConfigMap", "seen").data.text);

const secret = (fields) => ({ ...configMap("db"), kind: "Secret", data: undefined, ...fields });

Deno.test("the objects take the Pod's place, and their sources are marked", async () => {
  const idle = synthesizer({}, { name: "idle" });
  const sources = boundTo([configMap("a")], giving(configMap("out")));
  const { items, warnings } = await renderLocally([...sources, idle]);
  assert.deepEqual(names(items.filter(isLocal)), ["postgres", "orders"]);
  assert.deepEqual(names(applied(items)), ["out", "a", "idle"]);
  assert.deepEqual(warnings, []);
});

Deno.test("objects are emitted as written: no namespace is added, and no digit lost", async () => {
  const item = '{"apiVersion":"a/v1","kind":"A","metadata":{"name":"a"},' +
    '"spec":{"id":9007199254740993,"none":null,"path":"a\\/b"}}';
  const { metadata, spec } = (await runOf(printing(`\t{"items":[${item}]}\n`))).one("A");
  assert.equal(metadata.namespace, undefined);
  assert.deepEqual(spec, { id: 9007199254740993n, none: null, path: "a/b" });
});

Deno.test("stdin is Eno's, to the byte", async () => {
  const annotations = { [LOCAL_CONFIG]: "true", "precast.dev/x": "y", team: "<data>" };
  const stdin = await recorded([
    synthesizer({
      ...recording("cat"),
      refs: [ref("b"), ref("c", {}, { optional: true }), ref("a")],
    }),
    composition({ bindings: [binding("a"), binding("b")] }),
    configMap("a", { z: "1", y: "2" }, { annotations }),
    configMap("b", {}, { namespace: undefined }),
  ]);
  assert.equal(
    stdin,
    '{"apiVersion":"config.kubernetes.io/v1","kind":"ResourceList","items":[' +
      '{"apiVersion":"v1","data":{},"kind":"ConfigMap","metadata":{"annotations":' +
      '{"eno.azure.io/input-key":"b"},"name":"b","namespace":"shop"}},' +
      '{"apiVersion":"v1","data":{"y":"2","z":"1"},"kind":"ConfigMap","metadata":{"annotations":' +
      '{"eno.azure.io/input-key":"a","team":"\\u003cdata\\u003e"},"name":"a","namespace":"shop"}}' +
      '],"functionConfig":{"apiVersion":"v1","kind":"ConfigMap","optionalRefs":["c"]}}\n',
  );
});

Deno.test("with no inputs, items is null", async () => {
  assert.equal(JSON.parse(await recorded(boundTo([], recording("cat")))).items, null);
});

Deno.test("a Secret arrives as the API server would store it", async () => {
  const input = secret({ data: { a: btoa("old"), b: btoa("kept") }, stringData: { a: "new" } });
  const [{ data, stringData }] =
    JSON.parse(await recorded(boundTo([input], recording("cat")))).items;
  assert.deepEqual([data, stringData], [{ a: btoa("new"), b: btoa("kept") }, undefined]);

  const { errors } = await renderLocally(boundTo([secret({ stringData: { pin: 1234 } })]));
  assertMentions(errors, "stringData.pin", "Secret shop/db", "string");
});

Deno.test("variables are expanded as the kubelet does", async () => {
  const synthesisEnv = Object.entries({
    A: "$(COMPOSITION_NAMESPACE)/$(COMPOSITION_NAME)@$(IMAGE)",
    B: "$(A) $$(A) $(C) $A $(",
    C: "first",
  }).map(([name, value]) => ({ name, value })).concat({ name: "C", value: "$(C), last" });
  const text = await recorded([
    synthesizer(recording(`printf '%s\\n' "$B" "$C" "$SYNTHESIS_UUID"`)),
    composition({ synthesisEnv }),
  ]);
  const [b, c, uuid] = text.split("\n");
  assert.deepEqual([b, c], ["shop/orders@postgres-synth:1 $(A) $(C) $A $(", "first, last"]);
  assert.match(uuid, /^[-0-9a-f]{36}$/);
});

Deno.test("variables that double each other are refused", async () => {
  const synthesisEnv = Array.from({ length: 99 }, () => ({ name: "A", value: "$(A)$(A)" }));
  const { errors } = await renderLocally([synthesizer(), composition({ synthesisEnv })]);
  assertMentions(errors, "spec.synthesisEnv", "128 KiB");
});

Deno.test("an input that is out of sight fails the run, unless it is optional", async () => {
  const withRef = (optional) =>
    renderLocally([
      synthesizer({ ...giving(configMap("out")), refs: [ref("a", {}, { optional })] }),
      composition({ bindings: [binding("a")] }),
    ]);
  assertMentions((await withRef(false)).errors, "ConfigMap shop/a", "cannot read the cluster");
  const { warnings, items } = await withRef(true);
  assertMentions(warnings, "ConfigMap shop/a", "runs without it");
  assert.deepEqual(names(applied(items)), ["out"]);
});

Deno.test("results are passed on, and an error fails the run", async () => {
  const results = ["warning", "info", "error"].map((severity) => ({ severity, message: severity }));
  const mild = await runOf(printing(JSON.stringify({ results: results.slice(0, 2) })));
  assertMentions(mild.warnings, "shop/orders", 'Synthesizer "postgres": warning');
  assertMentions(mild.infos, 'Synthesizer "postgres": info');
  assertMentions(mild.infos, "no objects");
  const failed = await runOf(printing(JSON.stringify({ results, items: [configMap("out")] })));
  assertMentions(failed.errors, 'Synthesizer "postgres": error');
  assert.deepEqual(failed.items, []);
});

const patch = { apiVersion: "eno.azure.io/v1", kind: "Patch", metadata: { name: "p" } };

const BAD_OUTPUTS = {
  "nothing": [printing(""), "is empty"],
  "YAML": [printing("items: [hunter2]"), "one JSON object"],
  "a list": [printing('["hunter2"]'), "one JSON object"],
  "trailing text": [printing("{} hunter2"), "one JSON object"],
  "one manifest": [printing(JSON.stringify(configMap("hunter2"))), "not a ResourceList"],
  "a manifest with only a name": [printing('{"kind":"Namespace","metadata":{}}'), '"items"'],
  "a misspelt key": [printing('{"kind":"ResourceList","item":[]}'), '"items"'],
  "items of the wrong type": [printing('{"items":"hunter2"}'), "items", "a list"],
  "a nameless item": [giving({ ...patch, metadata: {} }), "items[0].metadata.name", "required"],
  "an item with no kind": [giving({ ...patch, kind: undefined }), "items[0].kind", "required"],
  "a Patch": [giving(patch), 'Patch "p"', "reconciler"],
  "an encrypted object": [giving({ ...configMap("a"), sops: { version: "3" } }), "SOPS"],
  "one object twice": [giving(configMap("a"), configMap("a")), "ConfigMap shop/a", "also"],
};

for (const [what, [spec, ...words]] of Object.entries(BAD_OUTPUTS)) {
  Deno.test(`a command that gives ${what} fails the run`, async () => {
    const { errors, text } = await runOf(spec);
    assertMentions(errors, "Composition shop/orders", ...words);
    assert.ok(!text.includes("hunter2"));
  });
}

Deno.test("a ResourceList may have no items", async () => {
  for (const text of ["{}", '{"kind":"ResourceList","items":null}', '{"items":[],"note":1}']) {
    assertMentions((await runOf(printing(text))).infos, "no objects");
  }
});

Deno.test("a Secret reaches no message", async () => {
  const input = secret({ stringData: { key: "hunter2\nsecond-line" } });
  const message = `bad: hunter2, second-line, ${btoa(input.stringData.key)}`;
  const results = printing(JSON.stringify({ results: [{ severity: "error", message }] }));
  assertMentions((await renderLocally(boundTo([input], results))).errors, /bad: \*+, \*+, \*+$/);

  const echo = { command: ["sh", "-c", "cat >&2; exit 3"] };
  const { errors } = await renderLocally(boundTo([input], echo));
  assertMentions(errors, /status 3; its stderr is not shown, as it was given a Secret$/);
});

Deno.test("output that has lost its sources stays, even if it is a Composition", async () => {
  const spec = giving(configMap("out"), composition({}, { name: "nested" }));
  for (const source of [composition(), symphony()]) {
    const { items } = await renderLocally([synthesizer(spec), source]);
    assert.deepEqual(names(applied(items)), ["out", "nested"]);
    assert.deepEqual((await renderLocally(items)).items, items);
    assert.deepEqual((await renderLocally(applied(items))).items, applied(items));
    assert.deepEqual((await renderLocally(applied(items), { view: "full" })).items, []);
  }
});

Deno.test("going back to run: pod takes away the objects and the marks", async () => {
  const sources = [synthesizer(giving(configMap("out"))), composition()];
  const { items } = await renderLocally(sources);
  assert.deepEqual((await render(items)).items, (await render(sources)).items);
});
