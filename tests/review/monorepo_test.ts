// diff and check at the root of a repository that has many sources, and other tools' files.
import assert from "node:assert/strict";
import { output, PATH, precast, testWith } from "../support/process.ts";
import { assertMentions, precastConfig } from "../support/run.ts";
import {
  configMap,
  edits,
  headlines,
  object,
  repository,
  section,
  stream,
  workload,
  workspace,
} from "./support.ts";

const test = (name, fn) => testWith(["git", "kustomize"], name, fn);
const flags = (name, value = "old") => stream(configMap(name, { value }));
const listing = (...paths) => `resources: [${paths.join(", ")}]\n`;
const unread = (result) => section(result, "Changed, but not read");
const LOCAL = { annotations: { "config.kubernetes.io/local-config": "true" } };
const kptfile = (...mutators) =>
  stream(object("kpt.dev/v1", "Kptfile", "a", { metadata: LOCAL, pipeline: { mutators } }));

const FLUX = {
  "apps/kustomization.yaml": listing("web/ks.yaml"),
  "apps/web/ks.yaml": stream(object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", "web", {
    spec: { path: "./apps/web/app", postBuild: { substitute: { A: "a" } } },
  })),
  "apps/web/app/kustomization.yaml": listing("cm.yaml"),
  "apps/web/app/cm.yaml": flags("web"),
  "apps/db/app/cm.yaml": flags("db"),
  ".k8s/cm.yaml": flags("hidden"),
};

test("a source is found under a kustomization that does not build on it", async () => {
  using repo = await repository(FLUX);
  using old = workspace(FLUX);
  for (const file of ["apps/web/app/cm.yaml", "apps/db/app/cm.yaml", ".k8s/cm.yaml"]) {
    repo.edit(file, "old", "new");
  }
  const places = "in .k8s/cm.yaml, apps/db/app/cm.yaml, apps/web/app";
  for (const result of [await repo.diff(), await repo.precast("diff", old.path, ".")]) {
    assert.equal(result.code, 1);
    assert.deepEqual(headlines(result), [
      `~ ConfigMap ci/hidden, ci/db, ci/web ${places}`,
    ]);
  }
  assertMentions((await repo.precast("check", "--strict")).stderr, "checked 4 sources");
  repo.edit("apps/web/app/cm.yaml", /$/, " bad: [\n");
  const { code, stderr } = await repo.precast("check");
  assert.equal(code, 1);
  assertMentions(stderr, "failed: checked 4 sources; there are errors in apps/web/app");
});

test("what a controller expands is noted once", async () => {
  const release = (name) => stream(object("helm.toolkit.fluxcd.io/v2", "HelmRelease", name));
  using repo = await repository(FLUX);
  repo.write({ "apps/db/app/hr.yaml": release("a"), ".k8s/hr.yaml": release("b") });
  repo.edit("apps/web/ks.yaml", "A: a", "A: b");
  assert.deepEqual((await repo.diff()).stdout.match(/.*not expanded.*/g), [
    "Compared as written, and not expanded: HelmReleases, postBuild variables.",
  ]);
});

test("directories that have the same object are environments, and others are one", async () => {
  const env = [{ name: "A", valueFrom: { configMapKeyRef: { name: "same", key: "value" } } }];
  const web = stream(workload("Deployment", "web", { containers: [{ name: "a", env }] }));
  using repo = await repository({
    "prod/config/cm.yaml": flags("same"),
    "prod/apps/web.yaml": web,
    "staging/cm.yaml": flags("same"),
  });
  repo.edit("prod/config/cm.yaml", "old", "new");
  const result = await repo.diff();
  assert.deepEqual(headlines(result), ["~ ConfigMap ci/same in prod/config/cm.yaml"]);
  assert.match(
    result.stdout,
    /^1 object in 1 of 2 .*\n\nWill keep .*\n {2}Deployment ci\/web in prod: /,
  );
  assert.deepEqual([result.code, (await repo.diff("--strict")).code], [1, 2]);
  assert.equal((await repo.precast("check", "--strict")).code, 0);
});

test("settings serve their own directory, and are read again when they change", async () => {
  const settings = (selector) =>
    stream(precastConfig({ functions: ["snapshot"], snapshot: { workloadSelector: selector } }));
  const app = stream(
    configMap("a", { a: "a" }),
    workload("Deployment", "web", { volumes: [{ name: "a", configMap: { name: "a" } }] }),
  );
  const none = { matchLabels: { no: "match" } };
  using repo = await repository({
    "plain/app/all.yaml": app,
    "plain/settings/precast.yaml": settings(none),
    "built/kustomization.yaml": listing("all.yaml"),
    "built/all.yaml": app,
    "built/precast.yaml": settings(none),
    "other/all.yaml": app,
  });
  repo.write({ "plain/settings/precast.yaml": settings({}), "built/precast.yaml": settings({}) });
  assert.deepEqual(section(await repo.diff(), "Will roll"), ["Deployment ci/web in built, plain"]);
});

test("a source that does not build hides no other, and a repair is no failure", async () => {
  const [good, bad] = [flags("b"), `${flags("b")} bad: x\n`];
  for (const extra of [{}, { "b/kustomization.yaml": listing("cm.yaml") }]) {
    using repo = await repository({ "a/cm.yaml": flags("a"), "b/cm.yaml": bad, ...extra });
    repo.edit("a/cm.yaml", "old", "new");
    const run = async (text, code, heading) => {
      repo.write({ "b/cm.yaml": text });
      const result = await repo.diff();
      assert.deepEqual([result.code, edits(result)], [code, ["-  value: old", "+  value: new"]]);
      assert.match(section(result, heading).join(), /^b\b/);
    };
    await run(good, 1, "Not compared, as the old version does not build");
    await run(`${bad}\n`, 2, "Does not build");
    await repo.git("add", "b");
    const { failures } = JSON.parse((await repo.diff("-o", "json")).stdout);
    assert.deepEqual(failures.map(({ side }) => side), ["both"]);
  }
});

test("a manifest that is past recognition fails alone", async () => {
  using repo = await repository({ "a.yaml": flags("a"), "b.yaml": flags("b") });
  repo.write({ "a.yaml": flags("a", "new"), "b.yaml": "garbage: [\n" });
  const result = await repo.diff();
  assert.deepEqual([result.code, headlines(result)], [2, ["~ ConfigMap ci/a in a.yaml"]]);
});

test("a link is silent until it leads elsewhere", async () => {
  const files = { "v1/a.yaml": flags("a"), "v2/a.yaml": flags("a", "new") };
  using repo = await repository(files, { current: "v1", dangling: "nowhere" });
  assert.deepEqual(await repo.diff("--strict"), { code: 0, stdout: "", stderr: "" });
  repo.remove("current");
  Deno.symlinkSync("v2", `${repo.path}/current`);
  assert.deepEqual(unread(await repo.diff()), ["current"]);
});

test("an environment gains and loses what its links lead to", async () => {
  const files = {
    "dev/a.yaml": flags("a"),
    "prod/a.yaml": flags("a"),
    "common/b.yaml": flags("b"),
    "base/kustomization.yaml": listing("c.yaml"),
    "base/c.yaml": flags("c"),
  };
  using repo = await repository(files, { "prod/b.yaml": "../common/b.yaml" });
  repo.remove("prod/b.yaml");
  Deno.symlinkSync("../common", `${repo.path}/dev/common`);
  Deno.symlinkSync("../base/c.yaml", `${repo.path}/dev/c.yaml`);
  const result = await repo.diff();
  assert.deepEqual(headlines(result), ["- ConfigMap ci/b in prod/b.yaml"]);
  assert.deepEqual([unread(result), result.stderr], [["dev/c.yaml", "dev/common"], ""]);
});

test("a link in a base may move between two files that the base has anyway", async () => {
  using repo = await repository({
    "base/kustomization.yaml": "configMapGenerator: [{name: a, files: [one, two, current]}]\n",
    "base/one": "first",
    "base/two": "second",
    "prod/kustomization.yaml": listing("../base"),
  }, { "base/current": "one" });
  repo.remove("base/current");
  Deno.symlinkSync("two", `${repo.path}/base/current`);
  for (const path of [".", "prod"]) {
    assert.deepEqual(edits(await repo.diff(path)), ["-  current: first", "+  current: second"]);
  }
});

test("a new kustomization removes what it leaves out of its directory", async () => {
  using repo = await repository({ "app/a.yaml": flags("a"), "app/b.yaml": flags("b") });
  repo.write({ "app/kustomization.yaml": listing("a.yaml") });
  assert.deepEqual(headlines(await repo.diff()), ["- ConfigMap ci/b in app/b.yaml"]);
  await repo.commit();
  repo.remove("app/kustomization.yaml");
  assert.deepEqual(headlines(await repo.diff()), ["+ ConfigMap ci/b in app/b.yaml"]);
});

test("a file that only an annotation names is not read by the kustomization", async () => {
  using repo = await repository({
    "kustomization.yaml": `${listing("a.yaml")}commonAnnotations: {see: b.yaml}\n`,
    "a.yaml": flags("a"),
    "b.yaml": flags("b"),
  });
  repo.edit("b.yaml", "old", "new");
  assert.deepEqual(headlines(await repo.diff()), ["~ ConfigMap ci/b in b.yaml"]);
});

test("a kustomization's file stands for its directory", async () => {
  using repo = await repository({
    "a/kustomization.yaml": listing("a.yaml"),
    "a/a.yaml": flags("a"),
  });
  repo.write({ "a/kustomization.yaml": listing("absent.yaml") });
  assert.equal((await repo.diff("a/kustomization.yaml")).code, 2);
  assert.equal((await repo.precast("check", "a/kustomization.yaml")).code, 1);
});

test("a bad --set is refused though nothing has changed", async () => {
  using repo = await repository({ "a.yaml": flags("a") });
  const { code, stderr } = await repo.diff("--set", "snapshot.namng=source");
  assert.equal(code, 2);
  assertMentions(stderr, "namng");
  assert.equal((await repo.diff("--set", "snapshot.naming=source")).code, 0);
});

const OTHER_TOOLS = {
  "package.json": '{"name": "old", "kind": "app"}',
  "tsconfig.json": '{/* old */ "kind": 1,}',
  ".lint.yml": "apiVersion: lint.example.com/v1\nkind: Config\nold: true\n",
  ".github/workflows/ci.yaml": "on: old\n",
  "docker-compose.yml": "services: {old: {}}\n",
  "catalog-info.yaml": "apiVersion: backstage.io/v1alpha1\nkind: API\nmetadata: {name: old}\n",
  "kind.yaml": "apiVersion: kind.x-k8s.io/v1alpha4\nkind: Cluster\nname: old\n",
  "nodes/a.yaml": "version: v1alpha1\nmachine: {type: old}\n---\napiVersion: v1alpha1\nkind: A\n",
  "talos/patch.yaml.j2": "cluster:\n{% if old %}\n",
  "dns.tf": 'resource "dns_record" "old" {}\n',
  "README.md": "old\n",
  "ansible/roles/a/tasks/main.yml": "- name: old\n",
};

const INPUTS = {
  "app.jsonnet": "{a: 'old'}\n",
  "envs/prod.yaml": "replicas: old\n",
  "helmfile.yaml": "releases: [old]\n",
  "k8s.tf": 'resource "helm_release" "old" {}\n',
  "parts/kustomization.yaml": "kind: Component\nnamePrefix: old\n",
  "template.yaml": `{{ if .old }}\n${flags("a")}{{ end }}\n`,
  "ytt.yaml": `#@ name = "old"\n${flags("b", "b")}`,
};

test("other tools' files are silent, and what could feed a manifest is listed", async () => {
  using repo = await repository({ "cm.yaml": flags("a"), ...OTHER_TOOLS, ...INPUTS });
  for (const file of Object.keys(OTHER_TOOLS)) repo.edit(file, "old", "new");
  assert.deepEqual(await repo.diff("--strict"), { code: 0, stdout: "", stderr: "" });

  const graph = await repo.precast("graph");
  assert.deepEqual([graph.code, graph.stderr], [0, ""]);

  const { code, stderr } = await repo.precast("check", "--strict");
  assert.deepEqual([code, stderr.match(/(?<=^info: )[^:]+/gm).sort()], [0, Object.keys(INPUTS)]);
  assertMentions(stderr, "checked 1 source, and could not check 7 files");

  for (const file of Object.keys(INPUTS)) repo.edit(file, "old", "new");
  repo.remove("app.jsonnet");
  const result = await repo.diff();
  assert.deepEqual([result.code, unread(result)], [1, Object.keys(INPUTS)]);
  const strict = await repo.diff("--strict", "-o", "json");
  assert.deepEqual([strict.code, JSON.parse(strict.stdout).unread], [2, Object.keys(INPUTS)]);
  repo.write({ ".krmignore": "envs/\n*.tf\n" });
  await repo.commit();
  for (const file of ["envs/prod.yaml", "k8s.tf"]) repo.edit(file, "new", "newer");
  assert.equal((await repo.diff()).code, 0);
});

test("a values file is listed though it is named as another tool's", async () => {
  const source = { helm: { valueFiles: ["$values/envs/renovate.yaml"] } };
  const files = ["envs/renovate.yaml", "values/compose.yaml", "web.yaml.age"];
  using repo = await repository({
    "app.yaml": stream(object("argoproj.io/v1alpha1", "Application", "a", { spec: { source } })),
    ...Object.fromEntries([...files, "mkdocs.yaml"].map((file) => [file, "image: old\n"])),
  });
  for (const file of [...files, "mkdocs.yaml"]) repo.edit(file, "old", "new");
  assert.deepEqual(unread(await repo.diff()), files);
});

test("each kpt package stands alone, and another function's settings are unread", async () => {
  const setters = stream(object("v1", "ConfigMap", "set", { metadata: LOCAL, data: { a: "old" } }));
  const pkg = (dir) => ({
    [`${dir}/Kptfile`]: kptfile({ image: "example.com/set:old", configPath: "set.yaml" }),
    [`${dir}/set.yaml`]: setters,
    [`${dir}/cm.yaml`]: flags("same"),
  });
  using repo = await repository({ ...pkg("a"), ...pkg("b"), ...pkg("c") });
  for (const file of ["a/cm.yaml", "b/set.yaml", "c/Kptfile"]) repo.edit(file, "old", "new");
  repo.edit("c/cm.yaml", "old", "old # kpt-set: ${a}");
  const result = await repo.diff();
  assert.deepEqual(headlines(result), ["~ ConfigMap ci/same in a/cm.yaml"]);
  assert.deepEqual([unread(result), result.stderr], [["b/set.yaml", "c/Kptfile", "c/cm.yaml"], ""]);
  assertMentions((await repo.precast("check")).stderr, "ok:", "checked 3 sources");
});

test("a manifest that a kustomization starts or stops listing moves only there", async () => {
  using repo = await repository({ "app/a.yaml": flags("a"), "app/b.yaml": flags("b") });
  repo.write({ "app/kustomization.yaml": listing("a.yaml", "b.yaml") });
  assert.equal((await repo.diff()).code, 0);
  await repo.commit();
  repo.write({ "app/kustomization.yaml": listing("a.yaml") });
  assert.deepEqual(headlines(await repo.diff()), ["- ConfigMap ci/b in app"]);
});

test("only the overlays whose files have changed are built, once a side", async () => {
  const app = (name) => [
    [`${name}/base/kustomization.yaml`, listing("cm.yaml")],
    [`${name}/base/cm.yaml`, flags(name)],
    ...["dev", "prod"].map((env) => [`${name}/${env}/kustomization.yaml`, listing("../base")]),
  ];
  using repo = await repository(Object.fromEntries(["a", "b", "c"].flatMap(app)));
  const real = (await output("sh", ["-c", "command -v kustomize"])).trim();
  using bin = workspace({ log: "" });
  bin.write({ kustomize: `#!/bin/sh\necho "$1" >>${bin.path}/log\nexec ${real} "$@"\n` });
  Deno.chmodSync(`${bin.path}/kustomize`, 0o755);
  repo.edit("b/base/cm.yaml", "old", "new");
  const env = { PATH: `${bin.path}:${PATH}` };
  const result = await precast(["diff", "--base=main"], { cwd: repo.path, env });
  assert.deepEqual(headlines(result), ["~ ConfigMap ci/b in b/dev, b/prod"]);
  assert.equal(bin.read("log"), "build\n".repeat(4));
});

test("kustomizations that build on each other in a circle are reported", async () => {
  using dir = workspace({
    "a/kustomization.yaml": listing("../b"),
    "b/kustomization.yaml": listing("../a"),
    "c/kustomization.yaml": listing("cm.yaml"),
    "c/cm.yaml": flags("c"),
  });
  assertMentions((await dir.precast("check")).stderr, "there are errors in a, b");
});

test("the Secret of a source that is not built stays hidden in another", async () => {
  using repo = await repository({
    "a/kustomization.yaml": "secretGenerator: [{name: a, envs: [a.env]}]\n",
    "a/a.env": "TOKEN=TOPSECRET-1234\n",
    "b/cm.yaml": flags("b"),
  });
  repo.edit("b/cm.yaml", "old", "TOPSECRET-1234");
  assert.deepEqual(edits(await repo.diff()), ["-  value: old", '+  value: "hidden (new)"']);
});
