// What happens when the settings name no function.
import assert from "node:assert/strict";
import { render } from "../../src/library/render.ts";
import { pipeline } from "../hosts/shop.ts";
import { argo, configMap, deployment, mounting, template } from "../snapshot/fixtures.ts";
import { readTree, scratch } from "../support/files.ts";
import { kptRender, packageFiles, stream, tryKptRender } from "../support/kpt.ts";
import { output, precast, ROOT, testWith } from "../support/process.ts";
import { assertMentions, objects, run } from "../support/run.ts";

const FLOW = pipeline("flow", 1);
const PLATFORM = `${ROOT}/examples/platform`;
const ALL = "functions: [step, flink, synthesis, agent, snapshot]";

function sourcesOf(example) {
  const files = Object.entries(readTree(example));
  return Object.fromEntries(files.filter(([name]) => !/Kptfile|precast|kustomization/.test(name)));
}

Deno.test("render refuses work that no function is named for, and gives the line", async () => {
  using dir = scratch(sourcesOf(PLATFORM));
  const { code, stdout, stderr } = await precast(["render"], { cwd: dir.path });
  assert.deepEqual({ code, stdout }, { code: 1, stdout: "" });
  assertMentions(stderr, "error", "Pipeline", ALL);
});

Deno.test("so do the KRM function and the library, whatever is ignored", async () => {
  const spec = { ignore: ["settings/unlisted-function"] };
  const { items, errors } = await run(undefined, FLOW, { spec });
  assert.deepEqual(items, []);
  assertMentions(errors, "Pipeline shop/flow", "functions: [step]");
  await assert.rejects(render([template("build")]), /functions: \[snapshot\]/);
});

Deno.test("the line has each function that the settings set up", async () => {
  const spec = { snapshot: { workloadSelector: {} } };
  assertMentions((await run(undefined, FLOW, { spec })).errors, "functions: [step, snapshot]");
  assertMentions(
    (await run(undefined, [deployment("web", [], {})], { spec })).errors,
    "[snapshot]",
  );
});

Deno.test("input with no work passes, and so does any under an empty list", async () => {
  const web = [deployment("web", [], {})];
  assert.deepEqual((await run(undefined, web)).items, web);
  assert.deepEqual((await run(undefined, FLOW, { spec: { functions: [] } })).items, objects(FLOW));
});

Deno.test("diff, check and graph take the manifests as they are", async () => {
  using dir = scratch({ "old/a.yaml": FLOW, "new/a.yaml": pipeline("flow", 2) });
  const at = { cwd: dir.path };
  const diff = await precast(["diff", "old", "new"], at);
  assertMentions(diff.stdout, "Pipeline shop/flow");
  assert.doesNotMatch(diff.stdout, /Pod/);
  assert.equal((await precast(["check", "--strict", "new"], at)).code, 0);
  assert.doesNotMatch(await output("precast", ["graph", "new"], at), /Pod/);

  dir.write(packageFiles("new/", {}));
  assertMentions((await precast(["check", "new"], at)).stderr, "[settings/unlisted-function]");
});

Deno.test("precast's own output passes through unchanged, and new work beside it does not", async () => {
  for (const functions of ["step,flink,synthesis,agent,snapshot", "step", "snapshot"]) {
    const printed = await output("precast", ["render", PLATFORM, `--set=functions=${functions}`]);
    assert.equal(await output("precast", ["render", "-"], { stdin: printed }), printed);
    assert.deepEqual((await render(objects(printed))).objects, objects(printed));

    using dir = scratch({ "printed.yaml": printed, "new.yaml": stream(template("new")) });
    assertMentions((await precast(["render", dir.path])).stderr, "new.yaml", "[snapshot]");
  }
});

testWith(["kpt"], "a package that was rendered in place does not go stale in silence", async () => {
  using dir = scratch({ ...packageFiles("", { functions: ["step"] }), "flow.yaml": FLOW });
  await kptRender(dir);
  dir.write(packageFiles("", {}));
  dir.remove("flow.yaml");
  const files = dir.files();
  assertMentions((await tryKptRender(dir)).stderr, "functions: [step]", "precast.yaml");
  assert.deepEqual(dir.files(), files);

  for (const name of ["Kptfile", "precast.yaml"]) dir.remove(name);
  assertMentions((await precast(["render", dir.path])).stderr, "functions: [step]");
});

Deno.test("a CronWorkflow's own steps are work, if their ConfigMap would be copied", async () => {
  const cron = argo("CronWorkflow", "nightly", { workflowSpec: mounting("scripts") });
  const { errors } = await run(undefined, [configMap("scripts"), cron]);
  assertMentions(errors, "CronWorkflow", "functions: [snapshot]");
  for (const items of [[cron], [configMap("scripts", {}), cron]]) {
    assert.deepEqual((await run(undefined, items)).items, items);
  }
});
