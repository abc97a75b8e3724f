// The plugin takes the files that Argo CD's own directory mode would.
import assert from "node:assert/strict";
import { scratch } from "../support/files.ts";
import { kptfile } from "../support/kpt.ts";
import { testWith } from "../support/process.ts";
import { objects } from "../support/run.ts";
import {
  assertRefused,
  configMap,
  generated,
  isDiscovered,
  PIPELINE,
  titles,
} from "./argocd_server.ts";
import { settings } from "./kustomize_package.ts";

const STEP = settings({ functions: ["step"] });
const SKIP = "# +argocd:skip-file-rendering\n";
const recurse = (string, ...more) => ({ parameters: [{ name: "recurse", string }, ...more] });

Deno.test("what Argo CD would apply is emitted, and what it would skip is not", async () => {
  using repo = scratch({
    "app/precast.yaml": STEP,
    "app/plain.yaml": configMap("plain"),
    "app/.dotted.yaml": configMap("dotted"),
    "app/.hidden/a.yaml": configMap("hidden"),
    "app/empty-list.yaml": "{apiVersion: v1, kind: ConfigMapList, items: null}",
    "shared/linked.yaml": configMap("linked"),

    "app/marked.yaml": `${configMap("marked")}${SKIP}`,
    "app/marked-template.yaml": `${SKIP}{{ if`,
    "app/marked.jsonnet": `// ${SKIP}{}`,
    "app/example.yaml": SKIP + settings({ functions: ["flink"] }),
    "app/UPPER.YAML": configMap("upper"),
    "app/line\nbreak.yaml": configMap("break"),
    "app/grafana.yaml": "apiVersion: 1\nproviders: []\n",
    "app/template.yaml": "{{ if .Values.a }}: [",
    "app/latin-1.yaml": new Uint8Array([97, 58, 32, 0xe9, 10]),
    "app/after-foreign.yaml": `a: 1\n---\n${JSON.stringify(objects(configMap("after"))[0])}`,
    "app/library.libsonnet": "{}",
    "app/.vscode/settings.json": "{ // not JSON\n: [",
    "elsewhere/a.yaml": configMap("elsewhere"),
  });
  Deno.symlinkSync("../shared/linked.yaml", `${repo.path}/app/linked.yaml`);
  Deno.symlinkSync("../elsewhere", `${repo.path}/app/directory`);
  assert.deepEqual(
    titles(await generated(repo.path, "app", recurse("true"))).sort(),
    ["dotted", "hidden", "linked", "plain"].map((name) => `ConfigMap/${name}`),
  );
});

Deno.test("subdirectories are read only if the Application says so, and it must say", async () => {
  using repo = scratch({
    "precast.yaml": STEP,
    "top.yaml": configMap("top"),
    "live/a.yaml": configMap("live"),
    "old/deep/a.yml": configMap("old"),
    "old/deep/kustomization.yaml": "resources: [a.yml]",
    "docs/values.yaml": "replicas: 1",
  });
  const names = async (application?) =>
    (await generated(repo.path, ".", application)).map(({ metadata }) => metadata.name).sort();
  const pattern = (name, string) => recurse("true", { name, string });

  await assertRefused(repo.path, ".", ["live/a.yaml", '"recurse"']);
  assert.deepEqual(await names(recurse("false")), ["top"]);
  await assertRefused(repo.path, ".", ["old/deep", "kustomization"], recurse("true"));
  assert.deepEqual(await names(pattern("exclude", "old/*")), ["live", "top"]);
  assert.deepEqual(await names(pattern("include", "{top.y?ml,*.yml}")), ["old", "top"]);
  await assertRefused(repo.path, ".", ["malformed"], pattern("exclude", "{old/*"));
  repo.write({ ".krmignore": "live/\nold/\n" });
  assert.deepEqual(await names(), ["top"]);
});

Deno.test("a manifest that Argo CD would fail on is not skipped", async () => {
  using repo = scratch({ "precast.yaml": STEP, "a.yaml": `${configMap("a")}\t: [` });
  await assertRefused(repo.path, ".", ["a.yaml", "line"]);
});

Deno.test("Jsonnet, or a chart further down, is an error", async () => {
  using repo = scratch({
    "jsonnet/precast.yaml": STEP,
    "jsonnet/deep/a.jsonnet": "{}",
    "chart/precast.yaml": STEP,
    "chart/shop/Chart.yaml": "{apiVersion: v2, name: shop}",
  });
  await assertRefused(
    repo.path,
    "jsonnet",
    ["deep/a.jsonnet", "cannot run Jsonnet"],
    recurse("true"),
  );
  await assertRefused(repo.path, "chart", ["shop", "Helm chart"], recurse("true"));
});

Deno.test("settings count wherever generate finds them, and a cleared parameter does not", async () => {
  using repo = scratch({
    "below/config/precast.yaml": STEP,
    "below/a.yaml": PIPELINE,
    "marked/config/precast.yaml": SKIP + STEP,
    "marked/a.yaml": PIPELINE,
    "packages/a/Kptfile": kptfile("{exec: precast step}"),
    "packages/a/a.yaml": PIPELINE,
  });
  const parameters = [{ name: "functions", array: [] }, { name: "defaultNamespace", string: "" }];
  for (const path of ["below", "marked", "packages"]) {
    assert.ok(await isDiscovered(repo.path, path), path);
    const application = path === "packages" ? recurse("true", ...parameters) : { parameters };
    assert.deepEqual(titles(await generated(repo.path, path, application)), [
      "Pod/clicks-main-0",
    ]);
  }
});

Deno.test("a directory that merely holds other Applications is not claimed", async () => {
  using repo = scratch({
    "two/a/precast.yaml": STEP,
    "two/b/precast.yaml": STEP,
    "root/applications.yaml": configMap("a"),
    "root/shop/Kptfile": kptfile("{exec: precast step}"),
    "binary/deep/a.yaml": new Uint8Array([97, 58, 32, 0xc3, 0x28, 10]),
    "overlays/eu/kustomization.yaml": "transformers: [precast.yaml]",
    "overlays/eu/precast.yaml": STEP,
  });
  for (const path of ["two", "root", "binary", "overlays"]) {
    assert.ok(!await isDiscovered(repo.path, path), path);
  }
});

testWith(["kustomize"], "the source path may be a link inside the repository", async () => {
  using dir = scratch({
    "repo/overlays/eu/kustomization.yaml": "resources: [../../base]",
    "repo/overlays/eu/precast.yaml": STEP,
    "repo/overlays/out/kustomization.yaml": "resources: [../../../outside]",
    "repo/overlays/out/precast.yaml": STEP,
    "repo/base/kustomization.yaml": "resources: [a.yaml]",
    "repo/base/a.yaml": PIPELINE,
    "repo/live/eu/README.md": "",
    "outside/kustomization.yaml": "resources: []",
  });
  const repo = `${dir.path}/repo`;
  Deno.symlinkSync("../../overlays/eu", `${repo}/live/eu/shop`);
  Deno.symlinkSync("../../overlays/out", `${repo}/live/eu/out`);
  assert.deepEqual(titles(await generated(repo, "live/eu/shop")), ["Pod/clicks-main-0"]);
  await assertRefused(repo, "live/eu/out", ["leads out of the repository"]);
});
