// render, diff, check and graph on kustomize directories.
import assert from "node:assert/strict";
import { example, workspace } from "../review/support.ts";
import { precast, testWith } from "../support/process.ts";
import { assertMentions, objects } from "../support/run.ts";
import { configMap, generated, PIPELINE, titles } from "./argocd_server.ts";
import { settings } from "./kustomize_package.ts";

const test = (name, fn) => testWith(["kustomize"], name, fn);

const overlay = (name) => `resources: [../../base]\nnamePrefix: ${name}-\nnamespace: shop\n`;

const OVERLAYS = {
  "base/kustomization.yaml": "resources: [pipeline.yaml]\n",
  "base/pipeline.yaml": PIPELINE,
  "overlays/dev/kustomization.yaml": overlay("dev"),
  "overlays/prod/kustomization.yaml": overlay("prod"),
  "overlays/prod/precast.yaml": settings({ functions: ["step"] }),
};

async function rendered(cwd, ...args) {
  const { code, stdout, stderr } = await precast(["render", ...args], { cwd });
  assert.equal(code, 0, stderr);
  return objects(stdout);
}

test("an overlay renders as the plugin deploys it, from any directory", async () => {
  using dir = workspace(OVERLAYS);
  const deployed = await generated(dir.path, "overlays/prod");
  assert.ok(titles(deployed).includes("Pod/prod-clicks-main-0"));
  assert.deepEqual(await rendered(dir.path, "overlays/prod"), deployed);
  dir.write({ ".git/HEAD": "" });
  assert.deepEqual(await rendered(`${dir.path}/overlays/prod`), deployed);
});

test("with no settings nothing runs, unless --set or --config gives some", async () => {
  using dir = workspace({ ...OVERLAYS, "none.yaml": settings({ functions: ["flink"] }) });
  const first = async (...args) => titles(await rendered(dir.path, ...args)).join();
  assert.equal(await first("overlays/dev"), "Pipeline/dev-clicks");
  assert.match(await first("overlays/dev", "--set", "functions=step"), /Pod\/dev-clicks-main-0/);
  assert.equal(await first("overlays/prod", "--config", "none.yaml"), "Pipeline/prod-clicks");
});

test("what would not be deployed as it is rendered gets a message", async () => {
  using dir = workspace({
    ...OVERLAYS,
    "overlays/dev/kustomization.yaml": overlay("prod"),
    "overlays/dev/precast.yaml": OVERLAYS["overlays/prod/precast.yaml"],
  });
  const { stderr } = await dir.precast("render", "overlays/dev", "overlays/prod");
  assertMentions(stderr, "warning: overlays/prod: Pod", "is also in overlays/dev");
  const absent = await dir.precast("render", "overlays/dev", "--config", "absent.yaml");
  assert.equal(absent.stderr, "error: absent.yaml: No such file or directory\n");
});

test("further down, each overlay is checked by itself, and render wants one", async () => {
  using dir = workspace({
    ...OVERLAYS,
    "renovate.json": "{}",
    "extra/kustomization.yaml": "kind: Component\npatches: [{path: absent.yaml}]\n",
  });
  assert.equal((await dir.precast("check", "--strict")).code, 0);
  assertMentions((await dir.precast("graph", "overlays")).stdout, "prod-clicks-main-0");
  const { code, stdout, stderr } = await dir.precast("render");
  assert.deepEqual([code, stdout], [1, ""]);
  assert.match(stderr, /^error: .* further down.*: overlays\/dev, overlays\/prod\n$/);

  dir.write({ "overlays/dev/kustomization.yaml": "resources: [absent.yaml]\n" });
  const broken = await dir.precast("check", "overlays");
  assertMentions(broken.stderr, "error: overlays/dev: kustomize build failed", "absent.yaml");
});

test("a kustomization cannot leave its repository, or run a plugin under --allow-exec", async () => {
  using dir = workspace({
    "outside/kustomization.yaml": "resources: []\n",
    "repo/.git/HEAD": "",
    "repo/out/kustomization.yaml": "resources: [../../outside]\n",
    "repo/plugin/kustomization.yaml": "resources: [a.yaml]\ntransformers: [stamp.yaml]\n",
    "repo/plugin/a.yaml": configMap("a"),
    "repo/plugin/stamp.yaml": `{apiVersion: example.com/v1, kind: Stamp, metadata: {name: a,
      annotations: {config.kubernetes.io/function: "exec: {path: cat}"}}}`,
  });
  const { code, stderr } = await dir.precast("check", "--allow-exec", "repo/out", "repo/plugin");
  assert.equal(code, 1);
  assertMentions(stderr, "repo/out/kustomization.yaml: resources[0]: leads out of the repository");
  assertMentions(stderr, "repo/plugin: kustomize build failed", "plugins disabled");
});

test("a Kptfile wins, and needs no tools, unless --kustomize is given", async () => {
  using dir = workspace(example("synthesis-local"));
  dir.edit("kustomization.yaml", "resources:", "resources:\n  - extra.txt");
  dir.write({ "extra.txt": configMap("extra") });
  const count = async (...flags) => (await rendered(dir.path, "--allow-exec", ...flags)).length;
  assert.equal(await count("--kustomize"), await count() + 1);

  using bare = workspace({ "bin/.keep": "", ...example("step", "app/") });
  Deno.symlinkSync(Deno.execPath(), `${bare.path}/bin/deno`);
  const env = { PATH: `${bare.path}/bin`, TMPDIR: "/dev/null/tmp" };
  const run = (...args) => precast(args, { cwd: bare.path, env });
  assert.deepEqual(await run("diff", "app", "app"), { code: 0, stdout: "", stderr: "" });
  assertMentions((await run("render", "--kustomize", "app")).stderr, "error: app:", "TMPDIR");
  env.TMPDIR = "/a,";
  assertMentions((await run("render", "--kustomize", "app")).stderr, "not on the PATH");
});
