// diff --base, with real git and kustomize.
import assert from "node:assert/strict";
import { settings } from "../hosts/kustomize_package.ts";
import { output, precast, testWith } from "../support/process.ts";
import { assertMentions } from "../support/run.ts";
import {
  configMap,
  edits,
  example,
  headlines,
  repository,
  section,
  stream,
  workload,
  workspace,
} from "./support.ts";

const test = (name, fn) => testWith(["git", "kustomize"], name, fn);

const flags = (value) => stream(configMap("flags", { value }));
const overlay = (name) => `resources: [../../base]\nnamespace: ${name}\n`;

const OVERLAYS = {
  "base/kustomization.yaml":
    "resources: [web.yaml]\nconfigMapGenerator: [{name: flags, namespace: ci, files: [flags.txt]}]\n",
  "base/flags.txt": "level=1\n",
  "base/web.yaml": stream(
    workload("Deployment", "web", { volumes: [{ configMap: { name: "flags" } }] }),
  ),
  "overlays/dev/kustomization.yaml": overlay("dev"),
  "overlays/prod/kustomization.yaml": overlay("prod"),
  "overlays/prod/precast.yaml": settings({
    functions: ["snapshot"],
    snapshot: { workloadSelector: {}, workloadMode: "copy" },
  }),
};

test("an edit to a base shows in each overlay, with the generator's new name folded", async () => {
  using repo = await repository(OVERLAYS);
  assert.deepEqual(await repo.diff("overlays/prod"), { code: 0, stdout: "", stderr: "" });
  repo.edit("base/flags.txt", "1", "2");
  const result = await repo.diff("overlays/dev", "overlays/prod");
  assert.equal(result.code, 1);
  assert.deepEqual(edits(result), ["-  level=1", "+  level=2"]);
  assert.deepEqual(headlines(result), ["~ ConfigMap flags in overlays/dev, overlays/prod"]);
  assert.deepEqual(section(result, "Will roll"), ["Deployment web in overlays/dev, overlays/prod"]);
  assertMentions(result.stdout, "4 objects in 2 of 2 environments: 2 changed, 2 new versions");
  assert.equal((await repo.diff()).stdout, result.stdout);

  const inside = await precast(["diff", "--base=main"], { cwd: `${repo.path}/overlays/dev` });
  const outside = await precast(["diff", "--base=main", `${repo.path}/overlays/dev`], { cwd: "/" });
  for (const each of [inside, outside]) {
    assert.deepEqual(edits(each), ["-    level=1", "+    level=2"]);
  }
});

test("a path may be absent on one side, but not on both", async () => {
  using repo = await repository(OVERLAYS);
  repo.remove("overlays/dev");
  repo.write({ "overlays/test/kustomization.yaml": overlay("test") });
  for (const paths of [["overlays"], ["overlays/dev", "overlays/prod", "overlays/test/"]]) {
    const { stdout } = await repo.diff(...paths);
    assertMentions(stdout, "4 objects in 2 of 3 environments: 2 added, 2 removed");
  }
  const fromNew = await precast(["diff", "--base=main", ".", "../prod"], {
    cwd: `${repo.path}/overlays/test`,
  });
  assertMentions(fromNew.stdout, "2 objects in 1 of 2 environments: 2 added");
  const { code, stderr } = await repo.diff("overlays/typo");
  assert.equal(code, 2);
  assertMentions(stderr, "overlays/typo is neither in the work tree nor in main");
});

test("a base that no overlay uses any more is not taken for a new one", async () => {
  using repo = await repository(OVERLAYS);
  repo.remove("overlays");
  assertMentions((await repo.diff()).stdout, "4 objects in 2 of 3 environments: 4 removed");
});

test("nothing in the repository is written, and none of its hooks or filters run", async () => {
  using repo = await repository({
    ...OVERLAYS,
    ".gitattributes": "* filter=a diff=a export-ignore",
  });
  const trap = `touch ${repo.path}/ran`;
  for (const key of ["filter.a.smudge", "filter.a.clean", "diff.a.textconv", "core.fsmonitor"]) {
    await repo.git("config", key, trap);
  }
  repo.edit("base/flags.txt", "1", "2");
  const state = async () => [
    repo.files(),
    await output("find", [repo.path, "-newer", `${repo.path}/base/flags.txt`]),
  ];
  const before = await state();
  assert.equal(edits(await repo.diff("overlays/prod")).length, 2);
  assert.deepEqual(await state(), before);
});

test("links lead within the revision, and never out of the repository", async () => {
  using outside = workspace({ "kustomization.yaml": "resources: []\n" });
  using repo = await repository(
    {
      "-v1/a.yaml": flags("a"),
      "v2/a.yaml": flags("b"),
      "out/kustomization.yaml": "resources: [x]",
    },
    { current: "-v1", loop: "loop", "out/x": outside.path },
  );
  repo.remove("current");
  Deno.symlinkSync("v2", `${repo.path}/current`);
  assert.deepEqual(edits(await repo.diff("current")), ["-  value: a", "+  value: b"]);
  assert.equal((await repo.diff("--", "-v1", "v2/a.yaml")).code, 0);
  assert.equal((await repo.precast("diff", "--", "-v1", "v2")).code, 1);
  assertMentions((await repo.diff("loop")).stderr, "neither");
  repo.write({ "out/kustomization.yaml": "resources: []" });
  const [failure] = section(await repo.diff("out"), "Not compared");
  assertMentions(failure, "out/kustomization.yaml", "leads out");
});

test("a submodule is read at the commit that the revision has for it", async () => {
  using library = await repository({
    "kustomization.yaml": "resources: [a.yaml]",
    "a.yaml": flags("a"),
  });
  using repo = await repository({ "app/kustomization.yaml": "resources: [../vendor]" });
  await repo.git("submodule", "add", library.path, "vendor");
  await repo.commit();
  repo.write({ "vendor/a.yaml": flags("b") });
  await repo.git("-C", "vendor", "commit", "--no-gpg-sign", "--all", "--message=test");
  await repo.git("add", "vendor");
  assert.deepEqual(edits(await repo.diff("app")), ["-  value: a", "+  value: b"]);

  await repo.git("submodule", "deinit", "--force", "vendor");
  assertMentions((await repo.diff("vendor")).stderr, "submodule vendor has changed");
  await repo.git("reset");
  assert.equal((await repo.diff("vendor")).code, 0);
});

test("--config is the revision's own where it has one, and else serves both sides", async () => {
  const on = settings({ functions: ["snapshot"], snapshot: { workloadSelector: {} } });
  using repo = await repository({
    "app/flags.yaml": flags("a"),
    "app/web.yaml": OVERLAYS["base/web.yaml"],
    "settings.yaml": settings({ functions: ["snapshot"] }),
  });
  repo.write({ "settings.yaml": on, "untracked.yaml": on });
  assert.equal((await repo.diff("--config=settings.yaml", "app")).code, 1);
  assert.equal((await repo.diff("--config=untracked.yaml", "app")).code, 0);
  const piped = await precast(["diff", "--base=main", "--config=-"], { cwd: repo.path, stdin: on });
  assert.doesNotMatch(piped.stderr, /error/);
});

test("a revision that cannot be read is trouble, with the cause", async () => {
  using repo = await repository({ "a.yaml": flags("a") });
  repo.write({ "a.yaml": flags("b") });
  await repo.commit();
  await repo.git("config", "uploadpack.allowFilter", "true");
  using clones = workspace({ "plain/a.yaml": flags("a") });
  await repo.git("clone", "--depth=1", `file://${repo.path}`, `${clones.path}/shallow`);
  await repo.git("clone", "--filter=blob:none", `file://${repo.path}`, `${clones.path}/partial`);
  const before = clones.files();
  const cases = [
    ["shallow", "HEAD~1", "no commit", "shallow"],
    ["partial", "HEAD~1", "without --filter"],
    ["partial", "mian", 'no commit "mian"'],
    ["partial", "^HEAD", "no commit"],
    ["partial", "--output=x", "starts with a dash"],
    ["plain", "HEAD", "not in a Git repository"],
  ];
  for (const [dir, ref, ...words] of cases) {
    const { code, stdout, stderr } = await precast(["diff", `--base=${ref}`], {
      cwd: `${clones.path}/${dir}`,
    });
    assert.deepEqual([code, stdout], [2, ""]);
    assertMentions(stderr, ...words);
  }
  assert.deepEqual(clones.files(), before);
});

test("a kustomization beside a Kptfile is unread when it, or what it names, has changed", async () => {
  using repo = await repository({ ...example("snapshot"), "motd.txt": "a" });
  repo.edit("kustomization.yaml", /$/, "configMapGenerator: [{name: motd, files: [a=motd.txt]}]\n");
  const warned = await repo.diff();
  assert.deepEqual([warned.code, section(warned, "Changed, but")], [1, ["kustomization.yaml"]]);
  assertMentions(warned.stderr, "warning", "--kustomize", "[diff/ignored-kustomization]");
  assertMentions((await repo.diff("--kustomize")).stdout, "+ ConfigMap motd-");

  await repo.commit();
  repo.edit("scripts.yaml", "set -eu", "set -eux");
  assert.equal((await repo.diff()).stderr, "");
  repo.write({ "motd.txt": "b" });
  assert.deepEqual(section(await repo.diff(), "Changed, but"), ["motd.txt"]);
});

test("rendered output is compared as it is", async () => {
  const snapshot = { workloadSelector: {} };
  using repo = await repository({
    "src/precast.yaml": settings({ functions: ["snapshot"], snapshot }),
    "src/flags.yaml": flags("a"),
    "src/web.yaml": OVERLAYS["base/web.yaml"],
  });
  const render = async () =>
    repo.write({ "out/all.yaml": (await repo.precast("render", "src")).stdout });
  await render();
  await repo.commit();
  repo.write({ "src/flags.yaml": flags("b") });
  await render();
  assert.deepEqual(section(await repo.diff(), "Will roll"), [
    "Deployment ci/web in out/all.yaml, src",
  ]);
  assert.equal((await repo.precast("diff", "out/all.yaml", "src")).code, 0);
});
