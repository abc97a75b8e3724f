import assert from "node:assert/strict";
import { FUNCTIONS } from "../../src/functions/pipeline.ts";
import { scratch } from "../support/files.ts";
import { output, PRECAST, precast, ROOT, spawn } from "../support/process.ts";
import { assertMentions, objects, resourceList } from "../support/run.ts";

const NAMES = FUNCTIONS.map(({ name }) => name);

Deno.test("every command has help with an example", async () => {
  const overview = await output(PRECAST, ["--help"]);
  const listed = [...overview.matchAll(/^ {2}([a-z]+) {2,}\S/gm)].map(([, name]) => name);
  const released = ["render", "diff", "check", "graph", "schema", "publish", "prune", "argocd"];
  assert.deepEqual([...NAMES, ...released].filter((name) => !listed.includes(name)), []);
  for (const name of listed) {
    assert.match(
      await output(PRECAST, [name, "--help"]),
      new RegExp(`Usage: precast ${name}[^]*Examples?:\n.*precast ${name}`),
    );
  }
  assert.match(await output(PRECAST, ["--version"]), /^precast \d+\.\d+\.\d+\n$/);
});

Deno.test("bad usage is exit 2, with the nearest right word", async () => {
  const mistakes = [
    [["rendr"], 'did you mean "render"?'],
    [["render", "--strct"], 'did you mean "--strict"?'],
    [["render", "-o", "xml"], "yaml or json"],
    [["render", "--set", "pin"], "KEY=VALUE"],
    [["render", "--namespace", "Shop"], "DNS label"],
    [["render", "--config"], "--config"],
    [["step", "extra"], 'unknown argument "extra"'],
  ];
  for (const [args, words] of mistakes) {
    const { code, stdout, stderr } = await precast(args);
    assertMentions(stderr, words);
    assert.deepEqual({ code, stdout }, { code: 2, stdout: "" });
  }
});

Deno.test("each file in functions/ runs by itself, from anywhere", async () => {
  const stdin = resourceList([{ apiVersion: "v1", kind: "Service", metadata: { name: "s" } }]);
  for (const name of NAMES) {
    assert.equal(await output(`${ROOT}/functions/${name}.ts`, [], { stdin, cwd: "/" }), stdin);
  }
});

Deno.test("a fault is exit 1, with the same text in the results and on stderr", async () => {
  const job = {
    apiVersion: "precast.dev/v1alpha1",
    kind: "FlinkJob",
    metadata: { name: "j" },
    spec: { flinkVersion: 1.20 },
  };
  const { code, stdout, stderr } = await precast(["flink"], { stdin: resourceList([job]) });
  const [{ items, results }] = objects(stdout);
  assertMentions(stderr, "FlinkJob j", "spec.flinkVersion", "quotes");
  for (const { message, field } of results) assertMentions(stderr, `${field.path}: ${message}`);
  assert.deepEqual({ code, items }, { code: 1, items: [] });
});

const LARGE = resourceList(Array.from({ length: 5000 }, (_, i) => (
  {
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: { name: `c-${i}` },
    data: { text: "é😀".repeat(200) },
  }
)));

Deno.test("6 MB of output reaches a slow reader whole", async () => {
  assert.equal(
    await output("sh", ["-c", "precast | (sleep 1; dd bs=1000 2>/dev/null)"], { stdin: LARGE }),
    LARGE,
  );
});

Deno.test("a closed pipe ends quietly", async () => {
  const closed = await spawn("bash", ["-o", "pipefail", "-c", "precast | head -c 10"], {
    stdin: LARGE,
  });
  assert.deepEqual(closed, { code: 0, stdout: "apiVersion", stderr: "" });
});

Deno.test("endless input is refused", async () => {
  assertMentions((await spawn("sh", ["-c", "yes | precast"])).stderr, "limit of 128 MiB");
});

const JOB = `apiVersion: precast.dev/v1alpha1
kind: FlinkJob
metadata: {name: job}
spec: {mainClass: Main, jarFiles: [gs://b/a.jar], image: flink, flinkVersion: "1.20", flinkProperties: {ns: "{{.Namespace}}"}}
`;
const settings = (namespace) =>
  `apiVersion: precast.dev/v1alpha1\nkind: Precast\nmetadata: {name: ${namespace}}\nspec: {defaultNamespace: ${namespace}}\n`;
const kptfile = (mutators) =>
  `apiVersion: kpt.dev/v1\nkind: Kptfile\nmetadata: {name: p}\npipeline: {mutators: [${mutators}]}\n`;

const FLINK = "--set=functions=flink";

/** Which default namespace a render used, or else what it said. */
async function namespaceWith(files, ...args) {
  using dir = scratch({ "job.yaml": JOB, ...files });
  const { code, stdout, stderr } = await precast(["render", "-o", "json", FLINK, ...args], {
    cwd: dir.path,
  });
  return code === 0 ? JSON.parse(stdout).items[0].spec.flinkProperties.ns : stderr;
}

Deno.test("render takes its settings from the first place that has them", async () => {
  const two = { "a.yaml": settings("a"), "b.yaml": settings("b") };
  const named = { ...two, Kptfile: kptfile("{exec: precast, configPath: b.yaml}") };
  assert.equal(await namespaceWith({}, "--namespace", "flag"), "flag");
  assert.equal(await namespaceWith({ "a.yaml": settings("a") }, "--namespace", "flag"), "a");
  assertMentions(await namespaceWith(two), "b.yaml", "a.yaml has settings too", "--config");
  assert.equal(await namespaceWith(named), "b");
  assert.equal(await namespaceWith({ ...named, ".krmignore": "b.yaml" }), "b");
  assert.equal(await namespaceWith(named, "--config", "a.yaml"), "a");
  assert.equal(await namespaceWith(named, "--set", "flink.defaultNamespace=set"), "set");
  assert.equal(
    await namespaceWith({
      Kptfile: kptfile("{exec: precast flink, configMap: {defaultNamespace: map}}"),
    }),
    "map",
  );
});

Deno.test("render refuses a Kptfile's settings that are missing or outside the package", async () => {
  const withPath = (path) => ({
    "p/Kptfile": kptfile(`{exec: precast, configPath: ${path}}`),
    "a.yaml": settings("a"),
  });
  assertMentions(
    await namespaceWith(withPath("gone.yaml")),
    "pipeline.mutators[0].configPath",
    "No such file",
  );
  assertMentions(await namespaceWith(withPath("../a.yaml"), "p"), "must be inside the package");
});

Deno.test("render warns of a Kptfile's other mutators, and reads stdin", async () => {
  using dir = scratch({ Kptfile: kptfile("{image: example.com/set-labels:v1}") });
  const { stdout, stderr } = await precast(["render", "-", ".", "-n", "a", FLINK], {
    cwd: dir.path,
    stdin: JOB,
  });
  assertMentions(stderr, "warning: Kptfile", "pipeline.mutators[0]", "left out");
  assert.deepEqual(objects(stdout).map(({ kind }) => kind), ["FlinkCluster"]);
});

Deno.test("render refuses output that would lack another mutator's work", async () => {
  const [other, own] = ["{exec: cat}", "{exec: precast flink, configMap: {defaultNamespace: a}}"];
  using dir = scratch({ Kptfile: kptfile(`${other}, ${own}`), "job.yaml": JOB });
  const render = (...args) => precast(["render", ...args], { cwd: dir.path });
  assertMentions((await render()).stderr, "error: Kptfile", "mutators[0]", "[kpt/other-function]");
  assert.equal((await render("--set=ignore=kpt/other-function")).code, 0);
  assert.equal((await precast(["check"], { cwd: dir.path })).code, 0);

  dir.write({ "job.flink.precast.yaml": (await render("--set=ignore=kpt/other-function")).stdout });
  assertMentions((await render()).stderr, "warning: Kptfile", "mutators[0]");
  dir.write({ Kptfile: kptfile(`${own}, ${other}`) });
  assertMentions((await render()).stderr, "error: Kptfile", "mutators[1]");
});

Deno.test("render refuses an empty pipe, which is what a failed command leaves", async () => {
  const { code, stderr } = await precast(["render", "-"], { stdin: "" });
  assertMentions(stderr, "error", "[input/empty]");
  assert.equal(code, 1);
  assert.equal((await precast(["render", "-", "--set=ignore=input/empty"], { stdin: "" })).code, 0);
});

Deno.test("the help lists the commands before the functions", async () => {
  assert.match((await precast(["--help"])).stdout, /^Commands:\n {2}diff[^]*^Functions:/m);
});
