// A checkout that Git calls clean has no difference, however it lies on disk.
import assert from "node:assert/strict";
import { precast, testWith } from "../support/process.ts";
import { assertMentions } from "../support/run.ts";
import { configMap, edits, headlines, repository, section, stream } from "./support.ts";

const test = (name, fn) => testWith(["git", "kustomize"], name, fn);
const flags = (name, value = "a") => stream(configMap(name, { value }));

async function assertSame(running) {
  const { code, stdout, stderr } = await running;
  assert.deepEqual({ code, stdout }, { code: 0, stdout: "" }, stderr);
}

const GENERATED = {
  "kustomization.yaml": "configMapGenerator: [{name: g, files: [run.bat]}]\n",
  "run.bat": "a=1\nb=2\n",
};

test("line ends that Git converts are no change, and others are", async () => {
  const conversions = [
    (repo) => repo.git("config", "core.autocrlf", "true"),
    (repo) => repo.git("config", "core.autocrlf", "input"),
    (repo) => repo.write({ ".gitattributes": "*.bat text eol=crlf\n" }),
    (repo) => repo.write({ ".gitattributes": "* text=auto\n" }),
  ];
  for (const convert of conversions) {
    using repo = await repository(GENERATED);
    repo.write({ "run.bat": "a=1\r\nb=2\r\n" });
    await convert(repo);
    await assertSame(repo.diff());
    repo.edit("run.bat", "2", "3");
    assert.deepEqual(edits(await repo.diff()), ["-    b=2", "+    b=3"]);
  }
  using repo = await repository({ ...GENERATED, ".gitattributes": "*.bat -text\n" });
  await repo.git("config", "core.autocrlf", "true");
  repo.write({ "run.bat": "a=1\r\nb=2\r\n" });
  assert.equal((await repo.diff()).code, 1);
});

test("what a sparse checkout leaves out is read from HEAD", async () => {
  using repo = await repository({
    "base/kustomization.yaml": "resources: [a.yaml]\n",
    "base/a.yaml": flags("a"),
    "dev/kustomization.yaml": "resources: [../base]\n",
    "prod/b.yaml": flags("b"),
  });
  repo.write({ "base/a.yaml": flags("a", "new") });
  await repo.commit();
  await repo.git("sparse-checkout", "set", "dev");
  await assertSame(repo.diff());
  const result = await repo.precast("diff", "--base", "HEAD^");
  assert.deepEqual(headlines(result), ["~ ConfigMap ci/a in dev"]);
});

test("a clone or a worktree inside a repository has its own history", async () => {
  using repo = await repository({ "a.yaml": flags("a") });
  await repo.git("worktree", "add", "tree");
  await repo.git("clone", ".", "clone");
  for (const path of [".", "tree", "clone"]) await assertSame(repo.diff(path));
  repo.write({ "clone/a.yaml": flags("a", "b") });
  await assertSame(repo.diff());
  assert.deepEqual(edits(await repo.diff("clone")), ["-  value: a", "+  value: b"]);
});

test("a submodule that is moved or removed is compared with what it was", async () => {
  using library = await repository({ "a.yaml": flags("a") });
  using repo = await repository({ "b.yaml": flags("b") });
  await repo.git("submodule", "add", library.path, "lib");
  await repo.commit();
  await repo.git("mv", "lib", "moved");
  await assertSame(repo.diff());
  await repo.git("rm", "--force", "moved");
  assert.deepEqual(headlines(await repo.diff()), ["- ConfigMap ci/a in lib/a.yaml"]);
});

test("a submodule that has changed and is not checked out is unread, and hides nothing", async () => {
  using library = await repository({ "a.yaml": flags("a") });
  using repo = await repository({ "b.yaml": flags("b") });
  await repo.git("submodule", "add", library.path, "lib");
  await repo.commit();
  await repo.git("-C", "lib", "commit", "--no-gpg-sign", "--allow-empty", "--message=test");
  await repo.git("add", "lib");
  await repo.git("submodule", "deinit", "--force", "lib");
  repo.write({ "b.yaml": flags("b", "new") });
  const result = await repo.diff();
  assert.deepEqual(section(result, "Changed, but not read"), ["lib"]);
  assert.deepEqual(headlines(result), ["~ ConfigMap ci/b in b.yaml"]);
});

test("a revision can be named by its message", async () => {
  using repo = await repository({ "a.yaml": flags("a") });
  await assertSame(repo.precast("diff", "--base", ":/tes"));
  assertMentions((await repo.precast("diff", "--base", ":/absent")).stderr, "no commit");
});

test("untracked files count, and directories that Git ignores count only if named", async () => {
  using repo = await repository({
    "a.yaml": flags("a"),
    ".gitignore": "out/\nlocal-values.yaml\n",
  });
  repo.write({ "out/b.yaml": flags("b"), "out/bad.yaml": "kind: Pod\nmetadata: {}\n" });
  repo.write({ "local-values.yaml": "a: b\n" });
  await assertSame(repo.diff());
  assert.equal((await precast(["check", "--strict"], { cwd: repo.path })).code, 0);
  assert.deepEqual(headlines(await repo.diff("out")), ["+ ConfigMap ci/b in out/b.yaml"]);
  repo.write({ "new/c.yaml": flags("c") });
  assert.deepEqual(headlines(await repo.diff()), ["+ ConfigMap ci/c in new/c.yaml"]);
});
