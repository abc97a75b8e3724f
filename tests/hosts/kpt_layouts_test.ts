// Parents and subpackages that share the work, with the real kpt.
import assert from "node:assert/strict";
import { scratch } from "../support/files.ts";
import { kptRender, objectsIn, packageFiles, tryKptRender } from "../support/kpt.ts";
import { precast, testWith } from "../support/process.ts";
import { assertMentions, objects, sortObjects } from "../support/run.ts";
import { AGENT, running, SIDECAR_BELOW } from "./kpt_layouts.ts";
import { INJECTED_PIPELINE } from "./shop.ts";

const test = (name, fn) => testWith(["kpt"], name, fn);

const LAYOUTS = {
  "a parent's agent and a subpackage's snapshot": SIDECAR_BELOW,
  "a subpackage's agent between its parent's step and snapshot": {
    ...running("", ["step", "snapshot"]),
    ...running("sub/", ["agent"]),
    "sub/agent.yaml": AGENT,
    "sub/flow.yaml": INJECTED_PIPELINE,
  },
  "three packages in the reverse order of their functions": {
    ...running("", ["step"]),
    ...running("sub/", ["agent"]),
    ...running("sub/inner/", ["snapshot"]),
    "sub/inner/agent.yaml": AGENT,
    "sub/inner/flow.yaml": INJECTED_PIPELINE,
  },
};

/** The pod specs, which say whether each function saw the work of those before it. */
const podSpecs = (items) =>
  sortObjects(items).filter(({ kind }) => ["Pod", "Deployment"].includes(kind))
    .map(({ spec }) => spec);

for (const [name, files] of Object.entries(LAYOUTS)) {
  test(`one render settles ${name}, as in a single package`, async () => {
    using dir = scratch(files);
    const rendered = await kptRender(dir);
    assert.deepEqual(await kptRender(dir), rendered);
    const check = await precast(["check"], { cwd: dir.path });
    assert.equal(check.code, 0, check.stderr);

    using flat = scratch({
      ...Object.fromEntries(
        Object.entries(files).filter(([name]) => !/Kptfile|precast/.test(name)),
      ),
      ...running("", ["step", "agent", "snapshot"]),
    });
    const { stdout } = await precast(["render"], { cwd: flat.path });
    assert.match(stdout, /name: aperture-agent-\w{16}/);
    assert.deepEqual(podSpecs(objectsIn(rendered)), podSpecs(objects(stdout)));
  });
}

test("deleting the Agent takes the subpackage's copy with it, in one render", async () => {
  using dir = scratch(SIDECAR_BELOW);
  await kptRender(dir);
  dir.remove("sub/agent.yaml");
  assert.doesNotMatch(Object.values(await kptRender(dir)).join(), /aperture/);
});

Deno.test("a subpackage's snapshot does not miss the ConfigMap of its parent's Agent", async () => {
  const { "sub/agent.yaml": agent, ...others } = SIDECAR_BELOW;
  using dir = scratch({ ...others, "agent.yaml": agent });
  const { code, stdout, stderr } = await precast(["render", "--strict"], { cwd: dir.path });
  assert.equal(code, 0, stderr);
  assert.match(stdout, /agent-injected/);
});

test("a layout is refused if another function is in the way, and only if that matters", async () => {
  const files = { ...SIDECAR_BELOW, ...running("sub/", ["snapshot"], "{exec: cat}") };
  using dir = scratch(files);
  const { code, stderr } = await tryKptRender(dir);
  assertMentions(stderr, "sub/Kptfile", "pipeline.mutators[1]", "one render cannot settle");
  assert.deepEqual({ code, files: dir.files() }, { code: 1, files });

  dir.write(packageFiles("sub/", { functions: ["snapshot"] }, "{exec: cat}"));
  assert.deepEqual(await kptRender(dir), await kptRender(dir));
});
