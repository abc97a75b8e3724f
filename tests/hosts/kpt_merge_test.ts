// Two branches are edited, rendered in place, and merged with the real git.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { isHostKey } from "../../src/engine/item.ts";
import { getAnnotations, withAnnotation, withoutAnnotation } from "../../src/kube/metadata.ts";
import { calling, configMap, cron, deployment, mounting, template } from "../snapshot/fixtures.ts";
import { readTree, scratch } from "../support/files.ts";
import { kptRender, objectsIn, packageFiles, stream, tryKptRender } from "../support/kpt.ts";
import { output, precast, spawn, testWith } from "../support/process.ts";
import { answer, assertMentions, objects, resourceList, sortObjects } from "../support/run.ts";

const test = (name, fn) => testWith(["kpt", "git"], name, fn);

/** Git merges edits that have a few untouched lines between them. */
const step = (name) =>
  `      - - name: run\n          templateRef:\n            name: ${name}\n            template: main\n`;

const NIGHTLY = `apiVersion: argoproj.io/v1alpha1
kind: CronWorkflow
metadata:
  name: nightly
  namespace: ci
spec:
  schedules: ["0 2 * * *"]
  workflowSpec:
    templates:
    - name: main
      steps:
${step("build")}`;

const sources = (snapshot) => ({
  ...packageFiles("pkg/", {
    functions: ["snapshot"],
    snapshot: {
      pin: true,
      pinSources: false,
      workloadSelector: {},
      workloadMode: "copy",
      ...snapshot,
    },
  }),
  "pkg/build.yaml": stream(template("build", { ...calling("lib"), ...mounting("scripts") })),
  "pkg/lib.yaml": stream(template("lib", mounting("env"))),
  "pkg/scripts.yaml": stream(configMap("scripts")),
  "pkg/env.yaml": stream(configMap("env")),
  "pkg/web.yaml": stream(deployment("web", ["scripts"], {})),
  "pkg/nightly.yaml": NIGHTLY,
});

const changing = (file, change) => (pkg, branch) => {
  const text = pkg.files()[file];
  if (text !== undefined) pkg.write({ [file]: change(text, branch) });
};
const editing = (file) => changing(file, (text, branch) => text.replace("k: v", `$&${branch}`));
const alsoMounting = (file, name) =>
  changing(
    file,
    (text, branch) =>
      text.replace(
        /^( *)- name: v0\n.*\n.*\n/m,
        `$&$1- name: ${branch}\n$1  configMap:\n$1    name: ${name}\n`,
      ),
  );

const EDITS = {
  "edit scripts": editing("scripts.yaml"),
  "edit env": editing("env.yaml"),
  "start build again": changing("nightly.yaml", (text) => text + step("build")),
  "start lib": changing("nightly.yaml", (text) => text + step("lib")),
  "drop the first step": changing("nightly.yaml", (text) => text.replace(/ *- - (.*\n){4}/, "")),
  "mount scripts again": changing(
    "web.yaml",
    (text) =>
      text.replace(
        /^( *) {2}image: app\n/m,
        "$&$1  envFrom:\n$1  - configMapRef:\n$1      name: scripts\n",
      ).replace(/( *envFrom:\n.*\n.*\n) *envFrom:\n/, "$1"),
  ),
  "mount env in web": alsoMounting("web.yaml", "env"),
  "mount scripts in build again": alsoMounting("build.yaml", "scripts"),
  "add a CronWorkflow": (pkg, branch) =>
    pkg.write({ [`${branch}.yaml`]: stream(cron(branch, "lib")) }),
  "delete lib": (pkg) => "lib.yaml" in pkg.files() && pkg.remove("lib.yaml"),
  "render": (pkg, _, render) => render(pkg),
};

/** Merges two branches of a rendered package, each rendered after its edits, and renders that. */
async function merge(repo, branches, render = tryKptRender, side = "ours") {
  const git = (...args) =>
    spawn("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args], {
      cwd: repo.path,
      env: { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_SYSTEM: "/dev/null" },
    });
  const pkg = {
    path: `${repo.path}/pkg`,
    files: () => readTree(`${repo.path}/pkg`),
    remove: (name) => repo.remove(`pkg/${name}`),
    write: (files) => Object.entries(files).forEach(([k, v]) => repo.write({ [`pkg/${k}`]: v })),
  };
  const origins = new Map();
  const commit = async () => {
    const { code, stderr } = await render(pkg);
    assert.equal(code, 0, stderr);
    for (const { metadata: { name, annotations } } of objectsIn(pkg.files())) {
      const source = annotations?.["precast.dev/snapshot-of"];
      if (source) origins.set(name, source);
    }
    await git("add", "--all");
    assert.equal((await git("commit", "--allow-empty", "--message=edit")).code, 0);
  };

  await git("init", "--initial-branch=base");
  await commit();
  for (const [branch, edits] of Object.entries(branches)) {
    await git("checkout", "-b", branch, "base");
    for (const edit of edits) await EDITS[edit](pkg, branch, render);
    await commit();
  }
  const isClean = (await git("merge", "--no-edit", "a")).code === 0;
  if (!isClean) {
    await git("merge", "--abort");
    await git("merge", "--no-edit", `--strategy-option=${side}`, "a");
  }
  const merged = pkg.files();
  return { pkg, isClean, merged, origins, ...await render(pkg) };
}

/** A render of the merged sources, which are taken back to what people wrote without precast's help. */
async function freshRender({ merged, origins }) {
  using dir = scratch(Object.fromEntries(
    Object.entries(merged).filter(([name]) => !name.endsWith(".precast.yaml")).map((
      [name, text],
    ) => [
      name,
      text.replace(/^ *precast\.dev\/.*\n/gm, "").replace(/^ *annotations:\n(?=\S)/gm, "")
        .replace(/[\w-]+/g, (word) => origins.get(word) ?? word),
    ]),
  ));
  await renderInProcess(dir);
  return sortObjects(objectsIn(dir.files()));
}

/** Does what kpt does for one package, quickly enough for many merges. */
async function renderInProcess(pkg) {
  const PATH = "internal.config.kubernetes.io/path";
  const files = pkg.files();
  const items = Object.entries(files).flatMap(([name, text]) =>
    objects(text).map((object) => withAnnotation(object, PATH, name))
  );
  const { errors, warnings, infos, ...answered } = await answer(
    resourceList(items, objects(files["precast.yaml"])[0]),
  );
  if (errors.length > 0) return { code: 1, stderr: errors.join("\n") };
  Object.keys(files).forEach(pkg.remove);
  const bare = (item) =>
    Object.keys(getAnnotations(item)).filter(isHostKey).reduce(withoutAnnotation, item);
  for (const [name, group] of Map.groupBy(answered.items, (item) => getAnnotations(item)[PATH])) {
    pkg.write({ [name]: stream(...group.map(bare)) });
  }
  return { code: 0, stderr: [...warnings, ...infos].join("\n") };
}

const SECOND_STEP = { a: ["edit scripts"], b: ["start build again"] };

test("after a clean merge, a name that does not tell its source gets a warning", async () => {
  using repo = scratch(sources({}));
  const { pkg, isClean, stderr } = await merge(repo, SECOND_STEP);
  assert.ok(isClean);
  const [, , gone] = pkg.files()["nightly.yaml"].match(/tpl-\w+/g);
  assertMentions(stderr, "warning", `${gone} is gone`, "steps[1][0]", '"build"');
  assert.equal((await precast(["check", "--strict", pkg.path])).code, 1);

  pkg.write({ "nightly.yaml": pkg.files()["nightly.yaml"].replace(gone, "build") });
  await kptRender(pkg);
  await output("precast", ["check", "--strict", pkg.path]);
});

test("after a clean merge, a name that tells its source is mended, and a rollback is not", async () => {
  using repo = scratch(sources({ naming: "source" }));
  const result = await merge(repo, {
    ...SECOND_STEP,
    b: [...SECOND_STEP.b, "mount scripts again"],
  });
  const { pkg, isClean, merged, stderr } = result;
  assert.ok(isClean);
  assert.doesNotMatch(stderr, /warning/);
  assert.deepEqual(sortObjects(objectsIn(pkg.files())), await freshRender(result));

  const old = merged["nightly.yaml"].match(/build-\w+/g).at(-1);
  pkg.write({ "nightly.yaml": pkg.files()["nightly.yaml"].replace(/(?<=name: )build-\w+/g, old) });
  assertMentions((await tryKptRender(pkg)).stderr, `${old} is gone`, '"build"');
  assert.ok(pkg.files()["nightly.yaml"].includes(`name: ${old}`));
});

const edits = fc.array(fc.constantFrom(...Object.keys(EDITS)), { minLength: 1, maxLength: 3 });

const history = fc.record({
  snapshot: fc.record({
    naming: fc.constantFrom("hash", "source"),
    pinSources: fc.boolean(),
    workloadMode: fc.constantFrom("copy", "copy", "checksum"),
  }),
  a: edits,
  b: edits,
  side: fc.constantFrom("ours", "theirs"),
});

// MERGES and SEED try other histories.
test("any merge gives what a fresh render does, or is reported", async () => {
  const numRuns = Number(Deno.env.get("MERGES") ?? 30);
  const seed = Number(Deno.env.get("SEED") ?? 1);
  const property = fc.asyncProperty(history, async ({ snapshot, a, b, side }) => {
    using repo = scratch(sources(snapshot));
    const result = await merge(repo, { a, b }, renderInProcess, side);
    const { pkg, isClean, code, stderr } = result;
    assert.equal(code, 0, stderr);
    if (stderr.includes("snapshot/dangling-name")) return;
    // To take one side of a record of pins can leave what looks like a version chosen by hand.
    if (!isClean && stderr.includes("is named by hand")) return;
    assert.deepEqual(sortObjects(objectsIn(pkg.files())), await freshRender(result));
  });
  await fc.assert(property, { numRuns, seed, endOnFailure: true });
});
