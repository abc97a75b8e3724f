import assert from "node:assert/strict";
import { example, stream, workspace } from "../review/support.ts";
import { kptfile, kptRender, objectsIn } from "../support/kpt.ts";
import { output, PRECAST, spawn, testWith } from "../support/process.ts";
import { assertMentions, objects, precastConfig } from "../support/run.ts";
import {
  checksum,
  configMap,
  deployment,
  object,
  secret,
  withConfigMap,
  withSecret,
} from "../workloads/fixtures.ts";

const WEB = deployment("web", withConfigMap("conf"), withSecret("db"));
const APP = stream(configMap("conf"), secret("db"), WEB);

/** An example's manifests, as they stood before it had settings. */
const bare = (name) =>
  Object.fromEntries(
    Object.entries(example(name)).filter(([path]) =>
      !/^(precast.yaml|Kptfile|kustomization.yaml|.krmignore)$/.test(path)
    ),
  );

/** Runs init, and holds it to adding one file. Gives what it printed, and the file's `spec`. */
async function init(dir, path = ".") {
  const before = dir.files();
  const { code, stdout, stderr } = await dir.precast("init", path);
  assert.equal(code, 0, stderr);
  const { [path === "." ? "precast.yaml" : `${path}/precast.yaml`]: text, ...rest } = dir.files();
  assert.deepEqual(rest, before);
  return { stdout, spec: objects(text)[0].spec };
}

/** The indented lines of the advice, which are for pasting. */
const snippet = (stdout) => stdout.match(/^ {2}.*\n/gm).map((line) => line.slice(2)).join("");

async function assertGreen(dir) {
  const { code, stderr } = await dir.precast("check", "--strict");
  assert.equal(code, 0, stderr);
}

Deno.test("init only names the function for Argo, and the next command works", async () => {
  using dir = workspace(
    Object.fromEntries(
      Object.entries(bare("snapshot")).map(([path, text]) => [`it's here/${path}`, text]),
    ),
  );
  const { stdout, spec } = await init(dir, "it's here");
  assert.deepEqual(spec, { functions: ["snapshot"] });
  await output("sh", ["-c", /^Next: (.*)/m.exec(stdout)[1]], { cwd: dir.path });
});

Deno.test("init finds each function's work, and each suggestion is a valid setting", async () => {
  using dir = workspace(bare("platform"));
  const { spec } = await init(dir);
  assert.deepEqual(spec.functions, ["step", "flink", "synthesis", "agent", "snapshot"]);
  assertMentions((await dir.precast("check")).stderr, "executorImage");
  dir.edit("precast.yaml", /# (executorImage|appliedBy|target):/g, "$1:");
  const { code, stderr } = await dir.precast("check");
  assert.equal(code, 0, stderr);
});

Deno.test("init draws a new salt each time, and lists what is missing", async () => {
  using whole = workspace({ "app.yaml": APP });
  using part = workspace({ "app.yaml": stream(WEB) });
  const salts = [await init(whole), await init(part)].map(({ spec }) => spec.snapshot.secretSalt);
  for (const salt of salts) assert.match(salt, /^[\da-f]{32}$/);
  assert.notEqual(salts[0], salts[1]);
  part.edit("precast.yaml", "# external: [ConfigMap/conf]", "external: [ConfigMap/conf]");
  for (const dir of [whole, part]) await assertGreen(dir);
});

Deno.test("init suggests the namespace that objects without one seem to be applied to", async () => {
  using dir = workspace({
    "app.yaml": stream({ ...configMap("conf"), metadata: { name: "conf" } }, WEB),
  });
  await init(dir);
  assert.doesNotMatch(dir.read("precast.yaml"), /external/);
  dir.edit("precast.yaml", "# defaultNamespace", "defaultNamespace");
  await assertGreen(dir);
});

testWith(
  ["kpt"],
  "init says what a Kptfile needs, and a subpackage's settings are its own",
  async () => {
    using dir = workspace({
      Kptfile: kptfile(),
      "app.yaml": APP,
      "sub/Kptfile": kptfile("{exec: precast, configPath: own.yaml}"),
      "sub/own.yaml": stream(precastConfig({ functions: [] })),
    });
    const { stdout } = await init(dir);
    await assertGreen(dir);
    dir.write({ Kptfile: kptfile() + snippet(stdout) });
    assert.ok(checksum(objectsIn(await kptRender(dir)).find(({ kind }) => kind === "Deployment")));
    await assertGreen(dir);
  },
);

testWith(["kustomize"], "init builds a kustomization, and says what that needs", async () => {
  const overlay = "resources: [../base]\nnamePrefix: prod-\n";
  using dir = workspace({
    "base/app.yaml": APP,
    "base/kustomization.yaml": "resources: [app.yaml]\n",
    "prod/kustomization.yaml": overlay,
  });
  assertMentions((await dir.precast("init")).stderr, "error", "precast init prod");
  const { stdout } = await init(dir, "prod");
  await assertGreen(dir);
  dir.write({ "prod/kustomization.yaml": overlay + snippet(stdout) });
  const built = await output("kustomize", [
    "build",
    "--enable-alpha-plugins",
    "--enable-exec",
    `${dir.path}/prod`,
  ]);
  assert.ok(checksum(objects(built).find(({ kind }) => kind === "Deployment")));
});

Deno.test("init writes nothing where it should not, and says why", async () => {
  const cases = [
    [{ "app.yaml": APP, "precast.yaml": "# mine\n" }, ".", "exists already"],
    [{ "app.yaml": APP, "ci/other.yaml": stream(precastConfig({})) }, ".", "in ci/other.yaml"],
    [
      { "app.yaml": APP, Kptfile: kptfile("{exec: precast, configMap: {functions: agent}}") },
      ".",
      "settings of its own",
    ],
    [{ "app.yaml": APP, "bad.yaml": "kind: [" }, ".", "bad.yaml"],
    [{ "conf.yaml": stream(configMap("conf")) }, ".", "holds nothing"],
    [{ "app.yaml": APP }, "app.yaml", "is not a directory"],
    [{ "a,b/app.yaml": APP }, "a,b", "has a comma"],
  ];
  for (const [files, path, message] of cases) {
    using dir = workspace(files);
    const { code, stderr } = await dir.precast("init", path);
    assertMentions(stderr, "error: ", message);
    assert.notEqual(code, 0);
    assert.deepEqual(dir.files(), files);
  }
});

Deno.test("init does not write through a link that leads nowhere", async () => {
  using dir = workspace({ "app/app.yaml": APP, "app/.krmignore": "precast.yaml\n" });
  Deno.symlinkSync("../target", `${dir.path}/app/precast.yaml`);
  assert.equal((await dir.precast("init", "app")).code, 1);
  assert.throws(() => dir.read("target"), Deno.errors.NotFound);
});

Deno.test("init may write one file, and may run kustomize only for a kustomization", async () => {
  using dir = workspace({
    "bin/deno": '#!/bin/sh\nprintf "%s\\n" "$@"\n',
    "prod/kustomization.yaml": "",
  });
  Deno.chmodSync(`${dir.path}/bin/deno`, 0o755);
  Deno.copyFileSync(PRECAST, `${dir.path}/bin/precast`);
  const grants = async (...args) =>
    (await output(`${dir.path}/bin/precast`, ["init", ...args], {
      cwd: dir.path,
      env: { TMPDIR: "/scratch" },
    }))
      .match(/^--allow-(write|run|net).*/gm);
  assert.deepEqual(await grants(), ["--allow-write=./precast.yaml"]);
  assert.deepEqual(await grants("prod"), [
    "--allow-run=kustomize,helm",
    "--allow-write=prod/precast.yaml,/scratch",
  ]);
});

const application = (path) =>
  `apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: a}\nspec: {source: {path: ${path}}}\n`;
const fluxSync = (path) =>
  `apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: a}\nspec: {path: ${path}}\n`;

Deno.test("init writes the applier where the repository shows one, and only there", async () => {
  for (
    const [files, expected] of [
      [{}, undefined],
      [{ "argo/a.yaml": application("'apps/{{name}}'") }, "argocd"],
      [{ "argo/a.yaml": application("other"), "flux/a.yaml": fluxSync("./apps") }, "flux"],
      [{ "argo/a.yaml": application("other"), "flux/a.yaml": fluxSync("./argo") }, undefined],
      [{ "apps/web/Kptfile": `${kptfile()}inventory: {name: web}\n` }, "kpt"],
    ]
  ) {
    using dir = workspace({ ".git/HEAD": "", "apps/web/app.yaml": APP, ...files });
    assert.equal((await init(dir, "apps/web")).spec.appliedBy, expected, Object.keys(files).join());
  }
});

Deno.test("an init that cannot write its file leaves none", async () => {
  using dir = workspace({ "app.yaml": APP });
  const script = `trap '' XFSZ; ulimit -f 0; "$0" init 2>&1`;
  assertMentions(
    (await spawn("sh", ["-c", script, PRECAST], { cwd: dir.path })).stdout,
    "too large",
  );
  assert.deepEqual(Object.keys(dir.files()), ["app.yaml"]);
});

testWith(["kpt", "flux"], "Flux builds a tree of packages that init has set up", async () => {
  const mutator = "{exec: precast, configPath: precast.yaml}";
  using dir = workspace({ "tree/Kptfile": kptfile(), "sync.yaml": fluxSync("./tree") });
  for (const team of ["a", "b"]) {
    dir.write({
      [`tree/${team}/app/Kptfile`]: kptfile(mutator),
      [`tree/${team}/app/app.yaml`]: APP.replaceAll("namespace: default", `namespace: ${team}`),
    });
    await output(PRECAST, ["init"], { cwd: `${dir.path}/tree/${team}/app` });
  }
  await kptRender(dir, "tree");
  const args = [
    "build",
    "kustomization",
    "a",
    "--dry-run",
    "--path=tree",
    "--kustomization-file=sync.yaml",
  ];
  const built = objects(await output("flux", args, { cwd: dir.path }));
  assert.equal(built.filter(({ kind }) => kind === "Deployment").length, 2);
  assert.ok(!built.some(({ kind }) => kind === "Precast"));
});

Deno.test("init names snapshot for a CronWorkflow with steps of its own", async () => {
  const workflowSpec = { volumes: [{ name: "files", configMap: { name: "conf" } }] };
  const cron = object("argoproj.io/v1alpha1", "CronWorkflow", "nightly", {
    spec: { workflowSpec },
  });
  using dir = workspace({ "app.yaml": stream(configMap("conf"), cron) });
  assert.deepEqual((await init(dir)).spec, { functions: ["snapshot"] });
  await assertGreen(dir);
});

Deno.test("the ConfigMap that Kubernetes puts into every namespace is not missing", async () => {
  using dir = workspace({
    "app.yaml": stream(deployment("web", withConfigMap("kube-root-ca.crt"))),
  });
  await init(dir);
  assert.doesNotMatch(dir.read("precast.yaml"), /external/);
  await assertGreen(dir);
});
