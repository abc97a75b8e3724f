// precast as a transformer of the real kustomize.
import assert from "node:assert/strict";
import { scratch } from "../support/files.ts";
import { output, PRECAST, spawn, testWith } from "../support/process.ts";
import { assertMentions, objects } from "../support/run.ts";
import { dangling, GENERATED, generatedCounts, layered } from "./kustomize_package.ts";

const test = (name, fn) => testWith(["kustomize"], name, fn);

async function build(files, flags = ["--enable-alpha-plugins", "--enable-exec"]) {
  using dir = scratch(files);
  const { code, stdout, stderr } = await spawn("kustomize", ["build", ...flags, "overlay"], {
    cwd: dir.path,
  });
  assert.equal(code, 0, stderr);
  return { built: objects(stdout), stderr };
}

/** The references that no configuration can save, and the words of the message about each. */
const EXCUSES = [
  [/^Pod .* -> Composition /, "run precast in the last overlay"],
  [/^Composition .* -> Synthesizer /, "write the new name here"],
];

const ALL = "namespace prefix generator";

// Every pair of features meets at least once, within a layer and across the two.
for (
  const [base, overlay, options] of [
    ["", "", {}],
    [ALL, "", {}],
    ["", ALL, {}],
    [ALL, ALL, { target: "FlinkDeployment" }],
    [ALL, ALL, { namespace: "shop" }],
    ["generator", "prefix", { namespace: "shop" }],
    ["prefix", "namespace generator", { namespace: "shop" }],
    ["namespace", "generator", {}],
  ]
) {
  test(
    `references resolve with [${base}] in the base and [${overlay}] over it, ${
      JSON.stringify(options)
    }`,
    async () => {
      for (
        const [inBase, inOverlay] of [["precast", ""], ["", "precast"], ["precast", "precast"]]
      ) {
        const { built, stderr } = await build(
          layered(`${base} ${inBase}`, `${overlay} ${inOverlay}`, options),
        );
        const counts = generatedCounts(built);
        assert.deepEqual({ ...counts, snapshot: Math.min(counts.snapshot, 3) }, GENERATED);
        for (const reference of dangling(built)) {
          // With precast in the overlay, only a Synthesizer outside any namespace is out of reach.
          const excuses = inOverlay
            ? EXCUSES.slice(1)
            : [EXCUSES[0], [EXCUSES[1][0], EXCUSES[0][1]]];
          const [, words] = excuses.find(([pattern]) => pattern.test(reference)) ?? [];
          assert.ok(words, `${reference}, with precast in [${inBase}] and [${inOverlay}]`);
          assertMentions(stderr, words);
        }
      }
    },
  );
}

test("without name-references.yaml references dangle, and a message names the file", async () => {
  for (const [base, overlay] of [["precast", ALL], ["", `${ALL} precast`]]) {
    const { built, stderr } = await build(layered(base, overlay, { hasReferences: false }));
    assertMentions(dangling(built), "WorkflowTemplate");
    assertMentions(stderr, "info", '"configurations"', "name-references.yaml");
  }
});

test("a ConfigMap named inside a patch gets a message too", async () => {
  const files = layered("precast", "prefix");
  files["base/sources.yaml"] = files["base/sources.yaml"].replace(
    "volumes: [{name: flags, configMap: {name: flags}}]",
    'podSpecPatch: "$&"',
  );
  files["base/precast.yaml"] = files["base/precast.yaml"].replace("  - synthesis\n", "");
  const { stderr } = await build(files);
  assertMentions(stderr, "spec.podSpecPatch", "run precast in the last overlay");
});

test("without --enable-exec kustomize skips precast, and says nothing", async () => {
  const { built, stderr } = await build(layered("", "precast"), ["--enable-alpha-plugins"]);
  assert.deepEqual(generatedCounts(built), {});
  assert.equal(stderr, "");
});

testWith(["kubectl"], "the output of kubectl kustomize can be piped to precast", async () => {
  const files = layered("namespace generator", "namespace generator");
  using dir = scratch({
    ...files,
    // The build would drop this source before precast saw it.
    "base/sources.yaml": files["base/sources.yaml"].replace(/.*local-config.*\n/, ""),
    "precast.yaml": layered("precast", "")["base/precast.yaml"],
  });
  const stdin = await output("kubectl", ["kustomize", `${dir.path}/overlay`]);
  const rendered = objects(
    await output(PRECAST, ["render", "--config", "precast.yaml", "-"], { stdin, cwd: dir.path }),
  );
  assert.deepEqual(generatedCounts(rendered), GENERATED);
  // kustomize never saw the settings, so a name in them stays as it is.
  assert.deepEqual(dangling(rendered), ["FlinkCluster totals -> ConfigMap flags"]);
});
