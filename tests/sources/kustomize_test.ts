// A kustomization as a source, held to the real kustomize.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { DISK } from "../../src/io/mod.ts";
import { findSources, isApplied } from "../../src/sources/mod.ts";
import { writeYaml } from "../../src/yaml/write.ts";
import { pipeline } from "../hosts/shop.ts";
import { workspace } from "../review/support.ts";
import { stream } from "../support/kpt.ts";
import { PATH, precast, spawn, testWith } from "../support/process.ts";
import { assertMentions, objects, precastConfig } from "../support/run.ts";

const test = (name, fn) => testWith(["kustomize"], name, fn);
Deno.env.set("PATH", PATH);

const configMap = (name) => stream({ apiVersion: "v1", kind: "ConfigMap", metadata: { name } });
const RBAC = "rbac.authorization.k8s.io";

/** Few names and namespaces, so that references are often ambiguous. */
const name = fc.constantFrom("a", "b");
const namespace = fc.constantFrom(undefined, "one", "two");
const value = fc.constantFrom(9007199254740993n, 1e6, 0.5, "yes", "0644", " a\n\tb", "", null);

const anObject = fc.tuple(name, namespace, name, namespace, value).chain((
  [name, namespace, other, itsNamespace, value],
) =>
  fc.constantFrom(
    { apiVersion: "v1", kind: "ServiceAccount" },
    { apiVersion: "v1", kind: "ConfigMap", data: { k: String(value) } },
    {
      apiVersion: `${RBAC}/v1`,
      kind: "RoleBinding",
      roleRef: { apiGroup: RBAC, kind: "ClusterRole", name: other },
      subjects: [
        { kind: "ServiceAccount", name: other },
        { kind: "ServiceAccount", name, namespace: itsNamespace },
      ],
    },
    {
      apiVersion: "v1",
      kind: "Pod",
      spec: { serviceAccountName: other, volumes: [{ name: "v", configMap: { name: other } }] },
    },
    { apiVersion: "example.com/v1", kind: "Widget", spec: { value } },
  ).map((object) => ({ ...object, metadata: { name, namespace } }))
);

const isLike = (a) => (b) => a.kind === b.kind && a.metadata.name === b.metadata.name;

const aLayer = fc.record({
  items: fc.uniqueArray(anObject, {
    minLength: 2,
    maxLength: 6,
    comparator: (a, b) => isLike(a)(b),
  }),
  fields: fc.record({
    namePrefix: fc.constant("p-"),
    namespace: fc.constant("three"),
    configMapGenerator: fc.nat(99).map((i) => [{ name: `made-${i}`, literals: ["k=v"] }]),
    buildMetadata: fc.constant(["originAnnotations", "transformerAnnotations"]),
    labels: fc.constant([{ pairs: { team: "shop" } }]),
  }, { requiredKeys: [] }),
});

test("with functions that have no work, a render is what kustomize builds", async () => {
  let built = 0;
  const property = fc.asyncProperty(aLayer, aLayer, async (base, overlay) => {
    using dir = workspace({
      "base/kustomization.yaml": writeYaml({ resources: ["o.yaml"], ...base.fields }),
      "base/o.yaml": stream(...base.items),
      "app/kustomization.yaml": writeYaml({ resources: ["../base", "o.yaml"], ...overlay.fields }),
      "app/o.yaml": stream(...overlay.items.filter((item) => !base.items.some(isLike(item)))),
    });
    const expected = await spawn("kustomize", ["build", `${dir.path}/app`]);
    const [source] = findSources(DISK, [`${dir.path}/app`]);
    const { items, results } = await source.render({ overrides: [["functions", "step,snapshot"]] });
    const hasFailed = results.some(({ severity }) => severity === "error");
    assert.equal(hasFailed, expected.code !== 0, JSON.stringify(results));
    assert.deepEqual(items.filter(isApplied).map(({ object }) => object), objects(expected.stdout));
    if (!hasFailed) built++;
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
  assert.ok(built >= 20, `only ${built} were built`);
});

test("a binding's subject keeps the namespace that kustomize gives it", async () => {
  const account = (name, namespace) => ({
    apiVersion: "v1",
    kind: "ServiceAccount",
    metadata: { name, namespace },
  });
  const binding = {
    apiVersion: `${RBAC}/v1`,
    kind: "RoleBinding",
    metadata: { name: "rb", namespace: "one" },
    roleRef: { apiGroup: RBAC, kind: "ClusterRole", name: "reader" },
    subjects: [
      { kind: "ServiceAccount", name: "sa" },
      { kind: "ServiceAccount", name: "sb", namespace: "two" },
    ],
  };
  for (const rival of [[], [account("sa", "one")]]) {
    using dir = workspace({
      "kustomization.yaml": "resources: [o.yaml, flow.yaml]",
      "o.yaml": stream(account("sa", "two"), account("sb", "two"), ...rival, binding),
      "flow.yaml": pipeline("flow", 1),
    });
    const { stdout, stderr } = await dir.precast("render", "--set=functions=step");
    const found = objects(stdout).find(({ kind }) => kind === "RoleBinding");
    assert.deepEqual(found?.subjects, binding.subjects, stderr);
  }
});

test("a local-config source is rendered, unless kustomize would round one of its numbers", async () => {
  const local = (replicas) =>
    pipeline("flow", replicas)
      .replace("metadata:\n", '$&  annotations: {config.kubernetes.io/local-config: "true"}\n');
  using dir = workspace({ "kustomization.yaml": "resources: [flow.yaml]", "flow.yaml": local(1) });
  const render = () => dir.precast("render", "--set=functions=step");
  assertMentions((await render()).stdout, "flow-copy-0");
  dir.write({ "flow.yaml": local("9007199254740993") });
  assertMentions((await render()).stderr, "Pipeline shop/flow", "too large");
});

test("only the files that a kustomization names are read, a plugin's too", async () => {
  const files = {
    "kustomization.yaml": "resources: [a.yaml]\ntransformers: [plugins]\n" +
      "configMapGenerator: [{name: b, files: [key=b.txt]}]",
    "a.yaml": configMap("a"),
    "b.txt": "b",
    "plugins/kustomization.yaml": "resources: [patch.yaml]",
    "plugins/patch.yaml": stream({
      apiVersion: "builtin",
      kind: "PatchTransformer",
      metadata: { name: "p" },
      path: "data.yaml",
    }),
    "data.yaml": `${configMap("a")}data: {patched: here}\n`,
  };
  using dir = workspace({ ...files, "unnamed.bin": "" });
  Deno.truncateSync(`${dir.path}/unnamed.bin`, 2 ** 30);
  Deno.mkdirSync(`${dir.path}/tmp`);
  const [source] = findSources(DISK, [dir.path]);
  assert.deepEqual(
    source.files().sort(),
    Object.keys(files).map((file) => `${dir.path}/${file}`).sort(),
  );

  for (const TMPDIR of [`${dir.path}/tmp`, "tmp", ""]) {
    const env = { TMPDIR, LD_RUN_PATH: "/lib", DYLD_ANYTHING: "x", LD_LIBRARY_PATH: "/lib" };
    const { stdout, stderr } = await precast(["render"], { cwd: dir.path, env });
    assert.match(stdout, /patched: here/, stderr);
    assert.deepEqual([...Deno.readDirSync(`${dir.path}/tmp`)], []);
  }
});

test("a file elsewhere in the repository builds, as in Flux, but not Git's own", async () => {
  using dir = workspace({
    ".git/config": "token",
    "common/a.yaml": configMap("a"),
    "common/b.txt": "b",
    "app/kustomization.yaml": "resources: [../common/a.yaml]\n" +
      "configMapGenerator: [{name: b, files: [../common/b.txt], literals: [k=../common/b.txt]}]",
  });
  const flags = ["--load-restrictor", "LoadRestrictionsNone"];
  const expected = await spawn("kustomize", ["build", ...flags, "app"], { cwd: dir.path });
  assert.deepEqual(objects((await dir.precast("render", "app")).stdout), objects(expected.stdout));

  dir.write({ "app/precast.yaml": stream(precastConfig({ functions: [] })) });
  const env = { ARGOCD_APP_SOURCE_PATH: "app" };
  const plugin = await precast(["argocd", "generate"], { cwd: `${dir.path}/app`, env });
  assertMentions(plugin.stderr, "common/a.yaml", "load restriction");

  dir.write({
    "app/kustomization.yaml": "configMapGenerator: [{name: b, files: [../.git/config]}]",
  });
  const { code, stdout } = await dir.precast("render", "app");
  assert.deepEqual({ code, stdout }, { code: 1, stdout: "" });
});

for (const [signal, number] of [["SIGINT", 2], ["SIGHUP", 1], ["SIGTERM", 15]]) {
  Deno.test(`${signal} in mid-build stops the build, leaves nothing and fails`, async () => {
    using dir = workspace({
      "app/kustomization.yaml": "resources: [a.yaml]",
      "app/a.yaml": configMap("a"),
      // It stands for a slow build, and says when that has begun.
      "bin/kustomize": '#!/bin/sh\necho $$ >"$STARTED"\nexec sleep 60\n',
    });
    Deno.chmodSync(`${dir.path}/bin/kustomize`, 0o755);
    Deno.mkdirSync(`${dir.path}/tmp`);
    await spawn("mkfifo", [`${dir.path}/started`]);
    const child = new Deno.Command("precast", {
      args: ["render", `${dir.path}/app`],
      env: {
        PATH: `${dir.path}/bin:${PATH}`,
        TMPDIR: `${dir.path}/tmp`,
        STARTED: `${dir.path}/started`,
      },
    }).spawn();
    const pid = (await Deno.readTextFile(`${dir.path}/started`)).trim();
    child.kill(signal);
    assert.equal((await child.status).code, 128 + number);
    assert.deepEqual([...Deno.readDirSync(`${dir.path}/tmp`)], []);
    const { stdout: state } = await spawn("ps", ["-o", "stat=", "-p", pid]);
    assert.match(state, /^(Z.*\n)?$/);
  });
}
