// Parents and subpackages that share the work, with the real kpt.
import assert from "node:assert/strict";
import { configMap, cron, deployment, mounting, template } from "../snapshot/fixtures.ts";
import { scratch } from "../support/files.ts";
import { kptRender, objectsIn, packageFiles, stream, tryKptRender } from "../support/kpt.ts";
import { PATH, precast, spawn, testWith } from "../support/process.ts";
import { assertMentions, objects, sortObjects } from "../support/run.ts";
import { INJECTED_PIPELINE, SHOP } from "./shop.ts";

const test = (name, fn) => testWith(["kpt"], name, fn);

const snapshot = { configMapSelector: {}, workloadSelector: {} };
const running = (prefix, functions, ...later) =>
  packageFiles(prefix, { functions, snapshot }, ...later);

const AGENT = SHOP["agent.yaml"];
const WEB = stream(configMap("page"), deployment("web", ["page"], {}));

const SIDECAR_BELOW = {
  ...running("", ["agent", "snapshot"]),
  ...running("sub/", ["snapshot"]),
  "sub/agent.yaml": AGENT,
  "sub/web.yaml": WEB,
};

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

const STARTED_FROM_ABOVE = {
  ...running("", ["snapshot"]),
  "nightly.yaml": stream(cron("nightly", "build")),
  ...running("sub/", ["snapshot"]),
  "sub/build.yaml": stream(template("build", mounting("scripts")), configMap("scripts")),
};

const withAnnotation = (files) => ({
  ...files,
  Kptfile: files.Kptfile.replace(
    "metadata:\n",
    '$&  annotations: {kpt.dev/bfs-rendering: "true"}\n',
  ),
});

/**
 * Renders in the order of kpt.dev/bfs-rendering, which older releases of kpt do not know: the top's
 * pipeline while the subpackage's runs nothing, and then the subpackage's.
 */
async function renderParentsFirst(dir) {
  using bin = scratch({
    precast: `#!/bin/sh
input=$(cat)
case $input in *"${dir.path}'"*) PATH=\${PATH#*:} program=precast ;; *) program=cat ;; esac
printf '%s\\n' "$input" | $program`,
  });
  Deno.chmodSync(`${bin.path}/precast`, 0o755);
  const top = await spawn("kpt", ["fn", "render", "--allow-exec", "--truncate-output=false"], {
    cwd: dir.path,
    env: { PATH: `${bin.path}:${PATH}` },
  });
  if (top.code === 0) await kptRender(dir, "sub");
  return top;
}

// A package further down does not see the annotation, which is on the topmost Kptfile.
for (const [name, marked] of [["with", withAnnotation], ["without", (files) => files]]) {
  test(`parents first, ${name} the annotation in sight, pins to the new snapshot`, async () => {
    using dir = scratch(marked(STARTED_FROM_ABOVE));
    const pinned = async () => {
      const { code, stderr } = await renderParentsFirst(dir);
      assert.equal(code, 0, stderr);
      const [name] = /tpl-\w+/.exec(dir.read("nightly.yaml"));
      assert.ok(dir.read("sub/build.snapshot.precast.yaml").includes(`name: ${name}`));
      return name;
    };
    const first = await pinned();
    dir.write({ "sub/build.yaml": dir.read("sub/build.yaml").replace("k: v", "k: edited") });
    assert.notEqual(await pinned(), first);
  });
}

const REFUSED = {
  "another function has a part in a snapshot that the parent names": [
    { ...STARTED_FROM_ABOVE, ...running("sub/", ["snapshot"], "{exec: cat}") },
    "CronWorkflow ci/nightly",
    "cannot be named before",
  ],
  "the subpackage would undo its parent's edit": [
    {
      ...running("", ["agent"]),
      "agent.yaml": AGENT,
      ...running("sub/", ["step"]),
      "sub/flow.yaml": INJECTED_PIPELINE,
    },
    "Pod shop/flow-copy-0",
    "would undo",
  ],
};

for (const [name, [files, ...words]] of Object.entries(REFUSED)) {
  test(`parents first is refused if ${name}`, async () => {
    using dir = scratch(withAnnotation(files));
    const { code, stderr } = await renderParentsFirst(dir);
    assertMentions(stderr, "kpt.dev/bfs-rendering", ...words);
    assert.equal(code, 1);
  });
}

test("parents first with no annotation in sight, and another function, is warned about", async () => {
  using dir = scratch({ ...STARTED_FROM_ABOVE, ...running("sub/", ["snapshot"], "{exec: cat}") });
  assert.doesNotMatch((await tryKptRender(dir)).stderr, /warning/);
  dir.write({ "sub/build.yaml": dir.read("sub/build.yaml").replace("k: v", "k: edited") });
  const { stderr } = await renderParentsFirst(dir);
  assertMentions(stderr, "CronWorkflow ci/nightly", "render again", "kpt/stale-subpackage");
});

test("parents first, with another function, is refused once a sidecar would be lost", async () => {
  using dir = scratch(withAnnotation({
    ...running("", ["agent"]),
    "agent.yaml": AGENT,
    ...running("sub/", ["step"], "{exec: cat}"),
    "sub/flow.yaml": INJECTED_PIPELINE,
  }));
  await kptRender(dir, "sub");
  assertMentions((await renderParentsFirst(dir)).stderr, "Pod shop/flow-copy-0", "would undo");
});

test("parents first is not refused where the order does no harm", async () => {
  for (
    const files of [
      { ...SIDECAR_BELOW, ...running("sub/", ["snapshot"], "{exec: cat}") },
      { ...STARTED_FROM_ABOVE, ...running("sub/inner/", ["step"]) },
      {
        ...STARTED_FROM_ABOVE,
        ...running("", ["step"]),
        ...running("sub/", ["snapshot"], "{exec: cat}"),
      },
    ]
  ) {
    using dir = scratch(withAnnotation(files));
    const { code, stderr } = await renderParentsFirst(dir);
    assert.equal(code, 0, stderr);
  }
});
