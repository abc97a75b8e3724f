import assert from "node:assert/strict";
import { setIn } from "../../src/data/path.ts";
import { scratch } from "../support/files.ts";
import { output, PRECAST } from "../support/process.ts";
import { objects, precastConfig } from "../support/run.ts";
import {
  applied,
  boundTo,
  composition,
  configMap,
  names,
  podOf,
  render,
  symphony,
  synthesizer,
  variation,
} from "./fixtures.ts";

const sources = (...used) => [
  ...["postgres", "redis"].map((name) => synthesizer({}, { name })),
  symphony({ variations: used.map((name) => variation(name)) }),
];
const isGenerated = ({ metadata }) => metadata.annotations?.["precast.dev/generated-by"];

for (const view of ["full", "list", "selection"]) {
  for (const settings of [{}, { workload: "Job", podNamespace: "eno" }]) {
    const again = async (items) => (await render(items, settings, { view })).items;
    const where = `${view} view, ${settings.workload ?? "Pod"}`;

    Deno.test(`a second render changes nothing (${where})`, async () => {
      const first = await again(sources("postgres", "redis"));
      const sorted = (items) => names(items).sort();
      assert.equal(first.length, 7);
      assert.deepEqual(sorted(await again(first)), sorted(first));
    });

    Deno.test(`a variation that is taken out loses its output (${where})`, async () => {
      const output = (await again(sources("postgres", "redis"))).filter(isGenerated);
      const edited = await again([...sources("redis"), ...output]);
      assert.deepEqual(names(edited), names(await again(sources("redis"))));
    });
  }
}

Deno.test("an edit of an input replaces the Pod", async () => {
  const old = await podOf(boundTo([configMap("a")]));
  const edited = boundTo([configMap("a", { size: "2" })]);
  assert.deepEqual(await podOf([...edited, old]), await podOf(edited));
});

Deno.test("output without its Symphony stays, except in a full view", async () => {
  const rendered = applied((await render(sources("postgres", "redis"))).items);
  assert.deepEqual((await render(rendered)).items, rendered);
  const selected = await render(rendered, {}, { view: "selection" });
  assert.deepEqual(names(selected.items), names(rendered));
  const full = await render(rendered, {}, { view: "full" });
  assert.deepEqual(names(full.items), ["postgres", "redis"]);
});

Deno.test("a Pod that comes back keeps a later function's edit, and no other", async () => {
  const items = [synthesizer(), composition()];
  const pod = await podOf(items);
  const edited = structuredClone(pod);
  edited.spec.containers.push({ name: "sidecar", image: "agent" });
  assert.deepEqual(await podOf([...items, edited]), pod);
  edited.metadata.annotations["precast.dev/agent-injected"] = "{}";
  assert.deepEqual(await podOf([...items, edited]), edited);

  const inWave = (object) =>
    setIn(object, ["metadata", "annotations", "argocd.argoproj.io/sync-wave"], "2");
  const moved = items.map((item) => item.kind === "Composition" ? inWave(item) : item);
  assert.deepEqual(await podOf([...moved, edited]), inWave(edited));
  assert.deepEqual(await podOf([...items, inWave(edited)]), edited);
});

Deno.test("a subpackage's Synthesizer and objects are used, and its Compositions are not", async () => {
  const [theirs, ours, input] = boundTo([configMap("a")]);
  const settings = { synthesis: { executorImage: "eno:1" } };
  const kptfile = (name) => ({
    apiVersion: "kpt.dev/v1",
    kind: "Kptfile",
    metadata: { name },
    pipeline: { mutators: [{ exec: "precast synthesis", configPath: "precast.json" }] },
  });
  const files = {
    "Kptfile": kptfile("parent"),
    "precast.json": precastConfig(settings),
    "orders.json": ours,
    "sub/Kptfile": kptfile("sub"),
    "sub/precast.json": precastConfig({ synthesis: { executorImage: "eno:sub" } }),
    "sub/synthesizer.json": theirs,
    "sub/input.json": input,
    "sub/carts.json": composition(ours.spec, { name: "carts" }),
  };
  using dir = scratch(
    Object.fromEntries(Object.entries(files).map(([name, item]) => [name, JSON.stringify(item)])),
  );
  const pods = objects(await output(PRECAST, ["render", "--strict", dir.path]))
    .filter(({ kind }) => kind === "Pod");
  assert.deepEqual(pods.map(({ spec }) => spec.initContainers[0].image).sort(), [
    "eno:1",
    "eno:sub",
  ]);
  assert.ok(names(pods).includes((await podOf([theirs, ours, input])).metadata.name));
});
