import assert from "node:assert/strict";
import { answer, assertMentions, precastConfig, resourceList } from "../support/run.ts";
import { batch, demo } from "./demo.ts";

const configMap = (data) => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name: "function-input" },
  data,
});
const withConfig = (config, command?) =>
  answer(resourceList([batch(1)], config), { functions: [demo], command });
const settingsFrom = async (config, command = "demo") =>
  (await withConfig(config, command)).one("Pod").spec;

Deno.test("no config, and an empty one, mean the defaults", async () => {
  for (
    const config of [
      undefined,
      null,
      {},
      configMap(),
      configMap({}),
      precastConfig(),
      precastConfig({ demo: null }),
    ]
  ) {
    assert.deepEqual(await settingsFrom(config), { image: "app", loud: false });
  }
});

Deno.test("a ConfigMap's text is read as the setting's type", async () => {
  const data = {
    "demo.image": "123",
    "demo.loud": "true",
    "demo.words": "a, b",
    "demo.labels.app.kubernetes.io/name": "yes",
  };
  assert.deepEqual(await settingsFrom(configMap(data)), {
    image: "123",
    loud: true,
    labels: { "app.kubernetes.io/name": "yes" },
    words: ["a", "b"],
  });
  assert.deepEqual((await settingsFrom(configMap({ demo: "{words: [c]}" }))).words, ["c"]);
});

Deno.test("under a function's own command, its section may be left out of a key", async () => {
  assert.equal((await settingsFrom(configMap({ image: "mine" }), "demo")).image, "mine");
  assertMentions((await withConfig(configMap({ image: "mine" }))).errors, "image: unknown field");
});

Deno.test("__proto__ and constructor are keys like any other", async () => {
  const data = { "demo.labels.__proto__": "a", "demo.labels.constructor": "b" };
  assert.deepEqual(Object.entries((await settingsFrom(configMap(data))).labels).sort(), [[
    "__proto__",
    "a",
  ], ["constructor", "b"]]);
  assertMentions(
    (await withConfig(configMap({ "__proto__.x": "1" }))).errors,
    "__proto__: unknown field",
  );
});

Deno.test("all faults of the settings are reported, each with its cure", async () => {
  const { errors, items } = await withConfig(
    precastConfig({ functions: ["demi"], demo: { imag: "x", image: 1.2 } }),
  );
  assertMentions(errors, "Precast test", "spec.demo.imag", 'did you mean "image"?');
  assertMentions(errors, "spec.demo.image", "must be a string, not a number; put it in quotes");
  assertMentions(errors, "spec.functions[0]", '"demo"', '"demi"');
  assert.deepEqual(items, []);
});

Deno.test("settings in the wrong place do not pass for none", async () => {
  assertMentions(
    (await withConfig({ ...precastConfig(), demo: {} })).errors,
    "demo: unknown field",
  );
  assertMentions((await withConfig(precastConfig([]))).errors, "spec: must be a map");
  assertMentions(
    (await withConfig({ ...precastConfig(), kind: "PreCast" })).errors,
    "must be a Precast",
  );
  assertMentions(
    (await withConfig(configMap({ "demo.loud": "[" }))).errors,
    "demo.loud",
    "cannot read",
  );
});

Deno.test("an unknown key is an error even with an empty value", async () => {
  assertMentions((await withConfig(configMap({ "demo.lowd": "" }))).errors, "unknown field");
});

Deno.test("a section's default namespace wins over the common one", async () => {
  const seen = [];
  const functions = [{ ...demo, run: (context) => void seen.push(context.defaultNamespace) }];
  for (
    const spec of [{}, { defaultNamespace: "a" }, {
      defaultNamespace: "a",
      demo: { defaultNamespace: "b" },
    }]
  ) {
    await answer(resourceList([], precastConfig(spec)), { functions, command: "demo" });
  }
  assert.deepEqual(seen, [undefined, "a", "b"]);
});
