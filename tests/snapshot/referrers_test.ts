// What starts a template: Sensors, hooks, their own ConfigMaps, and names that nearly fit.
import assert from "node:assert/strict";
import { assertMentions } from "../support/run.ts";
import {
  ARGO,
  argo,
  calling,
  CHOSEN,
  configMap,
  cron,
  deployment,
  LOCAL,
  mounting,
  render,
  template,
  without,
} from "./fixtures.ts";

const build = template("build");
const scripts = configMap("scripts");
const NOTHING = { settings: { templateSelector: { matchLabels: { nothing: "has-this" } } } };

const workflow = (name, more = {}) => ({
  apiVersion: ARGO,
  kind: "Workflow",
  spec: { workflowTemplateRef: { name }, ...more },
});
const submitting = (source, more = {}) => ({ template: { argoWorkflow: { source, ...more } } });
const sensor = (...triggers) => argo("Sensor", "s", { triggers });

Deno.test("a trigger stays as written only if its event can change what it starts", async () => {
  const trigger = (name, { outer, inner, args }) => ({
    parameters: [{ dest: outer ?? "name" }],
    ...submitting({ resource: workflow(name) }, {
      parameters: [{ dest: inner ?? "metadata.name" }],
      args: args ?? [],
    }),
  });
  const inside = "argoWorkflow.source.resource";
  for (
    const [fields, isPinned] of [
      [{ outer: `${inside}.spec.workflowTemplateRef.name` }, false],
      [{ outer: `${inside}.metadata.namespace` }, false],
      [{ outer: `${inside}.spec` }, false],
      [{ outer: "argoWorkflow.source" }, false],
      [{ inner: "metadata" }, false],
      [{ inner: "spec" }, false],
      [{ args: ["--namespace=other"] }, false],
      [{ outer: `${inside}.spec.arguments.parameters.0.value` }, true],
      [{ outer: "argoWorkflow.parameters.0.src.value" }, true],
      [{ inner: "metadata.labels.a", args: ["--name", "a"] }, true],
    ]
  ) {
    const { of, one, warnings } = await render([build, sensor(trigger("build", fields))]);
    const name = isPinned ? of("build").metadata.name : "build";
    assert.deepEqual(one("Sensor").spec.triggers, [trigger(name, fields)], JSON.stringify(fields));
    assert.deepEqual(warnings, []);
  }
});

Deno.test("inline sources and created CronWorkflows are pinned, and unpinned again", async () => {
  const triggers = (name) => [
    submitting({
      inline: `# a run\nkind: Workflow\nspec: {workflowTemplateRef: {name: ${name}}}\n`,
    }),
    submitting({ inline: JSON.stringify(workflow(name)) }),
    { template: { k8s: { source: { resource: cron("c", name) } } } },
    submitting({ inline: "not: [yaml" }),
  ];
  const items = [build, sensor(...triggers("build"))];
  const first = await render(items);
  assert.deepEqual(first.one("Sensor").spec.triggers, triggers(first.of("build").metadata.name));
  assert.deepEqual((await render(first.items)).items, first.items);
  assert.deepEqual((await render(first.items, NOTHING)).items, items);
});

Deno.test("a submit-from trigger stays live, with a warning unless sources are pinned", async () => {
  const from = (name) =>
    submitting({ resource: { kind: "WorkflowTemplate", metadata: { name } } }, {
      operation: "submit-from",
    });
  const items = [build, sensor(from("elsewhere"), from("build"))];
  const { one, warnings } = await render(items);
  assert.deepEqual(one("Sensor"), items[1]);
  assert.equal(warnings.length, 1);
  assertMentions(warnings, "triggers[1]", "pinSources", "snapshot/unpinned-trigger");
  for (const settings of [{ pinSources: true }, { pin: false }]) {
    assert.deepEqual((await render(items, { settings })).warnings, []);
  }
});

const own = (name, library = "build") => ({
  ...mounting(name),
  podSpecPatch: `volumes: [{configMap: {name: ${name}}}] # {{p}}`,
  ...calling(library),
});
const nightly = argo("CronWorkflow", "nightly", { workflowSpec: own("scripts") });

Deno.test("a pinned referrer's own ConfigMaps are frozen, in the copy that workloads share", async () => {
  const items = [scripts, build, nightly, deployment("web", ["scripts"])];
  const first = await render(items);
  const [copy, snapshot] = ["scripts", "build"].map((source) => first.of(source).metadata.name);
  assert.deepEqual(first.one("CronWorkflow").spec.workflowSpec, own(copy, snapshot));
  assert.deepEqual(first.one("Deployment").spec, deployment("web", [copy]).spec);
  assert.deepEqual((await render(first.items)).items, first.items);
  assert.deepEqual((await render(without(first.items, "web"), NOTHING)).items, items.slice(0, 3));
});

Deno.test("a referrer's local-config ConfigMap stays pinned in output that is fed back", async () => {
  const local = configMap("scripts", undefined, { annotations: LOCAL });
  const applied = without((await render([local, build, nightly])).items, "scripts");
  assert.equal(applied.filter(({ kind }) => kind === "ConfigMap").length, 1);
  assert.deepEqual((await render(applied)).items, applied);
});

Deno.test("its ConfigMaps stay live if it is not pinned, or they are not selected", async () => {
  const alone = argo("Workflow", "alone", mounting("scripts"));
  assert.deepEqual((await render([scripts, build, alone])).outputsOf("scripts"), []);
  const items = [scripts, build, nightly];
  assert.deepEqual((await render(items, { settings: { pin: false } })).outputsOf("scripts"), []);
  const { outputsOf } = await render(items, {
    settings: { configMapSelector: { matchLabels: { a: "b" } } },
  });
  assert.deepEqual(outputsOf("scripts"), []);
});

Deno.test("of a Sensor's ConfigMaps, only those that a pinned trigger fixes are frozen", async () => {
  const make = (snapshot, copy) =>
    argo("Sensor", "s", {
      template: mounting("scripts"),
      triggers: [
        submitting({ resource: workflow(snapshot, mounting(copy, "scripts")) }, {
          parameters: [{ dest: "spec.volumes.1.configMap.name" }],
        }),
        submitting({ resource: workflow("elsewhere", mounting("scripts")) }),
      ],
    });
  const { of, one } = await render([scripts, build, make("build", "scripts")]);
  assert.deepEqual(
    one("Sensor").spec,
    make(of("build").metadata.name, of("scripts").metadata.name).spec,
  );
});

Deno.test("a ConfigMap that is written to stays live, whoever reads it", async () => {
  const calendar = { calendar: { e: { persistence: { configMap: { name: "scripts" } } } } };
  const eventSource = argo("EventSource", "cal", calendar, { annotations: CHOSEN });
  const readers = [template("build", mounting("scripts")), nightly, deployment("web", ["scripts"])];
  const marked = (metadata) => configMap("scripts", undefined, metadata);
  for (
    const items of [
      [scripts, eventSource],
      [scripts, template("cached", { memoize: { cache: { configMap: { name: "scripts" } } } })],
      [marked({ labels: { "workflows.argoproj.io/configmap-type": "Cache" } })],
      [marked({ annotations: { "service.beta.openshift.io/inject-cabundle": "true" } })],
      [marked({ annotations: { "replicator.v1.mittwald.de/replicate-from": "a/b" } })],
    ]
  ) {
    const { outputsOf, warnings, errors } = await render([...items, ...readers]);
    assert.deepEqual([outputsOf("scripts"), warnings, errors], [[], [], []]);
  }
  // Argo Events makes it, if it is not there.
  assert.deepEqual((await render([eventSource])).warnings, []);
  const other = { ...eventSource, apiVersion: "example.com/v1", kind: "Store" };
  assert.equal((await render([scripts, other])).outputsOf("scripts").length, 1);
});

Deno.test("a near miss warns, and a template of another application does not", async () => {
  const templates = [
    build,
    template("deploy-eu"),
    template("etl-v1"),
    template("bare", {}, { namespace: undefined }),
    argo("ClusterWorkflowTemplate", "shared", {}),
  ];
  const warningsFor = async (name, metadata?, settings?) =>
    (await render([...templates, cron("c", name, metadata)], { settings })).warnings;
  for (const name of ["biuld", "buld", "builds", "built"]) {
    assertMentions(await warningsFor(name), `ci/${name} is not`, "ci/build is", "near-miss");
  }
  assertMentions(await warningsFor("bare"), "WorkflowTemplate bare is", "defaultNamespace");
  assertMentions(await warningsFor("build", { namespace: undefined }), "defaultNamespace");
  assertMentions(await warningsFor("shared"), "clusterScope");
  assertMentions(await warningsFor("biuld", {}, { pin: false, pinSources: true }), "near-miss");

  for (const name of ["release", "deploy-us", "etl-v2", "build-arm"]) {
    assert.deepEqual(await warningsFor(name), [], name);
  }
  assert.deepEqual(await warningsFor("build", { namespace: "other" }), []);
  assert.deepEqual(await warningsFor("bare", {}, { defaultNamespace: "ci" }), []);
  assert.deepEqual(await warningsFor("built", {}, { external: ["WorkflowTemplate/built"] }), []);
});

const [ARGO_HOOK, HELM_HOOK] = ["argocd.argoproj.io/hook", "helm.sh/hook"];
const WAVE = "argocd.argoproj.io/sync-wave";

Deno.test("a hook is pinned only if the snapshot is there when it runs", async () => {
  for (
    const [annotations, isPinned, appliedBy] of [
      [{ [ARGO_HOOK]: "PreSync" }, false],
      [{ [ARGO_HOOK]: "PreSync" }, false, "argocd"],
      [{ [ARGO_HOOK]: "SyncFail" }, false],
      [{ [ARGO_HOOK]: "PreDelete" }, false],
      [{ [ARGO_HOOK]: "PostDelete" }, false],
      [{ [HELM_HOOK]: "post-install, pre-upgrade" }, false],
      [{ [ARGO_HOOK]: "Sync", [WAVE]: "-1" }, false],
      [{ [ARGO_HOOK]: "Sync", [WAVE]: "1" }, true],
      [{ [ARGO_HOOK]: "PostSync", [WAVE]: "-1" }, true],
      [{ [HELM_HOOK]: "post-upgrade" }, true],
    ]
  ) {
    const hook = argo("Workflow", "migrate", own("scripts"), { annotations });
    const { of, one, infos } = await render([scripts, build, hook], { spec: { appliedBy } });
    if (isPinned) {
      assert.deepEqual(
        one("Workflow").spec,
        own(of("scripts").metadata.name, of("build").metadata.name),
      );
    } else {
      assert.deepEqual(one("Workflow"), hook);
      assertMentions(infos, "ci/migrate", "stays live");
    }
  }
});

Deno.test("a template that is an early hook keeps its own references live", async () => {
  const hook = template("t", mounting("scripts"), { annotations: { [ARGO_HOOK]: "PreSync" } });
  const settings = { pinSources: true };
  const { one, warnings } = await render([hook, scripts], { settings });
  assert.deepEqual([one("WorkflowTemplate", "t").spec, warnings], [hook.spec, []]);
  const local = configMap("scripts", undefined, { annotations: LOCAL });
  assertMentions((await render([hook, local], { settings })).errors, "ci/t", "early-hook");
});

Deno.test("output is a hook like its source only if that runs before every sync", async () => {
  for (
    const [key, phases, isHook] of [
      [ARGO_HOOK, "PreSync", true],
      [HELM_HOOK, "pre-install,pre-upgrade", true],
      [HELM_HOOK, "pre-install", false],
      [ARGO_HOOK, "PostSync", false],
    ]
  ) {
    const metadata = { annotations: { [key]: phases } };
    const { of } = await render([
      template("t", mounting("scripts"), metadata),
      configMap("scripts", undefined, metadata),
    ]);
    for (const source of ["t", "scripts"]) {
      assert.equal(of(source).metadata.annotations[key], isHook ? phases : undefined);
    }
  }
});

Deno.test("a selector that hides the template does not unpin a referrer's own ConfigMaps", async () => {
  const view = "selection";
  const first = await render([scripts, build, nightly], { view });
  const { one } = await render(without(first.items, "build"), { view });
  assert.deepEqual(one("CronWorkflow").spec, first.one("CronWorkflow").spec);
});
