import assert from "node:assert/strict";
import { testWith } from "../support/process.ts";
import { assertMentions } from "../support/run.ts";
import { example, pipeline, stream, workspace } from "./support.ts";

const testWithKpt = (name, fn) => testWith(["kpt"], name, fn);

async function passes(dir, ...args) {
  const { code, stdout, stderr } = await dir.precast("check", ...args);
  assert.deepEqual({ code, stdout }, { code: 0, stdout: "" }, stderr);
  return stderr;
}

async function fails(dir, ...args) {
  const { code, stderr } = await dir.precast("check", ...args);
  assert.equal(code, 1, stderr);
  return stderr;
}

function kptfile(...mutators) {
  const metadata = { name: "test", annotations: { "config.kubernetes.io/local-config": "true" } };
  return stream({ apiVersion: "kpt.dev/v1", kind: "Kptfile", metadata, pipeline: { mutators } });
}

const STEP = { exec: "precast step" };
const steps = (name, ...names) => stream(pipeline(name, names.map((name) => ({ name, cat: {} }))));

Deno.test("a package that was never rendered in place is only validated", async () => {
  using dir = workspace(example("snapshot"));
  const files = dir.files();
  assertMentions(await passes(dir, "--strict"), "ok: 7 objects", "nothing was rendered in place");
  assert.deepEqual(dir.files(), files);

  dir.remove("scripts.yaml");
  assertMentions(await passes(dir), "warning: build.yaml", "scripts");
  assertMentions(await fails(dir, "--strict"), "--strict is set");
  assertMentions(await fails(dir, "--set", "snapshot.onMissing=error"), "error: build.yaml");
});

Deno.test("rendered output with no Kptfile is not taken for left-overs", async () => {
  using dir = workspace({ "a.yaml": steps("a", "x") });
  dir.write({
    "out/all.yaml": (await dir.precast("render", "a.yaml", "--set=functions=step")).stdout,
  });
  assertMentions(await passes(dir, "out"), "info: out/all.yaml", "not compared");
});

for (const name of ["step", "flink", "synthesis", "agent", "snapshot"]) {
  testWithKpt(`the ${name} example passes right after a render`, async () => {
    using dir = workspace(example(name));
    await dir.kpt();
    assertMentions(await passes(dir, "--strict"), "compared 1 package");
  });
}

testWithKpt("an edited source is stale until the command that is named has run", async () => {
  using dir = workspace(example("snapshot", "my ci/"));
  await dir.kpt("my ci");
  // Neither text alone nor settings that kpt will not get make it stale.
  dir.edit("my ci/build.snapshot.precast.yaml", /^/, "# a diagnostic\n");
  await passes(dir, "--set", "snapshot.pinSources=false");

  dir.edit("my ci/scripts.yaml", "set -eu", "set -eux");
  const messages = await fails(dir);
  assertMentions(messages, "WorkflowTemplate ci/build: is stale", "configMap.name");
  assertMentions(
    messages,
    "my ci/build.snapshot.precast.yaml: WorkflowTemplate ci/build-",
    "would replace it with build-",
    "run: kpt fn render --allow-exec 'my ci'",
  );
  await dir.kpt("my ci");
  await passes(dir);
});

testWithKpt("each missing, left-over, moved and hand-edited object is named", async () => {
  const names = ["missing", "over", "moved", "edited"];
  using dir = workspace({
    Kptfile: kptfile(STEP),
    ...Object.fromEntries(names.map((name) => [`${name}.yaml`, steps(name, "x")])),
  });
  await dir.kpt();
  dir.remove("missing.step.precast.yaml");
  dir.remove("over.yaml");
  dir.write({ "elsewhere.yaml": dir.read("moved.step.precast.yaml") });
  dir.remove("moved.step.precast.yaml");
  dir.edit("edited.step.precast.yaml", "restartPolicy: OnFailure", "restartPolicy: TOPSECRET");

  const lines = (await fails(dir)).match(/^error: .*/gm);
  assert.deepEqual(
    lines.map((line) => line.replace("; run: kpt fn render --allow-exec .", "")).sort(),
    [
      "error: edited.step.precast.yaml: Pod ci/edited-x-0: is stale or was edited by hand: a render would change spec.restartPolicy",
      "error: elsewhere.yaml: Pod ci/moved-x-0: is in the wrong file: a render would move it to moved.step.precast.yaml",
      "error: missing.step.precast.yaml: Pod ci/missing-x-0: is missing: a render would generate it from Pipeline missing",
      "error: over.step.precast.yaml: Pod ci/over-x-0: is left over: a render would remove it",
    ],
  );
  await dir.kpt();
  await passes(dir, "--strict");
});

testWithKpt("an edit to an injected sidecar is found", async () => {
  using dir = workspace(example("agent"));
  await dir.kpt();
  dir.edit("services.yaml", /aperture-agent:\S+/, "aperture-agent:mine");
  assertMentions(await fails(dir), "services.yaml: Deployment", "injected values were edited");
});

testWithKpt("subpackages are compared with their own settings", async () => {
  using dir = workspace({
    "top/Kptfile": kptfile(STEP),
    "top/a.yaml": steps("a", "x"),
    "top/own/Kptfile": kptfile({ ...STEP, configMap: { workload: "StatefulSet" } }),
    "top/own/b.yaml": steps("b", "x"),
    "top/plain/Kptfile": kptfile(),
    "top/plain/c.yaml": steps("c", "x"),
    "sibling/Kptfile": kptfile(STEP),
    "sibling/d.yaml": steps("d", "x"),
  });
  await dir.kpt("top/own");
  assertMentions(await passes(dir, "--strict"), "compared 1 package ");
  await dir.kpt("top");
  assertMentions(await passes(dir, "--strict"), "compared 3 packages");

  dir.write({ "top/new/Kptfile": kptfile(STEP), "top/new/e.yaml": steps("e", "x") });
  assertMentions(await fails(dir), "Pod ci/e-x-0: is missing", /--allow-exec top$/);
});

testWithKpt("selectors are honoured", async () => {
  const selectors = [{ name: "a" }, { annotations: { "precast.dev/generated-by": "step" } }];
  using dir = workspace({
    Kptfile: kptfile({ ...STEP, selectors }),
    "a.yaml": steps("a", "x"),
    "b.yaml": steps("b", "x"),
  });
  await dir.kpt();
  await passes(dir);
  dir.edit("a.yaml", "cat: {}", "flatten: {}");
  assertMentions(await fails(dir), "Pod ci/a-x-0: is stale");
  await dir.kpt();
  await passes(dir);
});

const LATER_FUNCTIONS = {
  moves: "sed 's/^    namespace: ci$/    namespace: prod/'",
  renames: "sed 's/^    name: a-x-0$/    name: eu-a-x-0/'",
  edits: "sed 's/memory: 64Mi/memory: 128Mi/'",
};

for (const [verb, exec] of Object.entries(LATER_FUNCTIONS)) {
  testWithKpt(`a later function that ${verb} the output raises no false alarm`, async () => {
    using dir = workspace({
      Kptfile: kptfile(STEP, { exec }),
      "a.yaml": steps("a", "x"),
      "b.yaml": steps("b", "x"),
    });
    await dir.kpt();
    assertMentions(await passes(dir), "warning: Kptfile", "mutators[1]: could not check");

    dir.remove("b.yaml");
    assertMentions(await fails(dir), "b.step.precast.yaml", "is left over");
    await dir.kpt();
    await passes(dir);
  });
}

testWithKpt(
  "a parent's functions are later ones too, and an earlier one excuses nothing",
  async () => {
    const exec = LATER_FUNCTIONS.edits;
    using dir = workspace({
      "later/Kptfile": kptfile({ exec }),
      "later/sub/Kptfile": kptfile(STEP),
      "later/sub/a.yaml": steps("a", "x"),
      "earlier/Kptfile": kptfile({ exec }, STEP),
      "earlier/b.yaml": steps("b", "x"),
    });
    await dir.kpt("later");
    await dir.kpt("earlier");
    assertMentions(await passes(dir), "later/Kptfile", "could not check 1 object ");
    dir.edit("earlier/b.step.precast.yaml", "64Mi", "1Gi");
    assertMentions(await fails(dir), "Pod ci/b-x-0", "edited by hand");
  },
);

testWithKpt("a file that kpt does not read is named", async () => {
  using dir = workspace({
    Kptfile: kptfile(STEP),
    "a.yaml": steps("a", "x"),
    "b.YAML": steps("b", "x"),
  });
  await dir.kpt();
  assertMentions(await fails(dir), "b.YAML: kpt does not read this file");
});
