import assert from "node:assert/strict";
import { PRECAST, precast, spawn, testWith } from "../support/process.ts";
import { assertMentions } from "../support/run.ts";
import {
  configMap,
  diff,
  example,
  object,
  stream,
  template,
  workload,
  workspace,
} from "./support.ts";

/** The lines that name an object, with hashes taken out. */
const headlines = ({ stdout }) =>
  stdout.match(/^[-+~] .*/gm).map((line) => line.replace(/-[a-z\d]{10,16}\b/g, "-…"));
const edits = ({ stdout }) => stdout.match(/^ {4}[-+].*/gm).map((line) => line.slice(4));

const mounting = (...names) => ({ volumes: names.map((name) => ({ name, configMap: { name } })) });
const calling = (name) => ({ templates: [{ steps: [[{ templateRef: { name } }]] }] });

Deno.test("a script's edit is shown once, with the reason for each new name", async () => {
  using dir = workspace({ ...example("snapshot", "old/"), ...example("snapshot", "new/") });
  dir.edit("new/scripts.yaml", "set -eu", "set -eux");
  const result = await dir.precast("diff", "old", "new");
  assert.deepEqual([result.code, result.stderr], [1, ""]);
  assert.deepEqual(headlines(result), [
    "~ WorkflowTemplate ci/build",
    "~ ConfigMap ci/scripts: scripts-… → scripts-…, because it changed (job.sh)",
    "~ WorkflowTemplate ci/build: build-… → build-…, because ConfigMap scripts changed (job.sh)",
    "~ ConfigMap ci/scripts",
  ]);
  assert.deepEqual(edits(result).slice(2), ["-    set -eu", "+    set -eux"]);
  assert.match(result.stdout, /@@ data\["job.sh"\] @@\n.*\n4 objects: 2 changed, 2 renamed\n$/s);
});

Deno.test("a change is followed through library templates, cycles and patches", async () => {
  const version = (text) => [
    configMap("scripts", { "job.sh": text }),
    configMap("flags", { a: "1" }),
    template("base", { podSpecPatch: JSON.stringify(mounting("scripts")), ...calling("base") }),
    template("library", calling("base")),
    template("build", { ...calling("library"), ...mounting("flags") }),
  ];
  const result = await diff(version("a"), version("b"));
  const because = "tpl-… → tpl-…, because ConfigMap scripts changed (job.sh)";
  assert.deepEqual(headlines(result), [
    "~ ConfigMap ci/scripts",
    "~ ConfigMap ci/scripts: act-… → act-…, because it changed (job.sh)",
    `~ WorkflowTemplate ci/base: ${because}`,
    `~ WorkflowTemplate ci/library: ${because} via WorkflowTemplate base`,
    "~ ConfigMap ci/flags: act-… → act-…, because WorkflowTemplate build has a new name",
    `~ WorkflowTemplate ci/build: ${because} via WorkflowTemplate library`,
  ]);
  assert.deepEqual(edits(result), ["-  job.sh: a", "+  job.sh: b"]);
});

Deno.test("the copies of one ConfigMap are each paired with their own", async () => {
  const users = [template("a", mounting("shared")), template("b", mounting("shared"))];
  const result = await diff(
    [configMap("shared", { key: "1" }), ...users],
    [configMap("shared", { key: "2" }), ...users.toReversed()],
  );
  assertMentions(result.stdout, "5 objects: 1 changed, 4 renamed");
  assert.deepEqual(edits(result), ['-  key: "1"', '+  key: "2"']);
});

Deno.test("a copy shows the change itself when its source is not applied", async () => {
  const annotations = { "config.kubernetes.io/local-config": "true" };
  const version = (key) => [
    object("v1", "ConfigMap", "flags", { metadata: { annotations }, data: { key } }),
    workload("Deployment", "web", mounting("flags")),
  ];
  const result = await diff(version("a"), version("b"), "--set", "snapshot.workloadSelector={}");
  assert.equal(
    headlines(result)[0],
    "~ ConfigMap ci/flags: flags-… → flags-…, because it changed (key)",
  );
  assert.deepEqual(edits(result).slice(0, 2), ["-  key: a", "+  key: b"]);
  assert.match(result.stdout, /^Will roll:\n {2}Deployment ci\/web$/m);
});

Deno.test("a synthesis Pod is renamed because of its input, and its UUID is no news", async () => {
  using dir = workspace({ ...example("synthesis", "old/"), ...example("synthesis", "new/") });
  dir.edit("new/orders-db.yaml", "50Gi", "60Gi");
  const result = await dir.precast("diff", "old", "new");
  assertMentions(
    headlines(result),
    "Pod shop/orders-db: ",
    "ConfigMap db-sizing changed (storage)",
  );
  assert.deepEqual(edits(result), ["-  storage: 50Gi", "+  storage: 60Gi"]);
  assert.doesNotMatch(result.stdout, /Cannot be updated/);
});

testWith(
  ["kpt"],
  "sources, a package rendered in place and rendered output are the same",
  async () => {
    for (const name of ["snapshot", "agent"]) {
      using dir = workspace({ ...example(name, "plain/"), ...example(name, "stored/") });
      await dir.kpt("stored");
      const { stdout: stdin } = await dir.precast("render", "-o", "json", "plain");
      const settings = ["--config", "plain/precast.yaml"];
      for (const args of [["plain", "stored"], ["stored", "-", ...settings]]) {
        const { code, stdout } = await precast(["diff", ...args], { cwd: dir.path, stdin });
        assert.deepEqual({ code, stdout }, { code: 0, stdout: "" });
      }
    }
  },
);

Deno.test("formatting and precast's own notes are no change, but other annotations are", async () => {
  const text = (annotations) =>
    `kind: Service # ours\napiVersion: v1\nspec: {port: 0x50}\nmetadata: {namespace: ci, name: 'a', annotations: {${annotations}}}`;
  using dir = workspace({
    "plain.yaml": stream(object("v1", "Service", "a", { spec: { port: 80 } })),
    "empty.yaml": text(""),
    "noted.yaml": text("precast.dev/source: Kind/name"),
    "ordered.yaml": text("config.kubernetes.io/depends-on: /Namespace/ci"),
  });
  const codeFor = async (file) => (await dir.precast("diff", "plain.yaml", file)).code;
  assert.deepEqual(await Promise.all(["empty.yaml", "noted.yaml", "ordered.yaml"].map(codeFor)), [
    0,
    0,
    1,
  ]);
});

Deno.test("added and removed objects are shown whole, and unnamed ones are paired", async () => {
  const job = (n) => ({
    apiVersion: "batch/v1",
    kind: "Job",
    metadata: { generateName: "run-" },
    n,
  });
  const result = await diff(
    [configMap("gone", {}), job(1), job(2)],
    [job(2), job(3), configMap("new", { key: "value" })],
  );
  assert.deepEqual(headlines(result), ["~ Job run-*", "+ ConfigMap ci/new", "- ConfigMap ci/gone"]);
  assert.deepEqual(edits(result).slice(0, 5), [
    '-"n": 1',
    '+"n": 3',
    "+apiVersion: v1",
    "+data:",
    "+  key: value",
  ]);
});

Deno.test("an object that stands twice, as in two environments, is compared twice", async () => {
  const prod = configMap("a", { env: "prod" });
  const result = await diff([configMap("a", { env: "dev" }), prod], [
    configMap("a", { env: "test" }),
    prod,
  ]);
  assert.deepEqual(edits(result), ["-  env: dev", "+  env: test"]);
});

Deno.test("a script keeps its lines, whatever is in them, and cannot drive the terminal", async () => {
  const script = (middle) => [configMap("a", { run: ` first \n${middle}\n😀\n` })];
  const result = await diff(script("plain"), script("\x1b[2J\r\u202e"));
  assert.deepEqual(edits(result), ["-    plain", String.raw`+    \u001b[2J\u000d\u202e`]);
});

Deno.test("a change too large to align is still shown", async () => {
  const script = (word) => [
    configMap("a", { run: Array.from({ length: 1500 }, (_, i) => word + i).join("\n") }),
  ];
  const lines = edits(await diff(script("old"), script("new")));
  assert.ok(lines.includes("-    old1499") && lines.includes("+    new1499"));
});

Deno.test("the values of Secrets are hidden, and a change in one is still a change", async () => {
  const secret = (name, value) =>
    object("v1", "Secret", name, {
      metadata: { annotations: { "kubectl.kubernetes.io/last-applied-configuration": value } },
      data: { same: "TOPSECRET", token: value },
      stringData: value,
    });
  const holder = (value) => object("example.com/v1", "Bundle", "a", { of: [secret("in", value)] });
  const before = [secret("a", "TOPSECRET1"), secret("gone", "TOPSECRET"), holder("TOPSECRET1")];
  const after = [secret("a", "TOPSECRET2"), secret("new", "TOPSECRET"), holder("TOPSECRET2")];
  for (const format of ["text", "markdown"]) {
    const { code, stdout, stderr } = await diff(before, after, "-o", format);
    assert.equal(code, 1);
    assert.doesNotMatch(stdout + stderr, /TOPSECRET/);
    assert.match(
      stdout,
      /same: hidden\n *- {2}token: .?hidden \(old\).?\n *\+ {2}token: .?hidden \(new\)/,
    );
  }
});

Deno.test("only the workloads whose controller replaces Pods will roll", async () => {
  const version = (podSpec, replicas) => [
    workload("Deployment", "rolls", podSpec),
    workload("Deployment", "scaled", {}, { replicas }),
    workload("Deployment", "paused", podSpec, { paused: true }),
    workload("DaemonSet", "rolls", podSpec),
    workload("StatefulSet", "waits", podSpec, { updateStrategy: { type: "OnDelete" } }),
    workload("ReplicaSet", "stays", podSpec),
    object("v1", "Pod", "bare", { spec: podSpec }),
  ];
  const { stdout } = await diff(version({}, 1), version({ hostname: "a" }, 2));
  assert.equal(
    stdout.slice(stdout.indexOf("Cannot be")),
    `Cannot be updated in place:
  Pod ci/bare: spec.hostname

Will roll:
  Deployment ci/rolls
  DaemonSet ci/rolls

7 objects: 7 changed
`,
  );
});

Deno.test("Markdown keeps all of the user's text inside code", async () => {
  const name = "a`b|<img>\n@team`";
  const { stdout } = await diff(
    [],
    [configMap(name, { doc: "````\n</details>\n" })],
    "-o",
    "markdown",
  );
  assert.equal(
    stdout.replace(/(?<=^`````diff\n).*(?=^`````$)/ms, ""),
    [
      "**1 object: 1 added**",
      "#### Added",
      "`` ConfigMap ci/a`b|<img>\\u000a@team` ``",
      "<details><summary>11 lines</summary>",
      "`````diff\n`````",
      "</details>\n",
    ].join("\n\n"),
  );
  assert.deepEqual(await diff([], [], "-o", "markdown"), {
    code: 0,
    stdout: "**No changes.**\n",
    stderr: "warning: the input has no objects\n",
  });
});

testWith(["script"], "a terminal gets colour, unless NO_COLOR is set", async () => {
  using dir = workspace({ "a.yaml": stream(configMap("a", {})) });
  const command = `${PRECAST} diff /dev/null a.yaml`;
  const args = Deno.build.os === "darwin"
    ? ["-q", "/dev/null", "sh", "-c", command]
    : ["-qc", command, "/dev/null"];
  const shown = async (NO_COLOR) =>
    (await spawn("script", args, { cwd: dir.path, env: { NO_COLOR } })).stdout;
  assert.ok((await shown("")).includes("\x1b[32m+kind: ConfigMap\x1b[39m"));
  assert.ok((await shown("1")).includes("    +kind: ConfigMap\r\n"));
});

Deno.test("bad input and bad usage are trouble, not a difference", async () => {
  using dir = workspace({ "good.yaml": "", "bad.yaml": "kind: Pod\n" });
  const cases = [
    [["bad.yaml", "good.yaml"], "bad.yaml", "apiVersion: is required"],
    [["good.yaml", "absent"], "absent", "No such file"],
    [["good.yaml"], "two paths"],
    [["-", "-"], "only one"],
    [["-o", "html", "good.yaml", "good.yaml"], "text or markdown"],
  ];
  for (const [args, ...words] of cases) {
    const { code, stdout, stderr } = await dir.precast("diff", ...args);
    assert.deepEqual({ code, stdout }, { code: 2, stdout: "" });
    assertMentions(stderr, ...words);
  }
});
