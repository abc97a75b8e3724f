import assert from "node:assert/strict";
import * as fc from "fast-check";
import { setIn } from "../../src/data/path.ts";
import { diffLines } from "../../src/review/report/hunks.ts";
import { writeMarkdown } from "../../src/review/report/markdown.ts";
import { PRECAST, precast, ROOT, spawn, testWith } from "../support/process.ts";
import { assertMentions, precastConfig } from "../support/run.ts";
import {
  configMap,
  diff,
  example,
  object,
  reviewOf,
  stream,
  template,
  workload,
  workspace,
} from "./support.ts";

/** The lines that name objects, with hashes taken out. */
const headlines = ({ stdout }) =>
  stdout.match(/^([-+~] | {2}(Adds|Makes|Updates|Removes) ).*/gm)
    .map((line) => line.replace(/-[a-z\d]{10,16}\b/g, "-…"));
const edits = ({ stdout }) => stdout.match(/^ {4}[-+].*/gm).map((line) => line.slice(4));

const mounting = (...names) => ({ volumes: names.map((name) => ({ name, configMap: { name } })) });
const calling = (name) => ({ templates: [{ steps: [[{ templateRef: { name } }]] }] });

const cron = (name) =>
  object("argoproj.io/v1alpha1", "CronWorkflow", name, {
    spec: { workflowSpec: { workflowTemplateRef: { name } } },
  });
const LOCAL = { annotations: { "config.kubernetes.io/local-config": "true" } };

Deno.test("a script's edit is shown once, with what follows from it", async () => {
  using dir = workspace({ ...example("snapshot", "old/"), ...example("snapshot", "new/") });
  dir.edit("new/scripts.yaml", "set -eu", "set -eux");
  const result = await dir.precast("diff", "old", "new");
  assert.deepEqual([result.code, result.stderr], [1, ""]);
  assert.deepEqual(headlines(result), [
    "~ ConfigMap ci/scripts in new/scripts.yaml",
    "  Makes a new version of WorkflowTemplate ci/build (build-…), ConfigMap ci/scripts (scripts-…)",
    "  Updates a reference or checksum in WorkflowTemplate ci/build",
  ]);
  assert.deepEqual(edits(result), ["-    set -eu", "+    set -eux"]);
  assert.match(result.stdout, /^4 objects: 2 changed, 2 new versions\n.*@@ data\["job.sh"\] @@/s);
});

Deno.test("an edit that moves 30 pins is shown once, in a report of under 60 lines", async () => {
  const names = Array.from({ length: 30 }, (_, i) => `job-${i}`);
  const version = (line) => [
    ...names.flatMap((name) => [
      cron(name),
      template(name, mounting("scripts")),
      workload("Deployment", name, mounting("scripts")),
    ]),
    configMap("scripts", { "job.sh": `a\nb\nc\nd\n${line}\ne\nf\ng\nh\n` }),
  ];
  const variants = [
    [],
    ["-o", "markdown"],
    ["--set", "snapshot.pinSources=true", "--set", "snapshot.naming=source"],
  ];
  for (const flags of variants) {
    const selector = [
      "--set",
      "snapshot.workloadSelector={}",
      "--set",
      "snapshot.workloadMode=copy",
    ];
    const { stdout } = await diff(version("old"), version("EDIT"), ...selector, ...flags);
    const lines = stdout.split("\n");
    assert.ok(lines.length < 60, stdout);
    assert.equal(stdout.split("EDIT").length, 2);
  }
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
  assert.deepEqual(headlines(result), [
    "~ ConfigMap ci/scripts",
    "  Makes a new version of ConfigMap ci/scripts (act-…), WorkflowTemplate ci/base (tpl-…), " +
    "WorkflowTemplate ci/library (tpl-…) and 2 more",
  ]);
  assert.deepEqual(edits(result), ["-  job.sh: a", "+  job.sh: b"]);
});

Deno.test("an edit beside a moved name is shown, and so is a pin that was moved by hand", async () => {
  const version = (key, image, name) => [
    configMap("flags", { key }),
    configMap("other", { a: "a" }),
    workload("Deployment", "web", { ...mounting("flags"), hostname: image }),
    workload("Deployment", "api", mounting(name)),
  ];
  const selector = ["--set", "snapshot.workloadSelector={}", "--set", "snapshot.workloadMode=copy"];
  const result = await diff(version("a", "x", "flags"), version("b", "z", "other"), ...selector);
  const shown = edits(result).join("\n");
  assert.match(shown, /^- +hostname: x\n\+ +hostname: z$/m);
  assert.match(shown, /^\+ +name: other-\w+$/m);
  assert.doesNotMatch(shown, /^\+ +name: flags-/m);
});

Deno.test("copies fold under their source, or under the first of them if that is absent", async () => {
  const version = (key) =>
    stream(
      object("v1", "ConfigMap", "shared", { metadata: LOCAL, data: { key } }),
      ...["a", "b"].map((name) => template(name, mounting("shared"))),
    );
  using dir = workspace({ "old.yaml": version("a"), "new.yaml": version("b") });
  const settings = ["functions=snapshot", "snapshot.pin=true", "snapshot.pinSources=false"]
    .flatMap((setting) => ["--set", setting]);
  const ofSources = await dir.precast("diff", "old.yaml", "new.yaml", ...settings);
  assert.equal(headlines(ofSources)[0], "~ ConfigMap ci/shared (not applied itself)");

  for (const file of ["old.yaml", "new.yaml"]) {
    dir.write({ [file]: (await dir.precast("render", file, ...settings)).stdout });
  }
  const ofOutput = await dir.precast("diff", "old.yaml", "new.yaml", "--set", "functions=step");
  assert.equal(
    headlines(ofOutput)[0],
    "~ ConfigMap ci/shared (new version act-…, in place of act-…)",
  );
  for (const result of [ofSources, ofOutput]) {
    assert.deepEqual(edits(result), ["-  key: a", "+  key: b"]);
    assertMentions(result.stdout, "4 objects: 4 new versions");
  }
});

Deno.test("a new template's snapshot is not shown again, and a new naming is not lost", async () => {
  const [scripts, build] = [configMap("scripts", { a: "a" }), template("a", mounting("scripts"))];
  assert.deepEqual(headlines(await diff([scripts], [scripts, build])), [
    "+ WorkflowTemplate ci/a",
    "  Adds ConfigMap ci/act-…, WorkflowTemplate ci/tpl-…",
  ]);
  const settings = (naming) => precastConfig({ snapshot: { naming } });
  const version = (naming) => [settings(naming), template("a", {}), cron("a")];
  assert.deepEqual(headlines(await diff(version(undefined), version("source"))), [
    "~ WorkflowTemplate ci/a (new version a-…, in place of tpl-…)",
    "  Updates a reference or checksum in CronWorkflow ci/a",
  ]);
});

Deno.test("each checksum folds under what it covers, and that of a Secret is hidden", async () => {
  const secret = (token) => object("v1", "Secret", "login", { stringData: { token } });
  const uses = { volumes: [{ secret: { secretName: "login" } }, { configMap: { name: "flags" } }] };
  const version = (value) => [
    configMap("flags", { value }),
    secret(value),
    workload("Deployment", "web", uses),
  ];
  const flags = ["workloadSelector={}", "secretSelector={}", "secretSalt=salt-of-the-test"]
    .flatMap((setting) => ["--set", `snapshot.${setting}`]);
  const result = await diff(version("a"), version("b"), ...flags);
  const moves = "  Updates a reference or checksum in Deployment ci/web";
  assert.deepEqual(headlines(result), ["~ ConfigMap ci/flags", moves, "~ Secret ci/login", moves]);
  assert.match(result.stdout, /^Will roll:\n {2}Deployment ci\/web$/m);
  const { stdout } = await diff([], version("a"), ...flags);
  assert.match(stdout, /configmap-checksum: "?[\da-f]{64}"?\n.*secret-checksum: hidden\n/);

  const chart = (value, sum) => [
    configMap("flags", { value }),
    setIn(workload("Deployment", "web", uses), ["spec", "template", "metadata", "annotations"], {
      "checksum/config": sum,
    }),
  ];
  const [old, current] = [chart("a", "sum-1"), chart("b", "sum-2")];
  assert.deepEqual(headlines(await diff(old, current)), ["~ ConfigMap ci/flags", moves]);
  assert.deepEqual(headlines(await diff(old, chart("a", "sum-2"))), ["~ Deployment ci/web"]);
});

Deno.test("a name that is moved by a user's row of references is folded too", async () => {
  const references = [{ kind: "Prometheus", path: "spec/configMaps" }];
  const version = (value) => [
    precastConfig({ snapshot: { workloadSelector: {}, workloadMode: "copy", references } }),
    object("monitoring.coreos.com/v1", "Prometheus", "a", { spec: { configMaps: ["rules"] } }),
    configMap("rules", { value }),
  ];
  assert.deepEqual(headlines(await diff(version("a"), version("b"))), [
    "~ ConfigMap ci/rules",
    "  Makes a new version of ConfigMap ci/rules (rules-…)",
    "  Updates a reference or checksum in Prometheus ci/a",
  ]);
});

Deno.test("the agent's checksum folds under its ConfigMap", async () => {
  using dir = workspace({ ...example("agent", "old/"), ...example("agent", "new/") });
  dir.edit("new/agent.yaml", /^ {2}config:\n/m, "  config:\n    extra: 1\n");
  const [cause, moves, ...others] = headlines(await dir.precast("diff", "old", "new"));
  assert.match(`${cause}${moves}`, /^~ ConfigMap .*aperture-agent +Updates .* Deployment/);
  assert.deepEqual(others, []);
});

Deno.test("a synthesis Pod is renamed because of its input, and its UUID is no news", async () => {
  using dir = workspace({ ...example("synthesis", "old/"), ...example("synthesis", "new/") });
  dir.edit("new/orders-db.yaml", "50Gi", "60Gi");
  const result = await dir.precast("diff", "old", "new");
  assert.match(
    headlines(result).join("\n"),
    /^~ ConfigMap shop\/db-sizing in new\/orders-db.yaml\n +Makes a new version of Pod shop\/orders-db /,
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
  assert.deepEqual(headlines(result), [
    "~ Job run-*",
    "+ ConfigMap ci/new",
    "- ConfigMap ci/gone in old.yaml",
  ]);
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

Deno.test("a large text gets a real diff, or a note that hides no other field", async () => {
  const script = (line, small = "a") => [
    configMap("a", { run: Array.from({ length: 12_000 }, (_, i) => line(i)).join("\n"), small }),
  ];
  const before = script((i) => `line ${i}`);
  const tenth = edits(await diff(before, script((i) => `${i % 10 ? "line" : "new"} ${i}`)));
  assert.equal(tenth.length, 2400);
  assert.deepEqual(tenth.slice(-2), ["-    line 11990", "+    new 11990"]);

  const reversed = await diff(before, script((i) => `line ${11_999 - i}`, "b"));
  assertMentions(reversed.stdout, "data.run", "gave up");
  assert.deepEqual(edits(reversed), ["-small: a", "+small: b"]);
});

Deno.test("the hunks of any two texts turn the one into the other", () => {
  const text = fc.array(fc.constantFrom(..."abcdef"), { minLength: 1, maxLength: 3 });
  fc.assert(fc.property(text, text, (old, current) => {
    const lines = diffLines({ list: old }, { list: current }).flatMap(({ lines }) => lines);
    const side = (sign) =>
      lines.filter((line) => !line.startsWith(sign)).map((line) => line.slice(3));
    const expected = old.join() === current.join() ? [[], []] : [old, current];
    assert.deepEqual([side("+").slice(1), side("-").slice(1)], expected);
  }));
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
    workload("Deployment", "resumed", {}, { paused: replicas === 1 }),
    workload("Deployment", "lent", podSpec, { replicas: 0 }),
    object("argoproj.io/v1alpha1", "Rollout", "borrows", {
      spec: { workloadRef: { apiVersion: "apps/v1", kind: "Deployment", name: "lent" } },
    }),
  ];
  const { stdout } = await diff(version({}, 1), version({ hostname: "a" }, 2));
  assert.equal(
    stdout.slice(0, stdout.indexOf("~")),
    `9 objects: 9 changed

Cannot be updated in place:
  Pod ci/bare: spec.hostname

Will roll:
  Deployment ci/rolls
  DaemonSet ci/rolls
  Deployment ci/lent

May roll:
  Deployment ci/resumed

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
      "Added `` ConfigMap ci/a`b|<img>\\u000a@team` ``\n<details><summary>11 lines</summary>",
      "`````diff\n`````\n</details>\n",
    ].join("\n\n"),
  );
  assert.deepEqual(await diff([], [], "-o", "markdown"), {
    code: 0,
    stdout: "**No changes.**\n",
    stderr: "warning: the input has no objects [input/empty]\n",
  });
});

Deno.test("Markdown fits any size, closes its blocks, and says what was cut", () => {
  const version = (word) =>
    Array.from({ length: 20 }, (_, i) => [
      configMap(`c${i}`, { text: `${word}é\n`.repeat(i * 20) }),
      workload("Deployment", `d${i}`, { hostname: word }),
    ]).flat();
  const diffs = reviewOf({ a: [version("old"), version("a")], b: [version("old"), version("b")] });
  const whole = writeMarkdown(diffs);
  const size = (text) => new TextEncoder().encode(text).length;
  assert.equal(writeMarkdown(diffs, size(whole)), whole);
  for (const limit of [300, 500, 1000, 5000, 30_000, 65_000, size(whole) - 1]) {
    const text = writeMarkdown(diffs, limit);
    assert.ok(size(text) <= limit && size(text) > limit * 0.8 - 500, `${size(text)} for ${limit}`);
    assert.equal(text.split("```").length % 2, 1);
    assert.match(
      text,
      /^\*\*78 objects in 2 of 2 environments.*_Cut to fit \d+ bytes, and left out: \d/s,
    );
  }
});

Deno.test("JSON has every change, in the documented shape", async () => {
  const version = (key) => [
    object("v1", "ConfigMap", "flags", { metadata: LOCAL, data: { key } }),
    workload("Deployment", "web", mounting("flags")),
  ];
  const flags = [
    "--set",
    "snapshot.workloadSelector={}",
    "--set",
    "snapshot.workloadMode=copy",
    "-o",
    "json",
  ];
  const { code, stdout } = await diff(version("a"), version("\u009b"), ...flags);
  const { summary, environments: [{ changes, sources }] } = JSON.parse(stdout);
  assert.deepEqual([code, summary], [1, { added: 0, changed: 1, renamed: 1, removed: 0 }]);
  assert.deepEqual(changes.find(({ kind }) => kind === "Deployment"), {
    action: "changed",
    apiVersion: "apps/v1",
    kind: "Deployment",
    namespace: "ci",
    name: "web",
    previousName: null,
    location: "new.yaml",
    fields: ["spec.template.spec.volumes[0].configMap.name"],
    folded: true,
    causes: [{ apiVersion: "v1", kind: "ConfigMap", namespace: "ci", name: "flags" }],
    hunks: [],
    rolls: "yes",
    refused: "no",
    refusedFields: [],
  });
  const page = Deno.readTextFileSync(`${ROOT}/docs/review.md`);
  for (const key of [...Object.keys(sources[0]), ...Object.keys(sources[0].hunks[0])]) {
    assert.ok(page.includes(`\`${key}\``), key);
  }
  const same = await diff(version("a"), version("a"), ...flags);
  assert.deepEqual([same.code, JSON.parse(same.stdout).environments[0].changes], [0, []]);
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
    [["--config=bad.yaml", "good.yaml", "good.yaml"], "bad.yaml", "apiVersion: is required"],
    [["good.yaml", "absent"], "absent", "No such file"],
    [["good.yaml"], "two paths"],
    [["-", "-"], "only one"],
    [["-o", "html", "good.yaml", "good.yaml"], "text or markdown"],
    [["HEAD", "."], "use --base"],
    [["--max-size", "5000", "good.yaml", "good.yaml"], "needs --output markdown"],
    [["--max-size", "1e4", "-o", "markdown", "good.yaml", "good.yaml"], "at least 300"],
  ];
  for (const [args, ...words] of cases) {
    const { code, stdout, stderr } = await dir.precast("diff", ...args);
    assert.deepEqual({ code, stdout }, { code: 2, stdout: "" });
    assertMentions(stderr, ...words);
  }
});
