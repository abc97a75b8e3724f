// Every way to install, each from a fresh clone into a temporary prefix.
import assert from "node:assert/strict";
import { VERSION } from "../../src/cli/function.ts";
import { scratch } from "../support/files.ts";
import { output, PRECAST, ROOT, spawn, testWith } from "../support/process.ts";
import { template } from "../snapshot/fixtures.ts";
import { assertMentions, resourceList } from "../support/run.ts";
import { assertWorks, freshClone, pathWith } from "./machine.ts";

const read = (file) => Deno.readTextFileSync(`${ROOT}/${file}`);
const npmInstall = (prefix, source) =>
  output("npm", ["install", "--global", "--prefix", prefix, "--no-audit", source]);

testWith(["npm", "git"], "npm installs the tarball of a fresh clone", async (t) => {
  using dir = scratch({ "home/.keep": "" });
  const clone = await freshClone(`${dir.path}/clone`);
  const name = await output("npm", ["pack", "--pack-destination", ".."], { cwd: clone });
  assert.equal(name, `precast-${VERSION}.tgz\n`);
  dir.remove("clone");
  await npmInstall(`${dir.path}/my prefix`, `${dir.path}/precast-${VERSION}.tgz`);
  const installed = `${dir.path}/my prefix/lib/node_modules/precast`;

  await t.step(
    "the first render needs no home and no registry, and downloads nothing",
    async () => {
      const requests = [];
      await using registry = Deno.serve(
        { hostname: "127.0.0.1", port: 0, onListen() {} },
        ({ url }) => {
          requests.push(url);
          return new Response(null, { status: 404 });
        },
      );
      await assertWorks(`${dir.path}/my prefix/bin/precast`, {
        clearEnv: true,
        env: {
          HOME: `${dir.path}/home`,
          NPM_CONFIG_REGISTRY: `http://127.0.0.1:${registry.addr.port}`,
        },
      });
      assert.deepEqual(requests, []);
    },
  );

  await t.step("the files in functions/ run", async () => {
    const stdin = resourceList([template("t")]);
    const stdout = await output(`${installed}/functions/snapshot.ts`, [], { stdin, cwd: dir.path });
    assert.match(stdout, /name: tpl-/);
  });

  await t.step("a program can link to the library", async () => {
    dir.write({
      "program/deno.json": JSON.stringify({ links: [installed] }),
      "program/main.ts": `import { render } from "precast";
        console.log((await render([${
        JSON.stringify(template("t"))
      }], { functions: ["snapshot"] })).objects[1].metadata.name);`,
    });
    assert.match(await output("deno", ["run", "main.ts"], { cwd: `${dir.path}/program` }), /^tpl-/);
  });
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

testWith(["npm"], "too old a Deno gets one line", async () => {
  using dir = scratch();
  await output("npm", ["install", "--prefix", dir.path, "--ignore-scripts", "deno@2.5.7"]);
  const [{ name }] = Deno.readDirSync(`${dir.path}/node_modules/@deno`);
  const env = { PATH: `${dir.path}/node_modules/@deno/${name}` };
  const stdin = resourceList([template("t")]);
  const { code, stdout, stderr } = await spawn(PRECAST, [], { env, stdin });
  assert.deepEqual({ code, stdout }, { code: 1, stdout: "" });
  assert.match(stderr, /^error: precast needs Deno 2\.9 or later, and .* is 2\.5\.7.*\n$/);
});

Deno.test("a Deno is tried once, and gets the V8 flags only if it knows them all", async () => {
  using dir = scratch({ "precast": read("bin/precast"), "main.js": 'console.log("ran")' });
  /** Puts a Deno beside the launcher. It notes its arguments, and changes them with `sed`. */
  const installDeno = (script, modified) => {
    dir.write({
      deno: `#!/bin/sh
        echo "$*" >>"${dir.path}/log"
        exec "${Deno.execPath()}" $(echo "$*" | sed '${script}')`,
    });
    Deno.chmodSync(`${dir.path}/deno`, 0o755);
    Deno.utimeSync(`${dir.path}/deno`, modified, modified);
  };
  const starts = async () => {
    dir.write({ log: "" });
    assert.equal(await output("sh", [`${dir.path}/precast`, "schema"]), "ran\n");
    return dir.read("log");
  };

  installDeno("", 2000);
  assert.match(await starts(), /^--version\neval .*\nrun .*--v8-flags=.*\n$/);
  assert.match(await starts(), /^run .*--v8-flags=.*\n$/);

  installDeno("s/maglev/dropped/", 1000);
  assert.match(await starts(), /^--version\neval .*\nrun (?!.*--v8-flags).*\n$/);
  assert.match(await starts(), /^run (?!.*--v8-flags).*\n$/);
});

Deno.test("the package and the image agree with the source on versions", () => {
  const { version, optionalDependencies } = JSON.parse(read("package.json"));
  assert.equal(version, VERSION);
  const [, inImage] = / deno==(\S+)/.exec(read("Dockerfile"));
  assert.deepEqual(new Set(Object.values(optionalDependencies)), new Set([inImage]));
  assert.doesNotMatch(read("deno.lock"), /@deno\/|https?:/);
});
