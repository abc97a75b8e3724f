import assert from "node:assert/strict";
import { assertMentions, run } from "../support/run.ts";
import { batch, demo, names, runDemo } from "./demo.ts";

const PATH = "internal.config.kubernetes.io/path";
const service = { apiVersion: "v1", kind: "Service", metadata: { name: "s" } };
const rendered = async (count) => (await runDemo([batch(count)])).items;

Deno.test("output follows its source, and both say whose work it is", async () => {
  const { items } = await runDemo([batch(1), service]);
  assert.deepEqual(names(items), ["b", "b-0", "s"]);
  assert.deepEqual(items.map(({ metadata }) => metadata.annotations), [
    { "config.kubernetes.io/local-config": "true", "precast.dev/consumed-by": "demo" },
    { "precast.dev/generated-by": "demo", "precast.dev/source": "Batch.example.com/b" },
    undefined,
  ]);
});

Deno.test("a render after an edit equals a fresh one", async () => {
  const [source, ...pods] = await rendered(3);
  const again = await runDemo([{ ...source, spec: { count: 1 } }, ...pods]);
  assert.deepEqual(again.items, await rendered(1));
});

for (const [view, left] of Object.entries({ full: [], list: ["b-0"], selection: ["b-0"] })) {
  Deno.test(`with its source gone from a ${view} view, output ${left.length ? "stays" : "goes"}`, async () => {
    const [, pod] = await rendered(1);
    assert.deepEqual(names((await runDemo([pod], { view })).items), left);
  });
}

Deno.test("kustomize's view is not full, though it can have paths", async () => {
  const [, pod] = await rendered(1);
  pod.metadata.annotations["kustomize.config.k8s.io/id"] = "kind: Pod";
  assert.deepEqual(names((await runDemo([pod], { view: "full" })).items), ["b-0"]);
});

Deno.test("a namesake from another API group is not taken for the source", async () => {
  const [, pod] = await rendered(1);
  const lookalike = { ...batch(1), apiVersion: "tekton.dev/v1" };
  const { items } = await runDemo([lookalike, pod], { functions: [{ ...demo, run() {} }] });
  assert.deepEqual(names(items), ["b", "b-0"]);
});

Deno.test("a source is still known after it has been renamed by kustomize, or moved with its output", async () => {
  const moved = (await rendered(2)).map((item) => ({
    ...item,
    metadata: { ...item.metadata, namespace: "eu" },
  }));
  moved[0].metadata.name = "eu-b";
  moved[0].metadata.annotations["internal.config.kubernetes.io/previousNames"] = "b";
  assert.deepEqual(names((await runDemo(moved)).items), ["eu-b", "eu-b-0", "eu-b-1"]);
});

Deno.test("the work of a function that does not run is left alone", async () => {
  const items = await rendered(1);
  const after = await run(undefined, items.slice(1), {
    functions: [demo],
    spec: { functions: [] },
    view: "full",
  });
  assert.deepEqual(names(after.items), ["b-0"]);
});

Deno.test("a hand-written object is never replaced", async () => {
  const mine = { apiVersion: "v1", kind: "Pod", metadata: { name: "b-0" } };
  const { errors, items } = await runDemo([batch(1), mine], { spec: { defaultNamespace: "shop" } });
  assertMentions(errors, "Batch shop/b", "Pod shop/b-0", "hand-written");
  assert.deepEqual(items, []);
});

Deno.test("two sources cannot generate one object", async () => {
  assertMentions((await runDemo([batch(1), batch(1)])).errors, "also generated from Batch shop/b");
});

Deno.test("a local-config mark that the user wrote is theirs", async () => {
  const annotations = { "config.kubernetes.io/local-config": "false" };
  assert.deepEqual(
    (await runDemo([batch(0, { annotations })])).items[0].metadata.annotations,
    annotations,
  );
});

Deno.test("no name, annotation or path can put a generated file outside the package", async () => {
  const source = batch(1, { name: "../../etc/x", annotations: { [PATH]: "../../up/b.yaml" } });
  source.spec.annotations = {
    [PATH]: "/etc/x.yaml",
    "internal.config.kubernetes.io/package-path": "/",
  };
  const { annotations } = (await runDemo([source])).one("Pod").metadata;
  assert.equal(annotations[PATH], "up/b.demo.precast.yaml");
  assert.equal(annotations["internal.config.kubernetes.io/package-path"], undefined);
});

Deno.test("output goes after what the user has put in its file", async () => {
  const annotations = {
    [PATH]: "file-0.demo.precast.yaml",
    "internal.config.kubernetes.io/index": "4",
  };
  const { one } = await runDemo([batch(1), { ...service, metadata: { name: "s", annotations } }], {
    view: "full",
  });
  assert.equal(one("Pod").metadata.annotations["internal.config.kubernetes.io/index"], "5");
});

Deno.test("there is a limit to how many objects are generated", async () => {
  assertMentions((await runDemo([batch(1e9)])).errors, "more than 100000 objects");
});

Deno.test("there is a limit to how much is generated", async () => {
  const { errors, items } = await runDemo([batch(1000)], {
    settings: { image: "x".repeat(2 ** 20) },
  });
  assertMentions(errors, "the output is over the limit of 400 MiB");
  assert.deepEqual(items, []);
});
