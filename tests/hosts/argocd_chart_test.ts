// The plugin builds a chart as Argo CD's own Helm source would.
import assert from "node:assert/strict";
import { checkout, checksumOf, find, ROLLS, SHOP, under, valuesOf } from "../sources/charts.ts";
import { testWith } from "../support/process.ts";
import { assertRefused, generated, isDiscovered, PLUGIN, titles } from "./argocd_server.ts";

const test = (name, fn) => testWith(["helm"], name, fn);

const APP = under("shop", { ...SHOP, "precast.yaml": ROLLS });

/** Gives each parameter the type that plugin.yaml announces for it. */
function given(values) {
  const parameters = Object.entries(values).map(([name, value]) => {
    const announced = PLUGIN.spec.parameters.static.find((each) => each.name === name);
    return { name, [announced.collectionType ?? "string"]: value };
  });
  return { parameters };
}

Deno.test("a chart is claimed for settings beside it, in it or in the parameters", async () => {
  const extra = `extraObjects:\n- ${ROLLS.replaceAll("\n", "\n  ")}`;
  using dir = checkout({
    ...APP,
    ...under("templated", { ...SHOP, "templates/settings.yaml": ROLLS }),
    ...under("other", { ...SHOP, "values.yaml": "# kind: Precast", "README.md": ROLLS }),
    "extra.yaml": extra,
    "apps/application.yaml": "",
    ...under("apps", APP),
  });
  for (const path of ["shop", "templated"]) assert.ok(await isDiscovered(dir.repo, path), path);
  for (const path of ["other", "apps"]) assert.ok(!await isDiscovered(dir.repo, path), path);
  for (
    const values of [{ functions: ["snapshot"] }, { values: extra }, {
      valueFiles: ["/extra.yaml"],
    }]
  ) {
    assert.ok(await isDiscovered(dir.repo, "other", given(values)), Object.keys(values)[0]);
  }
});

test("a chart sees the Application's name, its destination and its cluster", async () => {
  using dir = checkout(APP);
  const env = {
    ARGOCD_APP_NAME: "team_shop-eu",
    KUBE_VERSION: "1.30.2",
    KUBE_API_VERSIONS: "v1,example.com/v1/Widget",
  };
  const found = await generated(dir.repo, "shop", { env });
  const { metadata, data: { release, kube, hasWidgets } } = find(found, "ConfigMap");
  assert.deepEqual([metadata.namespace, release, kube, hasWidgets], [
    "shop",
    "shop-eu",
    "v1.30.2",
    "true",
  ]);
  assert.equal(found.length, 5);
  assert.ok(checksumOf(found));
});

test("each parameter for a chart takes effect", async () => {
  using dir = checkout({
    ...APP,
    "shop/values.schema.json": '{"required": ["absent"]}',
    "shop/values-test.yaml": "{a: first, b: first, c: first, d: first}",
    "envs/eu.yaml": "{b: second, c: second, d: second}",
    "shop/motd": "hello",
  });
  const found = await generated(
    dir.repo,
    "shop",
    given({
      releaseName: "r",
      valueFiles: ["values-$ARGOCD_APP_NAME.yaml", "/envs/eu.yaml", "absent.yaml"],
      ignoreMissingValueFiles: "true",
      values: "{c: inline, d: inline}",
      parameters: { d: "1", hosts: "a,b", list: "{a,b}", cost: "$$5 in ${ARGOCD_APP_NAMESPACE}" },
      stringParameters: { id: "1" },
      fileParameters: { motd: "motd" },
      kubeVersion: "1.29.0",
      apiVersions: ["example.com/v1/Widget"],
      skipCrds: "true",
      skipTests: "true",
      skipSchemaValidation: "true",
    }),
  );
  assert.deepEqual(titles(found).sort(), ["ConfigMap/web", "Deployment/web", "Pod/pre-install"]);
  const { release, kube, hasWidgets } = find(found, "ConfigMap").data;
  assert.deepEqual([release, kube, hasWidgets], ["r", "v1.29.0", "true"]);
  assert.deepEqual(valuesOf(found), {
    greeting: "one",
    a: "first",
    b: "second",
    c: "inline",
    d: 1,
    hosts: "a,b",
    list: ["a", "b"],
    cost: "$5 in shop",
    id: "1",
    motd: "hello",
  });
});

test("a chart that is not ours rolls by parameters alone", async () => {
  using dir = checkout(SHOP);
  await assertRefused(dir.repo, ".", ["there are no settings"]);
  const application = given({
    functions: ["snapshot"],
    set: { "snapshot.workloadSelector": "{}" },
  });
  assert.ok(checksumOf(await generated(dir.repo, ".", application)));
});

test("a parameter that cannot be honoured is an error", async () => {
  using dir = checkout({ ...APP, "plain/precast.yaml": ROLLS }, { "outside.yaml": "a: 1" });
  dir.link("shop.yaml", "../outside.yaml");
  for (
    const [values, fault] of [
      [{ valueFiles: ["absent.yaml"] }, "no values file absent.yaml"],
      [{ valueFiles: ["../../outside.yaml"] }, "outside the repository"],
      [{ fileParameters: { a: "/shop.yaml" } }, "outside the repository"],
      [{ valueFiles: ["../.git/HEAD"] }, "out of the repository"],
      [{ valueFiles: [`file://${dir.path}/outside.yaml`] }, "URL"],
      [{ valueFiles: ["*.yaml"], ignoreMissingValueFiles: "true" }, "list the files"],
      [{ valueFiles: ["$values/a.yaml"], ignoreMissingValueFiles: "true" }, "another source"],
      [{ parameters: { a: "$HOME" } }, "write $$"],
      [{ exclude: "templates/web.yaml" }, "plain manifests"],
    ]
  ) await assertRefused(dir.repo, "shop", [fault], given(values));
  await assertRefused(dir.repo, "plain", ["Chart.yaml"], given({ values: "a: 1" }));
  await assertRefused(dir.repo, "shop", ["must be an array"], {
    parameters: [{ name: "valueFiles", string: "a.yaml" }],
  });
});

testWith(["helm", "kustomize"], "only the sidecar's owner can enable helmCharts", async () => {
  using dir = checkout({
    "kustomization.yaml": "helmCharts: [{name: shop, namespace: shop}]",
    "precast.yaml": ROLLS,
    ...under("charts/shop", SHOP),
  });
  const env = { ARGOCD_ENV_ENABLE_HELM: "true", KUBE_VERSION: "1.30.2" };
  const parameters = ["enableHelm", "--enable-helm"].map((name) => ({ name, string: "true" }));
  await assertRefused(dir.repo, ".", ["owner of the sidecar", "--enable-helm"], {
    env,
    parameters,
  });

  const found = await generated(dir.repo, ".", { env, flags: ["--enable-helm"] });
  assert.equal(find(found, "ConfigMap").data.kube, "v1.30.2");
  assert.ok(checksumOf(found));
});
