// Input that is only part of a package, with the real kpt.
import assert from "node:assert/strict";
import { readTree, scratch } from "../support/files.ts";
import { kptfile, kptRender, tryKptRender } from "../support/kpt.ts";
import { output, precast, ROOT, spawn, testWith } from "../support/process.ts";
import { assertMentions } from "../support/run.ts";
import { INJECTED_PIPELINE, settings, SHOP } from "./shop.ts";

const test = (name, fn) => testWith(["kpt"], name, fn);

/** Renders examples/step, and again without its Pipeline in sight, with kpt's mark spelt as `mark`. */
async function renderUnderMark(mark) {
  const old = "internal.config.k8s.io/kpt-resource-id";
  using dir = scratch(readTree(`${ROOT}/examples/step`));
  dir.write({ ".krmignore": "kustomization.yaml\n" });
  await kptRender(dir);
  dir.write({
    "respell.sh": `sed 's|${old}|${mark}|' | precast | sed 's|${mark}:|${old}:|'`,
    "Kptfile": kptfile(
      "{exec: sh respell.sh, configPath: precast.yaml, exclude: [{kind: Pipeline}]}",
    ),
  });
  const before = dir.files();
  const { code, stderr } = await tryKptRender(dir);
  assert.equal(code, 0, stderr);
  assert.ok("orders.step.precast.yaml" in before);
  assert.deepEqual(dir.files(), before);
  return stderr;
}

test("under the mark of a newer kpt, output stays", async () => {
  const stderr = await renderUnderMark("internal.config.kubernetes.io/kpt-resource-id");
  assert.doesNotMatch(stderr, /does not know/);
});

test("under a mark that precast does not know, output stays, with a note", async () => {
  const mark = "internal.config.kubernetes.io/picked";
  assertMentions(await renderUnderMark(mark), "info", mark, "nothing is removed");
});

/** Each source is in another directory than what it has a part in. */
const { "ci/nightly.yaml": nightly, ...others } = SHOP;
const SPREAD = {
  ...others,
  "triggers/nightly.yaml": nightly,
  "data/flow.yaml": INJECTED_PIPELINE,
  "web/deployment.yaml": SHOP["web/deployment.yaml"].replace(
    "      volumes:\n",
    "      volumes:\n      - {name: scripts, configMap: {name: scripts}}\n",
  ),
  "precast.yaml": settings(`
  functions: [step, flink, synthesis, agent, snapshot]
  synthesis: {executorImage: example.com/eno:1}
  snapshot: {pin: true, pinSources: false, workloadSelector: {}, workloadMode: copy}`),
};

const evaluate = (dir, path, command, ...args) =>
  spawn("kpt", ["fn", "eval", path, "--truncate-output=false", "--exec", command, "--", ...args], {
    cwd: dir.path,
  });

test("kpt fn eval of one directory removes and undoes nothing", async (t) => {
  using dir = scratch(SPREAD);
  const rendered = await kptRender(dir);
  assert.match(rendered["web/deployment.yaml"], /aperture-agent/);
  assert.match(rendered["data/flow.step.precast.yaml"], /agent-injected[^]*precast.dev\/pins/);
  const all = [
    "functions=step,flink,synthesis,agent,snapshot",
    "snapshot.pin=true",
    "snapshot.pinSources=false",
    "synthesis.executorImage=example.com/eno:1",
  ];

  for (
    const [path, command, ...args] of [
      ["web", "precast agent"],
      ["web", "precast", ...all],
      ["triggers", "precast snapshot"],
      ["ci", "precast", ...all],
      ["data", "precast", ...all],
    ]
  ) {
    await t.step(`${command} in ${path}`, async () => {
      const { code, stderr } = await evaluate(dir, path, command, ...args);
      assert.equal(code, 0, stderr);
      assertMentions(stderr, "no Kptfile");
      assert.deepEqual(dir.files(), rendered);
    });
  }

  await t.step("precast render of one file keeps its pin", async () => {
    const { stdout } = await precast(["render", "triggers"], { cwd: dir.path });
    assert.match(stdout, /name: 'tpl-/);
  });

  await t.step("an edit keeps the snapshot that another directory names", async () => {
    dir.write({ "ci/scripts.yaml": dir.read("ci/scripts.yaml").replace("build", "test") });
    await evaluate(dir, "ci", "precast", ...all);
    const [pinned] = /tpl-\w+/.exec(dir.read("triggers/nightly.yaml"));
    assert.ok(dir.read("ci/build.snapshot.precast.yaml").includes(`name: ${pinned}`));
    assert.ok(!dir.read("ci/build.yaml").includes(pinned));
  });

  await t.step("a Pod that has changed says that it lacks its sidecar", async () => {
    dir.write({
      "data/flow.yaml": dir.read("data/flow.yaml").replace("image: copy", "image: map"),
    });
    const { stderr } = await evaluate(dir, "data", "precast step");
    assertMentions(stderr, "flow-copy-0", "until the whole package is rendered");
  });

  await t.step("with the Kptfile, what is absent was deleted", async () => {
    dir.remove("agent.yaml");
    await output("kpt", ["fn", "eval", "--exec", "precast agent"], { cwd: dir.path });
    assert.doesNotMatch(dir.read("web/deployment.yaml"), /agent-injected/);
  });
});
