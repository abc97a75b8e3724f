// With no settings, every run keeps one version, wherever its steps are written.
import assert from "node:assert/strict";
import { scratch } from "../support/files.ts";
import { stream } from "../support/kpt.ts";
import { precast } from "../support/process.ts";
import { assertMentions, objects, sortObjects } from "../support/run.ts";
import {
  ARGO,
  argo,
  calling,
  configMap,
  cron,
  mounting,
  note,
  renderByDefault as render,
  replacing,
  template,
} from "./fixtures.ts";

const [scripts, lib] = [configMap("scripts"), template("lib")];
const steps = (configMap = "scripts", library = "lib") => ({
  ...mounting(configMap),
  ...calling(library),
  hooks: { exit: { templateRef: { name: library } } },
});
const UNDO = { pinSources: false, templateSelector: { matchLabels: { no: "ne" } } };
const frozen = ({ of }, ...sources) => sources.map((source) => of(source).metadata.name);

Deno.test("a template is pinned, and what starts it is left as it is", async () => {
  const nightly = cron("nightly", "build");
  const result = await render([scripts, lib, template("build", steps()), nightly]);
  const { spec } = result.one("WorkflowTemplate", "build");
  assert.deepEqual(spec, steps(...frozen(result, "scripts", "lib")));
  assert.deepEqual([result.one("CronWorkflow"), result.warnings, result.infos], [nightly, [], []]);
});

const trigger = (spec) => ({
  template: { k8s: { source: { resource: { apiVersion: ARGO, kind: "Workflow", spec } } } },
});
const WRAPPERS = {
  Workflow: (spec) => spec,
  CronWorkflow: (workflowSpec) => ({ workflowSpec }),
  Sensor: (spec) => ({ triggers: [trigger(spec)] }),
};

for (const [kind, wrap] of Object.entries(WRAPPERS)) {
  Deno.test(`the steps of a ${kind} are pinned as a template's are, and can be undone`, async () => {
    const items = [scripts, lib, argo(kind, "own", wrap(steps()))];
    const result = await render(items);
    assert.deepEqual(result.one(kind).spec, wrap(steps(...frozen(result, "scripts", "lib"))));
    assert.deepEqual((await render(result.items, { settings: UNDO })).items, items);

    const unfollowed = await render(items, { settings: { followTemplateRefs: false } });
    assert.deepEqual(unfollowed.one(kind).spec, wrap(steps(...frozen(unfollowed, "scripts"))));
  });
}

Deno.test("a volume beside workflowTemplateRef is pinned, though the template's name stays", async () => {
  const spec = (name) => ({ workflowTemplateRef: { name: "lib" }, ...mounting(name) });
  const result = await render([scripts, lib, argo("Workflow", "own", spec("scripts"))]);
  assert.deepEqual(result.one("Workflow").spec, spec(...frozen(result, "scripts")));
});

const child = (library, configMap, namespace = "'{{workflow.namespace}}'") =>
  `apiVersion: argoproj.io/v1alpha1
kind: Workflow # the child
metadata:
  generateName: child-{{inputs.parameters.n}}-
  namespace: ${namespace}
spec:
  priority: {{inputs.parameters.n}}
  workflowTemplateRef: {name: "${library}"}
  volumes:
  - configMap:
      name: ${configMap}
`;
const starting = (manifest) => ({ templates: [{ resource: { action: "create", manifest } }] });
const parent = template("parent", starting(child("lib", "scripts")));

Deno.test("a child Workflow is pinned, and keeps its text but for the names", async () => {
  const items = [scripts, lib, parent];
  const result = await render(items);
  const expected = starting(child(...frozen(result, "lib", "scripts")));
  assert.deepEqual(result.one("WorkflowTemplate", "parent").spec, expected);
  assert.deepEqual(result.of("parent").spec, expected);
  assert.deepEqual((await render(result.items, { settings: UNDO })).items, items);

  const edit = template("lib", { entrypoint: "new" });
  const [again, fresh] = [result.items, items].map((items) => render(replacing(items, edit)));
  assert.deepEqual(sortObjects((await again).items), sortObjects((await fresh).items));
  assert.notDeepEqual(frozen(await fresh, "parent"), frozen(result, "parent"));
});

Deno.test("so is a child in JSON, and a child of a CronWorkflow", async () => {
  const json = (name) =>
    JSON.stringify({ kind: "Workflow", spec: { workflowTemplateRef: { name } } }, null, 1);
  const result = await render([
    lib,
    argo("CronWorkflow", "c", { workflowSpec: starting(json("lib")) }),
  ]);
  const { workflowSpec } = result.one("CronWorkflow").spec;
  assert.deepEqual(workflowSpec, starting(json(...frozen(result, "lib"))));
});

Deno.test("a child stays live without followTemplateRefs, or in a namespace not known", async () => {
  const { of } = await render([scripts, lib, parent], { settings: { followTemplateRefs: false } });
  assert.deepEqual(of("parent").spec, parent.spec);
  for (const namespace of ["other", "'{{inputs.parameters.ns}}'"]) {
    const source = template("parent", starting(child("lib", "scripts", namespace)));
    assert.deepEqual((await render([scripts, lib, source])).of("parent").spec, source.spec);
  }
});

Deno.test("render, diff and graph follow the references of a child", async () => {
  using dir = scratch({
    "old.yaml": stream(parent, scripts, lib),
    "new.yaml": stream(parent, scripts, template("lib", { entrypoint: "new" })),
  });
  const run = async (...args) =>
    (await precast([...args, "--set=functions=snapshot"], { cwd: dir.path })).stdout;
  const order = objects(await run("render", "old.yaml"))
    .map((item) =>
      note(item, "snapshot-of") ? `${note(item, "snapshot-of")}@` : item.metadata.name
    );
  assert.ok(order.indexOf("lib@") < Math.min(order.indexOf("parent"), order.indexOf("parent@")));

  const report = await run("diff", "old.yaml", "new.yaml");
  assertMentions(report, "new version", "ci/lib", "ci/parent");
  assert.doesNotMatch(report, /workflowTemplateRef/);

  using live = scratch({ "old.yaml": stream(template("parent", starting("")), scripts, lib) });
  const edges = (graph) => graph.match(/->/g).length;
  const bare = await precast(["graph", "old.yaml", "--set=functions=snapshot"], { cwd: live.path });
  assert.ok(edges(await run("graph", "old.yaml")) > edges(bare.stdout));
});

Deno.test("a name that stands in a parameter gives a warning", async () => {
  const given = (parameter) => ({ arguments: { parameters: [{ name: "p", ...parameter }] } });
  const using = (name, more) => template("t", { ...mounting(name), ...more });
  const name = "{{workflow.parameters.p}}";
  for (
    const items of [
      [using(name, given({ value: "scripts" }))],
      [using("scr{{ inputs.parameters.p }}", given({ enum: ["x", "ipts"] }))],
      [using("{{item}}", { withItems: ["scripts"] })],
      [
        using(name),
        argo("Workflow", "w", {
          workflowTemplateRef: { name: "t" },
          ...given({ value: "scripts" }),
        }),
      ],
      [argo("Workflow", "w", { ...mounting(name), ...given({ default: "scripts" }) })],
    ]
  ) {
    const { warnings } = await render([scripts, ...items]);
    assertMentions(warnings, "ConfigMap ci/scripts", "[snapshot/name-in-parameter]");
  }
  for (const value of ["elsewhere", `${name}${name}`]) {
    assert.deepEqual((await render([scripts, using(name, given({ value }))])).warnings, []);
  }
});

Deno.test("a snapshot that a WorkflowEventBinding starts leaves room for the run's name", async () => {
  const name = "customer-data-export-to-warehouse-nightly";
  const binding = argo("WorkflowEventBinding", "b", { submit: { workflowTemplateRef: { name } } });
  const settings = { pin: true, naming: "source" };
  const result = await render([template(name), binding], { settings });
  const pinned = result.one("WorkflowEventBinding").spec.submit.workflowTemplateRef.name;
  assert.deepEqual([[pinned], pinned.length], [frozen(result, name), 57]);
  assert.equal(frozen(await render([template(name)], { settings }), name)[0].length, 58);
});
