// What precast writes, before a real API server that has the public CRDs.
import assert from "node:assert/strict";
import { setIn } from "../../src/data/path.ts";
import { FUNCTIONS } from "../../src/functions/pipeline.ts";
import { isLocalConfig } from "../../src/kube/metadata.ts";
import { parseYaml } from "../../src/yaml/read.ts";
import { writeJson } from "../../src/yaml/write.ts";
import { CLUSTER_PROGRAMS, startCluster } from "../support/cluster.ts";
import { readTree, scratch } from "../support/files.ts";
import { output, PRECAST, ROOT, spawn, testWith } from "../support/process.ts";
import { assertMentions, objects, run } from "../support/run.ts";

const CORPUS = Deno.env.get("PRECAST_CORPUS");
const CRDS = ["snapshot/crds", "step/crds", "synthesis/crd", "flink"];
const EXAMPLES = [...Deno.readDirSync(`${ROOT}/examples`)].map(({ name }) => name).sort();

const asList = (items) => writeJson({ apiVersion: "v1", kind: "List", items });
const render = async ({ path }, ...flags) =>
  objects(await output(PRECAST, ["render", "--allow-exec", ...flags], { cwd: path }));

/** A group under k8s.io, as Flink's is, needs an annotation that its installer adds. */
function publicCrds() {
  const approval = ["metadata", "annotations", "api-approved.kubernetes.io"];
  return CRDS.flatMap((dir) => Object.entries(readTree(`${CORPUS}/${dir}`)))
    .flatMap(([name, text]) => /\.ya?ml$/.test(name) ? objects(text) : [])
    .map((crd) => setIn(crd, approval, "unapproved"));
}

/** The kinds that the server has, as `apiVersion kind`. */
async function servedKinds(cluster) {
  const rows = (await cluster.kubectl(["api-resources", "--no-headers"])).trim().split("\n");
  return new Set(rows.map((row) => row.split(/\s+/)).map((row) => `${row.at(-3)} ${row.at(-1)}`));
}

/** Makes what admission looks for: the objects' namespaces and priority classes. */
async function prepareFor(cluster, items) {
  const text = writeJson(items);
  const named = (key) =>
    new Set(
      [...text.matchAll(new RegExp(`"${key}": ?"([a-z0-9-]+)"`, "g"))].map(([, name]) => name),
    );
  const needed = [
    ...[...named("namespace").add("default")].map((name) => ({
      apiVersion: "v1",
      kind: "Namespace",
      metadata: { name },
    })),
    ...[...named("priorityClassName")].filter((name) => !name.startsWith("system-")).map((
      name,
    ) => ({
      apiVersion: "scheduling.k8s.io/v1",
      kind: "PriorityClass",
      metadata: { name },
      value: 1,
    })),
  ];
  await cluster.kubectl(["apply", "--server-side", "--filename=-"], { stdin: asList(needed) });
}

/** All that the conformance cases generate or edit, and that is to be applied. */
async function workOfCases() {
  const work = [];
  for (const { name: fn } of FUNCTIONS) {
    for (const text of Object.values(readTree(`${ROOT}/tests/conformance/${fn}`))) {
      const { items, settings } = parseYaml(text);
      const given = new Set(items.map((item) => writeJson(item)));
      const made = (await run(fn, items, { settings })).items;
      work.push(...made.filter((item) => !given.has(writeJson(item)) && !isLocalConfig(item)));
    }
  }
  return work;
}

/** A bare Pod and a Job, in both of which `version` is in a field that cannot be updated. */
const unchangeable = (version) =>
  `apiVersion: dataflow.argoproj.io/v1alpha1
kind: Pipeline
metadata: {name: clicks, namespace: default}
spec: {steps: [{name: main, map: "${version}"}]}
---
apiVersion: fluxninja.com/v1alpha1
kind: Agent
metadata: {name: aperture, namespace: default}
spec: {sidecar: {enabled: true}, args: ["${version}"]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: migrate, namespace: default}
spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: migrate}]}}}
`;

const LIVE = ["pod/clicks-main-0", "job/migrate"];

async function assertLive(cluster, version) {
  for (const name of LIVE) {
    const { spec } = JSON.parse(await cluster.kubectl(["get", name, "--output=json"]));
    assert.ok(JSON.stringify(spec).includes(`"${version}"`), name);
  }
}

testWith([...CLUSTER_PROGRAMS, "kpt"], "a changed bare Pod or Job can be replaced", async (t) => {
  await using cluster = await startCluster();
  using dir = scratch();
  const rendered = async (version) => {
    dir.write({ "sources.yaml": unchangeable(version) });
    return { stdin: asList(await render(dir, "--set=functions=step,agent")) };
  };
  await cluster.kubectl(["apply", "--filename=-"], await rendered("one"));

  await t.step("a plain apply is refused for both", async () => {
    const { stderr } = await cluster.tryKubectl(["apply", "--filename=-"], await rendered("two"));
    assertMentions(stderr, "clicks-main-0", "pod updates may not change");
    assertMentions(stderr, "migrate", "field is immutable");
  });

  // The second is what Argo CD does for the sync options Force=true,Replace=true.
  for (const verb of ["apply", "replace"]) {
    await t.step(`by kubectl ${verb} --force`, async () => {
      await cluster.kubectl([verb, "--force", "--filename=-"], await rendered(verb));
      await assertLive(cluster, verb);
    });
  }

  await t.step("under kpt, by deleting them before kpt live apply", async () => {
    const kpt = (...args) => spawn("kpt", args, { cwd: dir.path, env: cluster.env });
    const deploy = async (version) => {
      dir.write({ "sources.yaml": unchangeable(version) });
      assert.equal(
        (await kpt("fn", "eval", "--exec", "precast", "--", "functions=step,agent")).code,
        0,
      );
      // With no node, nothing ever becomes ready.
      const { stdout, stderr } = await kpt(
        ...["live", "apply", "--install-resource-group", "--inventory-policy=adopt"],
        "--reconcile-timeout=1ms",
      );
      return stdout + stderr;
    };
    await kpt("pkg", "init");
    await kpt("live", "init");
    assertMentions(await deploy("kpt"), "clicks-main-0", "apply failed");
    await cluster.kubectl(["delete", ...LIVE]);
    assertMentions(await deploy("kpt"), "clicks-main-0", "apply successful");
    await assertLive(cluster, "kpt");
  });
});

async function acceptanceTests(t) {
  await using cluster = await startCluster();
  await cluster.installCrds({ stdin: asList(publicCrds()) });
  const kinds = await servedKinds(cluster);
  const served = (items) =>
    items.filter(({ apiVersion, kind }) => kinds.has(`${apiVersion} ${kind}`));
  const send = async (args, items) => {
    const stdin = asList(items);
    const lines = await cluster.kubectl([...args, "--validate=strict", "--filename=-"], { stdin });
    assert.equal(lines.trim().split("\n").length, items.length);
  };

  await t.step("the conformance cases pass a strict dry run", async () => {
    const work = served(await workOfCases());
    const made = new Set(work.map(({ kind }) => kind));
    for (
      const kind of ["Pod", "FlinkCluster", "FlinkDeployment", "Composition", "WorkflowTemplate"]
    ) {
      assert.ok(made.has(kind), kind);
    }
    await prepareFor(cluster, work);
    await send(["create", "--dry-run=server"], work);
  });

  const changed = [];
  for (const name of EXAMPLES) {
    await t.step(`examples/${name} applies, and again once its ConfigMaps are edited`, async () => {
      using dir = scratch(readTree(`${ROOT}/examples/${name}`));
      const before = served(await render(dir));
      await prepareFor(cluster, before);
      await send(["apply"], before);

      for (const [file, text] of Object.entries(dir.files())) {
        dir.write({ [file]: text.replace(/^data:\n/gm, "$&  added: later\n") });
      }
      const after = served(await render(dir));
      if (writeJson(after) === writeJson(before)) return;
      changed.push(name);
      await send(["apply"], after);
    });
  }
  assert.ok(changed.includes("platform") && changed.includes("snapshot"), changed.join());
}

const NAME = "a real API server accepts what precast writes";
if (CORPUS) testWith(CLUSTER_PROGRAMS, NAME, acceptanceTests);
else Deno.test.ignore(`${NAME} (needs PRECAST_CORPUS, the public CRDs and manifests)`, () => {});
