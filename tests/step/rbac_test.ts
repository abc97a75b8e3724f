import assert from "node:assert/strict";
import { scratch } from "../support/files.ts";
import { output, testWith } from "../support/process.ts";
import { objects } from "../support/run.ts";
import { copy, D, namesOf, pipeline, render } from "./support.ts";

const RBAC = { rbac: true };
const orders = pipeline([copy({ sources: [{ kafka: { topic: "t" } }] })]);
const returns = pipeline([copy({ sinks: [{ stan: { name: "eu", subject: "s" } }] })], {
  name: "returns",
});
const account = (name) => ({
  apiVersion: "v1",
  kind: "ServiceAccount",
  metadata: { name, namespace: "shop" },
});
const BOTH = [
  {
    apiGroups: [""],
    resources: ["secrets"],
    resourceNames: ["dataflow-kafka-default", "dataflow-stan-eu"],
    verbs: ["get"],
  },
  {
    apiGroups: [D],
    resources: ["steps/status"],
    resourceNames: ["orders-copy", "returns-copy"],
    verbs: ["patch"],
  },
];

Deno.test("sources share one set of objects, which comes before their Pods", async () => {
  const { items, one } = await render([orders, returns], RBAC);
  assert.deepEqual(namesOf(items), [
    "Pipeline/orders",
    "ServiceAccount/pipeline",
    "Role/dataflow-pipeline",
    "RoleBinding/dataflow-pipeline",
    "Pod/orders-copy-0",
    "Pipeline/returns",
    "Pod/returns-copy-0",
  ]);
  assert.deepEqual(one("Role").rules, BOTH);
  const { roleRef, subjects } = one("RoleBinding");
  assert.equal(roleRef.name, "dataflow-pipeline");
  assert.deepEqual(subjects, [{ kind: "ServiceAccount", name: "pipeline", namespace: "shop" }]);
});

Deno.test("each namespace and account has its own", async () => {
  const steps = [copy(), copy({ name: "b", serviceAccountName: "other" })];
  const { all } = await render([pipeline(steps), pipeline([copy()], { namespace: "eu" })], RBAC);
  assert.deepEqual(
    all("Role").map(({ metadata, rules }) => [metadata.namespace, metadata.name, rules.length]),
    [["shop", "dataflow-pipeline", 1], ["shop", "dataflow-other", 1], [
      "eu",
      "dataflow-pipeline",
      1,
    ]],
  );
  assert.equal(all("ServiceAccount").length, 3);
});

Deno.test("with no broker, no Secret can be read", async () => {
  const { rules } = (await render([pipeline([copy()])], RBAC)).one("Role");
  assert.deepEqual(rules.map(({ resources }) => resources), [["steps/status"]]);
});

Deno.test("the user's ServiceAccount, and Kubernetes' own, are only bound", async () => {
  const written = await render([account("pipeline"), orders], RBAC);
  assert.deepEqual(written.all("ServiceAccount"), [account("pipeline")]);
  assert.equal(written.one("RoleBinding").subjects[0].name, "pipeline");

  const builtIn = await render([pipeline([copy({ serviceAccountName: "default" })])], RBAC);
  assert.deepEqual(builtIn.all("ServiceAccount"), []);
});

for (const view of ["selection", "list"]) {
  Deno.test(`in a ${view} view, a source out of sight keeps its access`, async () => {
    const { items } = await render([orders, returns], RBAC);
    for (const hidden of ["orders", "returns"]) {
      const seen = items.filter(({ metadata }) => metadata.name !== hidden);
      for (const settings of [RBAC, { rbac: false }]) {
        const again = await render(seen, settings, { view });
        assert.deepEqual(namesOf(again.items).sort(), namesOf(seen).sort());
        assert.deepEqual(again.one("Role").rules, BOTH);
      }
    }
  });
}

Deno.test("a selection that hides the user's ServiceAccount gets no second one", async () => {
  const { items: [_, ...seen] } = await render([account("pipeline"), orders], RBAC);
  assert.deepEqual((await render(seen, RBAC, { view: "selection" })).all("ServiceAccount"), []);
});

Deno.test("in a whole package, a deleted source loses its access", async () => {
  const { items } = await render([orders, returns], RBAC);
  const left = items.filter(({ metadata }) => metadata.name !== "orders");
  const { rules } = (await render(left, RBAC, { view: "full" })).one("Role");
  assert.deepEqual(rules, (await render([returns], RBAC)).one("Role").rules);
});

const kptfile = (name) =>
  `apiVersion: kpt.dev/v1
kind: Kptfile
metadata:
  name: ${name}
pipeline:
  mutators:
    - exec: precast step
      configMap: {rbac: "true"}
`;

testWith(["kpt"], "a package and its subpackage share an account, with a Role each", async () => {
  using dir = scratch({
    "Kptfile": kptfile("shop"),
    "orders.json": JSON.stringify(orders),
    "sub/Kptfile": kptfile("sub"),
    "sub/returns.json": JSON.stringify(returns),
  });
  const kpt = () => output("kpt", ["fn", "render", "--allow-exec", dir.path]);
  await kpt();
  const first = dir.files();
  assert.deepEqual(namesOf(objects(first["orders.step.precast.yaml"])), [
    "Role/dataflow-pipeline-parent",
    "RoleBinding/dataflow-pipeline-parent",
    "Pod/orders-copy-0",
  ]);
  assert.equal(objects(first["sub/returns.step.precast.yaml"]).length, 4);
  await kpt();
  assert.deepEqual(dir.files(), first);
});

testWith(["kustomize"], "a ServiceAccount that kustomize has renamed is still found", async () => {
  const annotations = { "config.kubernetes.io/function": "exec: {path: precast}" };
  using dir = scratch({
    "kustomization.yaml": "{namePrefix: eu-, resources: [a.json, b.json], transformers: [p.json]}",
    "a.json": JSON.stringify(account("pipeline")),
    "b.json": JSON.stringify(orders),
    "p.json": JSON.stringify({
      apiVersion: "precast.dev/v1alpha1",
      kind: "Precast",
      metadata: { name: "settings", annotations },
      spec: { functions: ["step"], step: RBAC },
    }),
  });
  const built = objects(
    await output("kustomize", ["build", "--enable-alpha-plugins", "--enable-exec", dir.path]),
  );
  const [accounts, [pod], [binding]] = ["ServiceAccount", "Pod", "RoleBinding"].map((kind) =>
    built.filter((item) => item.kind === kind)
  );
  assert.deepEqual(namesOf(accounts), ["ServiceAccount/eu-pipeline"]);
  assert.equal(pod.spec.serviceAccountName, "eu-pipeline");
  assert.equal(binding.subjects[0].name, "eu-pipeline");
});
