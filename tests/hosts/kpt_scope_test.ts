// Subpackages and selectors, with the real kpt.
import assert from "node:assert/strict";
import { isLocalConfig } from "../../src/kube/metadata.ts";
import { scratch } from "../support/files.ts";
import { kptfile, kptRender, objectsIn } from "../support/kpt.ts";
import { output, PRECAST, spawn, testWith } from "../support/process.ts";
import { assertMentions, objects, sortObjects } from "../support/run.ts";
import { pipeline, PRECAST_MUTATOR, settings, SHOP } from "./shop.ts";

const test = (name, fn) => testWith(["kpt"], name, fn);
const withRunner = (image) => settings(`{functions: [step], step: {runnerImage: ${image}}}`);

/** The runner image of each generated Pod, by file. */
function runners(files) {
  return Object.fromEntries(
    Object.entries(files).filter(([name]) => name.endsWith(".step.precast.yaml"))
      .map(([name, text]) => [name, objects(text).map(({ spec }) => spec.initContainers[0].image)]),
  );
}

const TREE = {
  "Kptfile": kptfile(PRECAST_MUTATOR),
  "precast.yaml": withRunner("parent"),
  "a.yaml": pipeline("a", 1),
  "own/Kptfile": kptfile(PRECAST_MUTATOR),
  "own/precast.yaml": withRunner("child"),
  "own/a.yaml": pipeline("b", 1),
  "own/inner/Kptfile": kptfile(),
  "own/inner/a.yaml": pipeline("c", 1),
  "plain/Kptfile": kptfile(),
  "plain/a.yaml": pipeline("d", 1),
};
const OWNERS = {
  "a.step.precast.yaml": ["parent"],
  "own/a.step.precast.yaml": ["child"],
  "own/inner/a.step.precast.yaml": ["child"],
  "plain/a.step.precast.yaml": ["parent"],
};
const BY_KIND =
  "{exec: precast, configPath: precast.yaml, selectors: [{kind: Pipeline}, {annotations: {precast.dev/generated-by: step}}]}";

const TREES = {
  "subpackages": TREE,
  "a subpackage that runs precast through a script": {
    ...TREE,
    "own/Kptfile": kptfile("{exec: sh -c precast$NOTHING, configPath: precast.yaml}"),
  },
  "subpackages whose Kptfiles a selector hides": { ...TREE, Kptfile: kptfile(BY_KIND) },
};

for (const [name, files] of Object.entries(TREES)) {
  test(`with ${name}, each output exists once, made with the nearest settings`, async () => {
    using dir = scratch(files);
    const rendered = await kptRender(dir);
    assert.deepEqual(runners(rendered), OWNERS);
    assert.deepEqual(await kptRender(dir), rendered);
    assert.deepEqual(await kptRender(dir, "own"), rendered);
  });
}

test("precast render agrees with kpt on subpackages", async () => {
  using dir = scratch(TREE);
  const printed = objects(await output(PRECAST, ["render", dir.path]));
  assert.deepEqual(
    sortObjects(printed),
    sortObjects(objectsIn(await kptRender(dir)).filter((item) => !isLocalConfig(item))),
  );
});

test("a subpackage's work passes to its parent when it stops running precast, and back", async () => {
  using dir = scratch(TREE);
  const rendered = await kptRender(dir);
  dir.write({ "own/Kptfile": kptfile() });
  assert.deepEqual(Object.values(runners(await kptRender(dir))).flat(), Array(4).fill("parent"));
  dir.write({ "own/Kptfile": TREE["own/Kptfile"] });
  assert.deepEqual(await kptRender(dir), rendered);
});

test("a parent reaches into a subpackage only with a function that it names and the subpackage leaves out", async () => {
  const isInjected = async (functions) => {
    using dir = scratch({
      "Kptfile": kptfile(PRECAST_MUTATOR),
      "precast.yaml": settings(`{${functions}}`),
      "agent.yaml": SHOP["agent.yaml"],
      "web/Kptfile": kptfile(PRECAST_MUTATOR),
      "web/precast.yaml": settings("{functions: [snapshot]}"),
      "web/deployment.yaml": SHOP["web/deployment.yaml"],
    });
    const rendered = await kptRender(dir);
    assert.deepEqual(await kptRender(dir), rendered);
    return rendered["web/deployment.yaml"].includes("aperture-agent");
  };
  assert.deepEqual(
    [await isInjected("functions: [agent]"), await isInjected("functions: [step]")],
    [true, false],
  );
});

test("under a selector, nothing whose source is out of sight is pruned or undone", async () => {
  using dir = scratch(SHOP);
  const { Kptfile: _, ...rendered } = await kptRender(dir);
  const kinds = ["Pipeline", "FlinkJob", "Symphony", "Agent", "WorkflowTemplate"].map((kind) =>
    `{kind: ${kind}}`
  );
  for (
    const scope of [
      `exclude: [${kinds}]`,
      "selectors: [{kind: Secret}]",
      "exclude: [{kind: Deployment}, {kind: CronWorkflow}]",
    ]
  ) {
    dir.write({ Kptfile: kptfile(PRECAST_MUTATOR.replace("}", `, ${scope}}`)) });
    const { Kptfile: _, ...after } = await kptRender(dir);
    assert.deepEqual(after, rendered, scope);
  }
});

test("the documented selector keeps output current, and without it precast says what to add", async () => {
  using dir = scratch({
    "Kptfile": kptfile(BY_KIND),
    "precast.yaml": withRunner("r"),
    "a.yaml": pipeline("a", 2),
  });
  await kptRender(dir);
  dir.write({ "a.yaml": dir.read("a.yaml").replace("replicas: 2", "replicas: 1") });
  assert.deepEqual(runners(await kptRender(dir)), { "a.step.precast.yaml": ["r"] });

  dir.write({ Kptfile: kptfile(BY_KIND.replace(/, \{annotations.*?\}\}/, "")) });
  const { stderr } = await spawn("kpt", ["fn", "render", "--allow-exec"], { cwd: dir.path });
  assertMentions(stderr, "Pipeline", "annotations: {precast.dev/generated-by: step}");
});
