// Renders in place, with the real kpt.
import assert from "node:assert/strict";
import { scratch } from "../support/files.ts";
import { kptfile, kptRender, objectsIn } from "../support/kpt.ts";
import { output, PRECAST, spawn, testWith } from "../support/process.ts";
import { assertMentions, objects } from "../support/run.ts";
import { PRECAST_MUTATOR, settings, SHOP } from "./shop.ts";

const test = (name, fn) => testWith(["kpt"], name, fn);

async function freshRender(files) {
  using dir = scratch(files);
  return await kptRender(dir);
}

/** kpt restyles a little by itself, so this is what "unchanged" means on disk. */
async function withCat(files) {
  const { Kptfile: _, ...rest } = await freshRender({ ...files, Kptfile: kptfile("{exec: cat}") });
  return rest;
}

/** The lines of `before` that are not in `after`, in order. */
function lostLines(before, after) {
  const lines = after.split("\n");
  let next = 0;
  return before.split("\n").filter((line) => {
    const at = lines.indexOf(line, next);
    if (at >= 0) next = at + 1;
    return at < 0;
  });
}

test("a render changes only the edited places, and a second one changes nothing", async () => {
  using dir = scratch(SHOP);
  const [untouched, rendered] = [await withCat(SHOP), await kptRender(dir)];
  for (const name of ["precast.yaml", "ci/scripts.yaml", "limits.json"]) {
    assert.equal(rendered[name], untouched[name]);
  }
  const lost = Object.keys(untouched).flatMap((name) => lostLines(untouched[name], rendered[name]));
  assert.deepEqual(lost, ["      name: 'build' # see build.yaml"]);
  assert.match(rendered["ci/nightly.yaml"], /name: 'tpl-\w{16}' # see build.yaml/);
  assert.match(rendered["web/deployment.yaml"], /name: aperture-agent\n/);
  assert.deepEqual(Object.keys(rendered).filter((name) => !(name in SHOP)), [
    "agent.agent.precast.yaml",
    "ci/build.snapshot.precast.yaml",
    "data/db.synthesis.precast.yaml",
    "data/flow.step.precast.yaml",
    "data/job.flink.precast.yaml",
  ]);
  assert.doesNotMatch(
    Object.values(rendered).join(""),
    /internal\.config|config\.kubernetes\.io\/(path|index)/,
  );
  assert.deepEqual(await kptRender(dir), rendered);
});

const replacing = (name, from, to) => (files) => ({
  ...files,
  [name]: files[name].replace(from, to),
});
const deleting = (name) => ({ [name]: _, ...files }) => files;

const EDITS = {
  "a new image for the Agent": replacing("agent.yaml", "2.1.0", "2.2.0"),
  "a field and a variable added to the Agent": replacing(
    "agent.yaml",
    "extraEnvVars:",
    "args: [-v]\n  extraEnvVars:\n  - {name: A, value: b}",
  ),
  "scaling down": replacing("data/flow.yaml", "replicas: 3", "replicas: 1"),
  "renaming a Pipeline": replacing("data/flow.yaml", "name: flow", "name: stream"),
  "renaming a Symphony": replacing("data/db.yaml", "name: db", "name: store"),
  "a field added to a FlinkJob": replacing("data/job.yaml", "spec:", "spec:\n  args: [-v]"),
  "changing a ConfigMap": replacing("ci/scripts.yaml", "make build", "make test"),
  "moving a source to another file": (files) => ({
    ...deleting("data/job.yaml")(files),
    "job.yaml": files["data/job.yaml"],
  }),
  "deleting the Agent": deleting("agent.yaml"),
  "deleting a Pipeline": deleting("data/flow.yaml"),
  "deleting a template": deleting("ci/build.yaml"),
};

let once;
for (const [name, edit] of Object.entries(EDITS)) {
  test(`after ${name}, the package equals a fresh render`, async () => {
    const rendered = await (once ??= freshRender(SHOP));
    const edited = await freshRender(edit(rendered));
    assert.notDeepEqual(edited, rendered);
    assert.deepEqual(edited, await freshRender(edit(SHOP)));
  });
}

test("editing annotations that an anchor shares leaves its other user alone", async () => {
  const files = replacing(
    "web/deployment.yaml",
    /annotations:([^]*?labels: \*labels\n)/,
    "annotations: &notes$1      annotations: *notes\n",
  )(SHOP);
  const [deployment] = objects((await freshRender(files))["web/deployment.yaml"]);
  assert.deepEqual(Object.keys(deployment.metadata.annotations), [
    "owner",
    "precast.dev/agent-injected",
  ]);
  assert.deepEqual(Object.keys(deployment.spec.template.metadata.annotations), [
    "owner",
    "precast.dev/agent-config-checksum",
  ]);
});

test("a workload in a JSON file is injected, and stays JSON", async () => {
  const [deployment] = objects(SHOP["web/deployment.yaml"].replace("9007199254740993", "30"));
  using dir = scratch({
    ...deleting("web/deployment.yaml")(SHOP),
    "web.json": JSON.stringify(deployment),
  });
  const rendered = await kptRender(dir);
  assert.deepEqual(
    JSON.parse(rendered["web.json"]).spec.template.spec.containers.map(({ name }) => name),
    ["web", "aperture-agent"],
  );
  assert.deepEqual(await kptRender(dir), rendered);
});

test("a fault is shown, and no file changes", async () => {
  const files = replacing("data/job.yaml", '"1.20"', "1.20")(SHOP);
  using dir = scratch(files);
  const { code, stderr } = await spawn("kpt", ["fn", "render", "--allow-exec"], { cwd: dir.path });
  assertMentions(stderr, "data/job.yaml", "FlinkJob shop/totals", "spec.flinkVersion");
  assert.deepEqual({ code, files: dir.files() }, { code: 1, files });
});

test("a function that moves everything to another namespace afterwards causes no duplicates", async () => {
  const move = `{exec: 'sed "s/^    namespace: shop$/    namespace: eu/"'}`;
  using dir = scratch({ ...SHOP, Kptfile: kptfile(PRECAST_MUTATOR, move) });
  const kinds = (files) => objectsIn(files).map(({ kind }) => kind);
  const first = await kptRender(dir);
  const second = await kptRender(dir);
  assert.match(first["data/flow.step.precast.yaml"], /namespace: eu/);
  assert.deepEqual(kinds(second), kinds(first));
  assert.deepEqual(await kptRender(dir), second);
});

test("one mutator for each function gives what one for all does", async () => {
  const mutators = ["step", "flink", "synthesis", "agent", "snapshot"].map((name) =>
    PRECAST_MUTATOR.replace("precast,", `precast ${name},`)
  );
  using dir = scratch({ ...SHOP, Kptfile: kptfile(...mutators) });
  const expected = { ...await freshRender(SHOP), Kptfile: dir.read("Kptfile") };
  assert.deepEqual(await kptRender(dir), expected);
  assert.deepEqual(await kptRender(dir), expected);
});

test("kpt fn eval, with settings as arguments, is undone by its opposite", async () => {
  using dir = scratch({ ...SHOP, Kptfile: kptfile() });
  const evaluate = (...args) =>
    output("kpt", ["fn", "eval", "--exec", "precast agent", "--", ...args], { cwd: dir.path });
  await evaluate("configChecksum=false");
  assert.match(dir.read("web/deployment.yaml"), /aperture-agent/);
  await evaluate("uninject=true");
  assert.deepEqual(deleting("Kptfile")(dir.files()), await withCat(SHOP));
});

test("rendered output that is fed back in comes out the same", async () => {
  using dir = scratch(SHOP);
  const first = await output(PRECAST, ["render"], { cwd: dir.path });
  assert.equal(
    await output(PRECAST, ["render", "-", "--config", "precast.yaml"], {
      cwd: dir.path,
      stdin: first,
    }),
    first,
  );

  dir.write({
    "defaults.yaml": settings(
      "{synthesis: {executorImage: example.com/eno:1}, functions: [step, flink, agent]}",
    ),
  });
  assert.equal(
    await output(PRECAST, ["render", "-", "--config", "defaults.yaml"], {
      cwd: dir.path,
      stdin: first,
    }),
    first,
  );
});
