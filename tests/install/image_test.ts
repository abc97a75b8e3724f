// What the Dockerfile would run, without a container engine: the bundle, built from the files that
// .dockerignore lets in, as a user with no account, home, cache or network.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { readTree, scratch } from "../support/files.ts";
import { output, PRECAST, ROOT, spawn, testWith } from "../support/process.ts";
import { objects, precastConfig, resourceList } from "../support/run.ts";

/** Only root can become another user, and only some systems let it leave the network behind. */
async function confinement() {
  const user = ["setpriv", "--reuid=999", "--regid=999", "--clear-groups", "--no-new-privs"];
  for (const command of [["unshare", "--net", ...user], user]) {
    const tried = await spawn(command[0], [...command.slice(1), "true"]).catch(() => undefined);
    if (tried?.code === 0) return command;
  }
  return [];
}

/** Lays out the image's /usr/local in `root`. Programs are copied, as 999 may not reach the originals. */
async function buildImage(root) {
  using context = scratch();
  const included = Deno.readTextFileSync(`${ROOT}/.dockerignore`).match(/(?<=^!).+/gm);
  for (const path of included) {
    cpSync(`${ROOT}/${path}`, `${context.path}/${path}`, { recursive: true });
  }
  await output("deno", ["task", "install", root], { cwd: context.path });
  Deno.removeSync(`${root}/lib/precast/deno`);
  Deno.copyFileSync(Deno.execPath(), `${root}/bin/deno`);
  const kustomize = await output("sh", ["-c", "command -v kustomize"]);
  Deno.copyFileSync(kustomize.trim(), `${root}/bin/kustomize`);
}

testWith(
  ["kustomize"],
  "the bundle runs unprivileged, with no home, cache or network",
  async (t) => {
    using dir = scratch({ "tmp/.keep": "" });
    dir.write(Object.fromEntries(
      Object.entries(readTree(`${ROOT}/examples/platform`)).map((
        [name, text],
      ) => [`app/${name}`, text]),
    ));
    await buildImage(`${dir.path}/usr`);
    await output("chmod", ["-R", "a+rX", dir.path]);
    Deno.chmodSync(`${dir.path}/tmp`, 0o777);

    const [program, ...prefix] = [...await confinement(), "env", "-i", `PATH=${dir.path}/usr/bin`];
    const cwd = `${dir.path}/app`;
    const assertSame = async (env, args, stdin?) =>
      assert.equal(
        await output(program, [...prefix, ...env, "precast", ...args], { cwd, stdin }),
        await output(PRECAST, args, { cwd, stdin }),
      );

    await t.step(`as a function, by way of ${program}`, async () => {
      const items = objects(dir.read("app/streams/large-orders.yaml"));
      const stdin = resourceList(items, precastConfig({ functions: ["step"] }));
      await assertSame([], [], stdin);
      await assertSame(["HOME=/nonexistent"], [], stdin);
    });
    await t.step("as the Argo CD plugin, with only a temporary directory to write in", async () => {
      await assertSame([], ["argocd", "discover"]);
      await assertSame([`TMPDIR=${dir.path}/tmp`], ["argocd", "generate"]);
    });
  },
);
