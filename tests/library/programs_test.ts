// The library as other programs meet it: its documentation, its exports, and under kpt.
import assert from "node:assert/strict";
import { readTree, scratch } from "../support/files.ts";
import { output, ROOT, spawn, testWith } from "../support/process.ts";
import { assertMentions, objects, resourceList } from "../support/run.ts";

const EXAMPLE = `${ROOT}/examples/custom-function`;
const deno = (args, options) => output(Deno.execPath(), args, { cwd: ROOT, ...options });

Deno.test("the examples in the doc comments and in docs/library.md check and run", async () => {
  const files = ["mod.ts", "src/library", "docs/library.md"];
  const report = await deno(["test", "--doc", "--allow-read", ...files], {
    env: { NO_COLOR: "1" },
  });
  for (const file of files) assertMentions(report, file, "... ok");
});

Deno.test("the exports are these for good, and each has an example", async () => {
  const { nodes } = JSON.parse(await deno(["doc", "--json", "mod.ts"]));
  const [{ symbols }] = Object.values(nodes);
  assert.deepEqual(symbols.map(({ name }) => name).sort(), [
    "Context",
    "FunctionDefinition",
    "KubeObject",
    "RenderError",
    "Rendered",
    "Result",
    "Value",
    "defineFunction",
    "render",
    "runFunction",
    "serve",
  ]);
  for (const { name, declarations } of symbols) {
    assert.match(declarations[0].jsDoc.doc, /```ts/, name);
  }
});

/** The example, for a directory in which kpt is started. */
function exampleFiles() {
  const files = readTree(EXAMPLE);
  return { ...files, Kptfile: files.Kptfile.replace("examples/custom-function/", "./") };
}

/** A project outside the checkout, set up as the manual says. */
function project(files) {
  const [, config] = /```json\n(.*?)```/s.exec(Deno.readTextFileSync(`${ROOT}/docs/library.md`));
  const { imports } = JSON.parse(Deno.readTextFileSync(`${ROOT}/deno.json`));
  // The version that is in the cache already, so that no network is needed.
  const linked = config.replace("../precast", ROOT).replace("npm:zod@4", imports.zod);
  return scratch({ "deno.json": linked, ".krmignore": "deno.json\n", ...files });
}

Deno.test("a program outside the checkout serves a function, and edits keep the text", async () => {
  using dir = project({
    "fn.ts": `import { serve } from "precast";
      await serve({
        name: "scale",
        run({ objects: [first], set }) {
          if (first.metadata.name === "broken") throw new Error("it broke");
          set(first, ["spec", "replicas"], 5);
        },
      });`,
  });
  const call = (stdin, ...args) =>
    spawn(Deno.execPath(), ["run", "-q", "--no-prompt", "fn.ts", ...args], {
      cwd: dir.path,
      stdin,
    });
  const list = `apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: 'web'}
  spec:
    replicas: 3 # busy
    mode: 0644
`;
  assert.deepEqual(await call(list), { code: 0, stdout: list.replace("3", "5"), stderr: "" });
  assert.deepEqual(await call(list.replace("web", "broken")), {
    code: 1,
    stdout: "",
    stderr: "error: it broke\n",
  });
  assert.match((await call("", "--help")).stdout, /^The scale function\n/);
});

Deno.test("precast's sources type-check under the options of a program that links them", async () => {
  using dir = project(exampleFiles());
  assert.equal(await deno(["check", "--quiet", "budget.ts"], { cwd: dir.path }), "");
});

Deno.test("the example reports a bad setting as a result", async () => {
  const config = { apiVersion: "v1", kind: "ConfigMap", data: { maxUnavailable: "0" } };
  const { code, stdout, stderr } = await spawn(`${EXAMPLE}/budget.ts`, [], {
    stdin: resourceList([], config),
  });
  assert.equal(code, 1);
  assertMentions(stderr, "maxUnavailable: must be at least 1");
  assert.equal(objects(stdout)[0].results.length, 1);
});

testWith(["kpt"], "the example generates, keeps and prunes its output under kpt", async () => {
  using dir = project(exampleFiles());
  Deno.chmodSync(`${dir.path}/budget.ts`, 0o755);
  const render = () => output("kpt", ["fn", "render", "--allow-exec"], { cwd: dir.path });
  const source = dir.read("web.yaml");

  await render();
  assert.equal(dir.read("web.yaml"), source);
  assert.deepEqual(objects(dir.read("web.budget.precast.yaml"))[0].spec, {
    maxUnavailable: 1,
    selector: { matchLabels: { app: "web" } },
  });

  const rendered = dir.files();
  await render();
  assert.deepEqual(dir.files(), rendered);

  dir.remove("web.yaml");
  await render();
  assert.ok(!("web.budget.precast.yaml" in dir.files()));
});

testWith(["kpt"], "a subpackage that runs precast is not hidden from the example", async () => {
  const { Kptfile, "web.yaml": web, ...others } = exampleFiles();
  const inner = Kptfile.replace(/- exec:.*/s, "- exec: precast\n");
  using dir = project({ ...others, Kptfile, "sub/Kptfile": inner, "sub/web.yaml": web });
  Deno.chmodSync(`${dir.path}/budget.ts`, 0o755);
  await output("kpt", ["fn", "render", "--allow-exec"], { cwd: dir.path });
  assert.ok("sub/web.budget.precast.yaml" in dir.files());
});
