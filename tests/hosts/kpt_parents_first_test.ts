// Parents that are rendered before their subpackages. kpt makes every call, but the release that the
// tests run does not know that order, so a shim on the PATH brings it about.
import assert from "node:assert/strict";
import { configMap, cron, mounting, template } from "../snapshot/fixtures.ts";
import { scratch } from "../support/files.ts";
import { kptRender, stream, tryKptRender } from "../support/kpt.ts";
import { PATH, precast, spawn, testWith } from "../support/process.ts";
import { assertMentions } from "../support/run.ts";
import { AGENT, running, SIDECAR_BELOW } from "./kpt_layouts.ts";
import { INJECTED_PIPELINE } from "./shop.ts";

const test = (name, fn) => testWith(["kpt"], name, fn);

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

test("parents first with no annotation in sight, and another function, is refused until it is safe", async () => {
  using dir = scratch({ ...STARTED_FROM_ABOVE, ...running("sub/", ["snapshot"], "{exec: cat}") });
  assert.doesNotMatch((await tryKptRender(dir)).stderr, /warning/);
  dir.write({ "sub/build.yaml": dir.read("sub/build.yaml").replace("k: v", "k: edited") });
  const { stderr } = await renderParentsFirst(dir);
  assertMentions(stderr, "CronWorkflow ci/nightly", "by itself first", "kpt/stale-subpackage");
  assertMentions(stderr, "error");
  await kptRender(dir, "sub");
  assert.equal((await renderParentsFirst(dir)).code, 0);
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

test("parents first is refused if the subpackage would undo its parent's pin", async () => {
  const mounts = INJECTED_PIPELINE.replace(
    "replicas: 1",
    "$&\n    volumes: [{name: page, configMap: {name: page}}]",
  );
  using dir = scratch(withAnnotation({
    ...running("", ["snapshot"]),
    "page.yaml": stream(configMap("page")).replace("namespace: ci", "namespace: shop"),
    ...running("sub/", ["step"], "{exec: cat}"),
    "sub/flow.yaml": mounts,
  }));
  await kptRender(dir, "sub");
  assertMentions((await renderParentsFirst(dir)).stderr, "Pod shop/flow-copy-0", "would undo");
});

Deno.test("check refuses a layout that kpt would refuse", async () => {
  const [files, ...words] = REFUSED["the subpackage would undo its parent's edit"];
  using dir = scratch(withAnnotation(files));
  assertMentions((await precast(["check"], { cwd: dir.path })).stderr, ...words);
});
