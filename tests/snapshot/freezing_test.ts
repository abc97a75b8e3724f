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
  note,
  object,
  OPTED_OUT,
  render,
  template,
} from "./fixtures.ts";

const build = template("build", mounting("scripts"));
const scripts = configMap("scripts");

Deno.test("copies come before their snapshot, and have the template as their source", async () => {
  const { items, of } = await render([build, scripts]);
  assert.deepEqual(items.slice(1, 3), [of("scripts"), of("build")]);
  assert.equal(note(of("scripts"), "source"), "WorkflowTemplate.argoproj.io/build");
  assert.deepEqual(items[0].metadata.annotations, {
    "precast.dev/snapshot-name": of("build").metadata.name,
  });
  assert.deepEqual(items[3], scripts);
});

Deno.test("an export from a cluster gives the clean file's output", async () => {
  const exported = (item) => ({
    ...item,
    status: { a: 1 },
    metadata: {
      ...item.metadata,
      uid: "1",
      managedFields: [{}],
      annotations: { "kubectl.kubernetes.io/last-applied-configuration": "{}" },
    },
  });
  const clean = await render([build, scripts]);
  const { items } = await render([build, scripts].map(exported));
  assert.deepEqual(items.slice(1, 3), clean.items.slice(1, 3));
});

Deno.test("sync options are joined with Prune=false only when retaining", async () => {
  const key = "argocd.argoproj.io/sync-options";
  const items = [template("t", {}, { annotations: { [key]: "Replace=true, Prune=confirm" } })];
  const optionsWith = async (retain) =>
    (await render(items, { settings: { retain } })).of("t").metadata.annotations[key];
  assert.equal(await optionsWith(true), "Replace=true,Prune=false");
  assert.equal(await optionsWith(false), "Replace=true, Prune=confirm");
});

Deno.test("line breaks in binaryData do not count", async () => {
  const copyOf = async (k) =>
    (await render([build, { ...scripts, binaryData: { k } }])).of("scripts");
  assert.deepEqual(await copyOf("YWJj\r\nZGVm\n"), await copyOf("YWJjZGVm"));
});

Deno.test("every ConfigMap is frozen, unless it opts out or a selector leaves it out", async () => {
  assert.equal((await render([build, scripts])).of("scripts").immutable, true);
  const optedOut = configMap("scripts", undefined, { annotations: OPTED_OUT });
  assert.deepEqual((await render([build, optedOut])).outputsOf("scripts"), []);

  const settings = { configMapSelector: { matchLabels: { a: "b" } } };
  assert.deepEqual((await render([build, scripts], { settings })).outputsOf("scripts"), []);
  const chosen = configMap("scripts", undefined, { annotations: CHOSEN });
  assert.equal((await render([build, chosen], { settings })).of("scripts").immutable, true);
});

Deno.test("selectors take expressions", async () => {
  const items = ["a", "b", undefined].map((tier) =>
    template(`t-${tier}`, {}, { labels: { tier } })
  );
  for (
    const [operator, values, expected] of [
      ["In", ["a"], ["t-a"]],
      ["NotIn", ["a"], ["t-b", "t-undefined"]],
      ["Exists", undefined, ["t-a", "t-b"]],
      ["DoesNotExist", [], ["t-undefined"]],
    ]
  ) {
    const templateSelector = { matchExpressions: [{ key: "tier", operator, values }] };
    const result = await render(items, { settings: { templateSelector } });
    assert.deepEqual(result.items.flatMap((item) => note(item, "snapshot-of") ?? []), expected);
  }
});

Deno.test("bad settings are errors that name the setting", async () => {
  const expression = (fields) => ({
    templateSelector: { matchExpressions: [{ key: "a", ...fields }] },
  });
  for (
    const [settings, ...words] of [
      [expression({ operator: "In" }), "values", "must not be empty"],
      [expression({ operator: "Exists", values: ["b"] }), "values", "must be empty"],
      [{ configMapSelector: { app: "web" } }, "configMapSelector.app", "unknown field"],
      [{ annotationPrefix: "a/b" }, "annotationPrefix", "DNS subdomain"],
      [{ templateQuiet: "30" }, "templateQuiet", "unit"],
      [{ templateQuiet: "-1s" }, "templateQuiet", "negative"],
    ]
  ) assertMentions((await render([], { settings })).errors, ...words);
});

Deno.test("all faults in the input are reported together", async () => {
  const { errors } = await render([
    object(ARGO, "WorkflowTemplate", "bare", {}),
    template("listed", []),
    template("labelled", {}, { labels: { version: 1.2 } }),
    template("waved", {}, { annotations: { "argocd.argoproj.io/sync-wave": -1 } }),
    template("unquoted", {}, { annotations: { "precast.dev/snapshot": false } }),
    build,
    configMap("scripts", { port: 80 }),
    deployment("web", ["env"]),
    configMap("env", ["a"]),
    cron("nightly", "build", { annotations: { "precast.dev/pins": "[" } }),
  ]);
  assertMentions(errors, "ci/bare: spec: is required");
  assertMentions(errors, "ci/listed: spec: must be a map");
  assertMentions(errors, "ci/labelled: metadata.labels.version", "quotes");
  assertMentions(errors, "ci/waved", "sync-wave", "quotes");
  assertMentions(errors, "ci/unquoted", "precast.dev/snapshot", "quotes");
  assertMentions(errors, "ci/scripts: data.port", "quotes");
  assertMentions(errors, "ci/env: data: must be a map");
  assertMentions(errors, "ci/nightly", "precast.dev/pins", "JSON object");
});

Deno.test("a missing object is a warning, or an error that names both", async () => {
  const items = [
    template("t", { ...mounting("c", "c"), ...calling("lib") }),
    deployment("web", ["c"]),
  ];
  for (const [onMissing, severity] of [["warn", "warnings"], ["error", "errors"]]) {
    const messages = (await render(items, { settings: { onMissing } }))[severity];
    assertMentions(messages, "ci/t: spec.volumes[0].configMap.name", "ConfigMap ci/c");
    assertMentions(messages, "ci/t", "WorkflowTemplate ci/lib");
    assertMentions(messages, "Deployment ci/web", "ConfigMap ci/c");
    assert.equal(messages.length, 3);
  }
});

Deno.test("what a run can do without, or finds for itself, is never missing", async () => {
  const { errors, warnings } = await render([
    template("t", {
      a: { configMap: { name: "optional", optional: true } },
      b: { configMapKeyRef: { name: "defaulted" }, default: "" },
      ...mounting("", "{{x}}", "cache", "lock"),
      memoize: { cache: { configMap: { name: "cache" } } },
      synchronization: { semaphore: { configMapKeyRef: { name: "lock" } } },
      artifactRepositoryRef: { configMap: "repositories" },
    }),
    argo("ClusterWorkflowTemplate", "shared", { ...mounting("c"), ...calling("lib") }),
    cron("nightly", "elsewhere"),
  ], { settings: { onMissing: "error" } });
  assert.deepEqual([errors, warnings], [[], []]);

  const settings = { onMissing: "error", followTemplateRefs: false };
  assert.deepEqual((await render([template("t", calling("lib"))], { settings })).errors, []);
});

Deno.test("a cache stays live where the same template mounts it", async () => {
  const spec = { ...mounting("scripts"), memoize: { cache: { configMap: { name: "scripts" } } } };
  assert.deepEqual((await render([template("t", spec), scripts])).of("t").spec, spec);
});

Deno.test("a namespace on a cluster template is ignored", async () => {
  const shared = (namespace) => argo("ClusterWorkflowTemplate", "shared", {}, { namespace });
  const start = argo("Workflow", "w", {
    workflowTemplateRef: { name: "shared", clusterScope: true },
  });
  const { of, one } = await render([shared("other"), start]);
  assert.equal(of("shared").metadata.namespace, undefined);
  assert.equal(
    of("shared").metadata.name,
    (await render([shared(undefined)])).of("shared").metadata.name,
  );
  assert.equal(one("Workflow").spec.workflowTemplateRef.name, of("shared").metadata.name);
});

Deno.test("a former name that two objects had resolves to neither", async () => {
  const annotations = { "internal.config.kubernetes.io/previousNames": "scripts,scripts" };
  const [a, b] = ["a", "b"].map((name) => configMap(name, undefined, { annotations }));
  assert.equal((await render([build, a])).outputsOf("a").length, 1);
  assertMentions((await render([build, a, b])).warnings, "ci/scripts is not in the input");
});

Deno.test("a Sensor's Workflows are pinned in their own namespace, unless an event chooses", async () => {
  const trigger = (type, { namespace, dest, kind = "Workflow" } = {}) => ({
    template: {
      [type]: {
        source: {
          resource: { kind, metadata: { namespace }, spec: { workflowTemplateRef: { name: "t" } } },
        },
        parameters: dest && [{ dest }],
      },
    },
  });
  const triggers = [
    trigger("k8s"),
    trigger("argoWorkflow", { namespace: "other", dest: "spec.arguments.parameters.0.value" }),
    trigger("k8s", { dest: "metadata.namespace" }),
    trigger("k8s", { dest: "spec.workflowTemplateRef.name" }),
    trigger("k8s", { kind: "ProjectDelivery" }),
    trigger("custom"),
  ];
  const { outputsOf, one } = await render([
    template("t", { a: 1 }),
    template("t", { a: 2 }, { namespace: "other" }),
    argo("Sensor", "s", { triggers }),
  ]);
  assert.deepEqual(
    one("Sensor").spec.triggers.map(({ template }) =>
      Object.values(template)[0].source.resource.spec.workflowTemplateRef.name
    ),
    [...outputsOf("t").map(({ metadata }) => metadata.name), "t", "t", "t", "t"],
  );
});

Deno.test("workloads share one copy of each ConfigMap that has not opted out", async () => {
  const labels = { frozen: "yes" };
  const { of, one } = await render([
    deployment("selected", ["scripts", "live"], { labels }),
    deployment("declined", ["scripts"], { labels, annotations: OPTED_OUT }),
    object("example.com/v1", "Chosen", "a", { spec: mounting("scripts") }, { annotations: CHOSEN }),
    object("example.com/v1", "Labelled", "b", { spec: mounting("scripts") }, { labels }),
    scripts,
    configMap("live", {}, { annotations: OPTED_OUT }),
  ], {
    settings: {
      workloadSelector: { matchLabels: labels },
      configMapSelector: { matchLabels: labels },
    },
  });
  const { name } = of("scripts").metadata;
  const volumesOf = (name) => one("Deployment", name).spec.template.spec.volumes;
  assert.deepEqual(volumesOf("selected"), mounting(name, "live").volumes);
  assert.deepEqual(volumesOf("declined"), mounting("scripts").volumes);
  assert.deepEqual(one("Chosen").spec, mounting(name));
  assert.deepEqual(one("Labelled").spec, mounting("scripts"));
  assert.equal(note(one("Chosen"), "pins"), `{"${name}":"scripts"}`);
  assert.equal(note(one("ConfigMap", "scripts"), "snapshot-name"), name);
  assert.equal(note(of("scripts"), "source"), "ConfigMap/scripts");
});

Deno.test("a local-config template is not frozen, and asking for it gives a warning", async () => {
  const local = template("t", {}, { annotations: { ...LOCAL, ...CHOSEN } });
  const { items, warnings } = await render([local]);
  assert.deepEqual(items, [local]);
  assertMentions(warnings, "ci/t", "local-config template is never frozen");
});

Deno.test("a ConfigMap that SOPS has encrypted stays live", async () => {
  const { of, outputsOf } = await render([build, { ...scripts, sops: { version: "3" } }]);
  assert.deepEqual([of("build").spec, outputsOf("scripts")], [build.spec, []]);
});
