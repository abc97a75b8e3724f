import assert from "node:assert/strict";
import { answer, assertMentions, precastConfig, resourceList, run } from "../support/run.ts";
import { flinkJob } from "./support.ts";

const LOCAL_CONFIG = "config.kubernetes.io/local-config";

for (const target of ["FlinkCluster", "FlinkDeployment"]) {
  const render = (items, view = "full") => run("flink", items, { settings: { target }, view });

  Deno.test(`${target}: the job stays as local config, and a second render changes nothing`, async () => {
    const first = await render([flinkJob()]);
    assert.equal(first.one("FlinkJob").metadata.annotations[LOCAL_CONFIG], "true");
    assert.equal(first.one(target).metadata.annotations[LOCAL_CONFIG], undefined);
    assert.deepEqual((await render(first.items)).items, first.items);
  });

  Deno.test(`${target}: a render after an edit equals a fresh one`, async () => {
    const { one } = await render([flinkJob({ args: ["--old"] })]);
    const { spec } = flinkJob({ parallelism: 2 });
    const edited = await render([{ ...one("FlinkJob"), spec }, one(target)]);
    assert.deepEqual(edited.items, (await render([flinkJob(spec)])).items);
  });

  Deno.test(`${target}: the output has its job's phase and wave, and no Pod has precast's marks`, async () => {
    const order = {
      "argocd.argoproj.io/hook": "PostSync",
      "argocd.argoproj.io/sync-wave": "3",
      "helm.sh/hook": "post-install",
      "helm.sh/hook-weight": "3",
    };
    const annotations = { ...order, "precast.dev/ignore": "flink/default-account" };
    // The second render sees the marks that the first has put on the job.
    const { items } = await render([flinkJob({}, { annotations })]);
    const { metadata, spec } = (await render(items)).one(target);
    assert.partialDeepStrictEqual(metadata.annotations, order);
    assert.equal(metadata.annotations["precast.dev/ignore"], undefined);
    assert.doesNotMatch(JSON.stringify(spec), /precast\.dev|config\.kubernetes\.io/);
  });

  Deno.test(`${target}: output without its job goes only from a full view`, async () => {
    const output = (await render([flinkJob()], "list")).one(target);
    assert.deepEqual((await render([output], "list")).items, [output]);
    assert.deepEqual((await render([output], "selection")).one(target).spec, output.spec);
    assert.deepEqual((await render([output], "full")).items, []);
  });
}

Deno.test("a change of target takes the old object out", async () => {
  const { items } = await run("flink", [flinkJob()]);
  const next = await run("flink", items, { settings: { target: "FlinkDeployment" } });
  assert.deepEqual(next.items.map(({ kind }) => kind), ["FlinkJob", "FlinkDeployment"]);
});

Deno.test("a hand-written FlinkCluster of the same name is an error", async () => {
  const mine = { ...flinkJob(), apiVersion: "flinkoperator.k8s.io/v1beta1", kind: "FlinkCluster" };
  assertMentions((await run("flink", [flinkJob(), mine])).errors, "hand-written");
});

Deno.test("what kubectl adds to an exported job is ignored", async () => {
  const annotations = { "kubectl.kubernetes.io/last-applied-configuration": "{}" };
  const exported = { ...flinkJob({}, { uid: "1", managedFields: [{}], annotations }), status: {} };
  const [clean, noisy] = [await run("flink", [flinkJob()]), await run("flink", [exported])];
  assert.deepEqual(noisy.one("FlinkCluster"), clean.one("FlinkCluster"));
});

Deno.test("a job in a subpackage that runs precast itself is left to it", async () => {
  const at = (directory, path) => ({
    "internal.config.kubernetes.io/package-path": directory,
    "internal.config.kubernetes.io/path": path,
  });
  const kptfile = (directory) => ({
    apiVersion: "kpt.dev/v1",
    kind: "Kptfile",
    metadata: { name: "package", annotations: at(directory, "Kptfile") },
    pipeline: { mutators: [{ exec: "precast" }] },
  });
  const job = flinkJob({}, { annotations: at("/shop/streams", "orders.yaml") });
  const items = [kptfile("/shop"), kptfile("/shop/streams"), job];
  const result = await answer(resourceList(items, precastConfig({ functions: ["flink"] })));
  assert.deepEqual(result.items, items);
});
