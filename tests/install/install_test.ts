// Every way to install, each from a fresh clone into a temporary prefix.
import assert from "node:assert/strict";
import { VERSION } from "../../src/cli/function.ts";
import { scratch } from "../support/files.ts";
import { output, PRECAST, ROOT, spawn, testWith } from "../support/process.ts";
import { assertMentions } from "../support/run.ts";
import { assertWorks, freshClone, pathWith } from "./machine.ts";

const read = (file) => Deno.readTextFileSync(`${ROOT}/${file}`);
const npmInstall = (prefix, source) =>
  output("npm", ["install", "--global", "--prefix", prefix, "--no-audit", source]);

testWith(["npm", "git"], "npm installs the tarball of a fresh clone", async () => {
  using dir = scratch();
  const clone = await freshClone(`${dir.path}/clone`);
  await output("npm", ["pack", "--pack-destination", dir.path], { cwd: clone });
  dir.remove("clone");
  await npmInstall(`${dir.path}/my prefix`, `${dir.path}/precast-${VERSION}.tgz`);
  await assertWorks(`${dir.path}/my prefix/bin/precast`);
});

testWith(["npm", "git"], "npm installs from a Git URL", async () => {
  using dir = scratch();
  await npmInstall(`${dir.path}/prefix`, `git+file://${await freshClone(`${dir.path}/clone`)}`);
  dir.remove("clone");
  await assertWorks(`${dir.path}/prefix/bin/precast`);
});

testWith(
  ["git"],
  "deno task install installs, and installs again, and changes no file",
  async () => {
    using dir = scratch();
    const cwd = await freshClone(`${dir.path}/my clone`);
    await output("deno", ["task", "install"], {
      cwd,
      env: { DENO_INSTALL_ROOT: `${dir.path}/root` },
    });
    await output("deno", ["task", "install", "../root"], { cwd });
    assert.equal(await output("git", ["status", "--porcelain", "--ignored"], { cwd }), "");
    dir.remove("my clone");
    await assertWorks(`${dir.path}/root/bin/precast`);
  },
);

Deno.test("the launcher works through a chain of links, with spaces in their paths", async () => {
  using dir = scratch({ "a b/.keep": "", "c d/.keep": "" });
  Deno.symlinkSync(PRECAST, `${dir.path}/a b/first`);
  Deno.symlinkSync("../a b/first", `${dir.path}/c d/second`);
  assert.equal(await output(`${dir.path}/c d/second`, ["--version"]), `precast ${VERSION}\n`);
  assert.equal(
    await output("sh", ["second", "--version"], { cwd: `${dir.path}/c d` }),
    `precast ${VERSION}\n`,
  );
});

Deno.test("without Deno the launcher says so", async () => {
  using dir = scratch({ "bin/precast": read("bin/precast") });
  const PATH = await pathWith(`${dir.path}/path`, ["sh"]);
  const { code, stdout, stderr } = await spawn("sh", [`${dir.path}/bin/precast`], {
    env: { PATH },
  });
  assert.deepEqual({ code, stdout }, { code: 1, stdout: "" });
  assertMentions(stderr, "needs Deno");
});

Deno.test("the package and the image agree with the source on versions", () => {
  const { version, optionalDependencies } = JSON.parse(read("package.json"));
  assert.equal(version, VERSION);
  const [, inImage] = /denoland\/deno:bin-(\S+)/.exec(read("Dockerfile"));
  assert.deepEqual(new Set(Object.values(optionalDependencies)), new Set([inImage]));
  assert.doesNotMatch(read("deno.lock"), /@deno\/|https?:/);
});
