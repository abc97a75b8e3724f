// Which copies are shared, what they leave behind, and what needs none.
import assert from "node:assert/strict";
import { scratch } from "../support/files.ts";
import { stream } from "../support/kpt.ts";
import { output, PRECAST, testWith } from "../support/process.ts";
import { objects, precastConfig, sortObjects } from "../support/run.ts";
import {
  calling,
  configMap,
  deployment,
  LOCAL,
  mounting,
  note,
  renderByDefault,
  replacing,
  template,
  without,
} from "./fixtures.ts";

const SHARING = { naming: "source", workloadMode: "copy" };
const render = (items, options = {}) => renderByDefault(items, { settings: SHARING, ...options });
const namesOf = (items) => items.map(({ metadata }) => metadata.name).sort();
const callers = ["a", "b"].map((name) =>
  template(name, { ...mounting("scripts"), ...calling("lib") })
);
const users = [...callers, template("lib"), deployment("web", ["scripts"])];
const local = configMap("scripts", undefined, { annotations: LOCAL, labels: { loki_rule: "" } });

Deno.test("with naming: source all share one copy, which an edit of a library does not move", async () => {
  const before = await render([configMap("scripts"), ...users]);
  const after = await render(replacing(before.items, template("lib", { entrypoint: "new" })));
  assert.notEqual(after.of("a").metadata.name, before.of("a").metadata.name);
  assert.deepEqual(after.of("scripts"), before.of("scripts"));
  assert.deepEqual(after.of("b").spec.volumes, mounting(...namesOf([after.of("scripts")])).volumes);
});

Deno.test("a shared copy stands in for a ConfigMap that the input lacks", async () => {
  for (const appliedBy of [undefined, "argocd"]) {
    const spec = { appliedBy };
    const applied = without((await render([local, ...users], { spec })).items, "scripts");
    assert.deepEqual((await render(applied, { spec })).items, applied);

    const edit = template("lib", { entrypoint: "new" });
    const fresh = await render(replacing([local, ...users], edit), { spec });
    assert.deepEqual(
      sortObjects((await render(replacing(applied, edit), { spec })).items),
      sortObjects(without(fresh.items, "scripts")),
    );
  }
});

Deno.test("so does a copy that one snapshot had to itself", async () => {
  const old = await renderByDefault([local, ...users.slice(0, 3)]);
  const fresh = await render([local, ...users.slice(0, 3)]);
  const { items } = await render(without(old.items, "scripts"));
  assert.deepEqual(namesOf(items), namesOf(without(fresh.items, "scripts")));
});

Deno.test("a selector that hides a ConfigMap and the snapshots moves no name", async () => {
  const view = "selection";
  const first = await render([configMap("scripts"), ...users.slice(0, 3)], { view });
  const shown = without(first.items, "scripts")
    .filter((item) => item.kind === "ConfigMap" || !note(item, "snapshot-of"));
  assert.deepEqual(
    namesOf((await render(shown, { view })).items),
    namesOf(without(first.items, "scripts")),
  );
});

Deno.test("two Applications with one local-config ConfigMap make copies of their own", async () => {
  const spec = { appliedBy: "argocd" };
  const copyFor = async (user) => (await render([local, user], { spec })).of("scripts");
  const hook = deployment("c", ["scripts"]);
  hook.metadata.annotations = {
    ...hook.metadata.annotations,
    "argocd.argoproj.io/hook": "PostSync",
  };
  const all = [deployment("a", ["scripts"]), template("a", mounting("scripts")), hook];
  const copies = await Promise.all(all.map(copyFor));
  assert.equal(new Set(namesOf(copies)).size, 3);
  assert.deepEqual(copies.map((copy) => note(copy, "used-by-hook")), [
    undefined,
    undefined,
    "true",
  ]);
  assert.deepEqual(
    namesOf((await render([local, ...all], { spec })).outputsOf("scripts")),
    namesOf(copies),
  );
});

Deno.test("a copy leaves behind the labels by which ConfigMaps are discovered", async () => {
  const kept = { team: "a", version: "1", "workflows.argoproj.io/configmap-type": "Parameter" };
  const labels = {
    ...kept,
    grafana_dashboard: "1",
    grafana_datasource: "shop",
    loki_rule: "",
    "openpolicyagent.org/policy": "rego",
    ours: "true",
    boards: "shop",
  };
  const sidecar = deployment("grafana", [], {});
  sidecar.spec.template.spec.containers = [
    { image: "k8s-sidecar:1", env: [{ name: "LABEL", value: "boards" }] },
  ];
  const { outputsOf, one } = await renderByDefault(
    [configMap("scripts", undefined, { labels }), ...users, sidecar],
    { settings: { workloadMode: "copy" } },
  );
  assert.deepEqual(outputsOf("scripts").map(({ metadata }) => metadata.labels), [kept, kept, kept]);
  assert.deepEqual(one("ConfigMap", "scripts").metadata.labels, labels);
});

testWith(["kustomize"], "what kustomize names after its content gets no second copy", async () => {
  const settings = { ...SHARING, workloadSelector: {}, secretSelector: {} };
  const annotations = { ...LOCAL, "config.kubernetes.io/function": "exec: {path: precast}" };
  const web = deployment("web", ["scripts"], {});
  web.spec.template.spec.containers[0].envFrom = [{ secretRef: { name: "key" } }];
  using dir = scratch({
    "app.yaml": stream(template("t", { podSpecPatch: JSON.stringify(mounting("scripts")) }), web),
    "precast.yaml": stream({
      ...precastConfig({ functions: ["snapshot"], snapshot: settings }),
      metadata: { name: "settings", annotations },
    }),
    "logo": new Uint8Array([0xff, 0xfe]),
    "kustomization.yaml": `resources: [app.yaml]
namePrefix: prod-
configMapGenerator: [{name: scripts, namespace: ci, literals: ["run=a <é> && b"], files: [logo]}]
secretGenerator: [{name: key, namespace: ci, literals: [k=v]}]
transformers: [precast.yaml]
`,
  });
  const built = objects(
    await output("kustomize", ["build", "--enable-alpha-plugins", "--enable-exec", dir.path]),
  );
  const rendered = objects(await output(PRECAST, ["render", "--strict", dir.path]));
  assert.deepEqual(namesOf(rendered), namesOf(built));

  for (const items of [built, rendered, (await render(built, { settings })).items]) {
    const ofKind = (kind) => items.filter((item) => item.kind === kind);
    const expected = mounting(...namesOf(ofKind("ConfigMap")));
    assert.equal(expected.volumes.length, 1);
    const patches = ofKind("WorkflowTemplate").map(({ spec }) => JSON.parse(spec.podSpecPatch));
    assert.deepEqual(patches, [expected, expected]);
    const { metadata, spec } = ofKind("Deployment")[0].spec.template;
    assert.deepEqual([spec.volumes, metadata.annotations], [expected.volumes, undefined]);
  }

  const { name } = built.find(({ kind }) => kind === "ConfigMap").metadata;
  const edited = await render([configMap(name), template("t", mounting(name))]);
  assert.equal(edited.of(name).immutable, true);
});
