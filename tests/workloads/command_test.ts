// Workloads through the real command.
import assert from "node:assert/strict";
import { render } from "../../src/library/render.ts";
import { stream, workspace } from "../review/support.ts";
import { testWith } from "../support/process.ts";
import { assertMentions, objects } from "../support/run.ts";
import { checksum, CONFIG_MAPS, job, object, secret, withConfigMap } from "./fixtures.ts";
import {
  byEnvFrom,
  byMount,
  byVariable,
  conf,
  container,
  template,
  volume,
  workload,
} from "./pods.ts";

Deno.test("a reload list that would make JavaScript backtrack for ever is matched", async () => {
  const annotations = { "configmap.reloader.stakater.com/reload": "(\\w+-?)+config" };
  using dir = workspace({
    "app.yaml": stream(
      conf({ a: "1" }, "a".repeat(80)),
      conf({ a: "1" }, "web-config"),
      workload({ containers: [container()] }, { annotations }),
    ),
  });
  await dir.precast("init");
  assert.ok(checksum(objects((await dir.precast("render")).stdout)[2], CONFIG_MAPS));
});

Deno.test("the library, which has no engine for such a list, refuses it at once", async () => {
  const settings = { functions: ["snapshot"], snapshot: { workloadSelector: {} } };
  const listing = (list) =>
    render([
      conf({ a: "1" }, "a".repeat(80)),
      workload({ containers: [container()] }, {
        annotations: { "configmap.reloader.stakater.com/reload": list },
      }),
    ], settings);
  for (const list of ["(\\w+-?)+config", "(a|a)*b", ".*.*.*.*.*.*.*.*.*b"]) {
    await assert.rejects(listing(list), /could take too long/);
  }
  assert.ok(checksum((await listing("(?=x).*, (a|b|c)[a-z+*]+.*")).objects[1], CONFIG_MAPS));
});

/** A directory `old`, in which init has run, and a copy `new` with `from` replaced. */
async function initAndEdit(items, from, to) {
  const dir = workspace({ "old/app.yaml": stream(...items) });
  const { code, stderr } = await dir.precast("init", "old");
  assert.equal(code, 0, stderr);
  dir.write({
    "new/app.yaml": stream(...items).replace(from, to),
    "new/precast.yaml": dir.read("old/precast.yaml"),
  });
  return dir;
}

Deno.test("a Job that is added after init is never edited", async () => {
  using dir = await initAndEdit([conf({ a: "one" }), workload(byEnvFrom())], "one", "two");
  const seed = job("seed", withConfigMap("conf"));
  dir.write({ "new/job.yaml": stream(seed) });
  const { stdout } = await dir.precast("render", "new");
  assert.deepEqual(objects(stdout).filter(({ kind }) => kind === "Job"), [seed]);
});

Deno.test("init finds a FlinkDeployment, which then rolls for its ConfigMap", async () => {
  const flink = object("flink.apache.org/v1beta1", "FlinkDeployment", "totals", {
    spec: { podTemplate: template(byMount()) },
  });
  using dir = await initAndEdit([conf({ a: "one" }), flink], "one", "two");
  const { stdout } = await dir.precast("diff", "old", "new");
  assert.match(stdout, /Will roll:\s+FlinkDeployment default\/totals/);
});

testWith(["kustomize"], "a generator's ConfigMap and an empty one are left alone", async () => {
  const pod = { ...byMount(volume("filled-later")), initContainers: byEnvFrom().containers };
  using dir = workspace({
    "app.yaml": stream(conf(undefined, "filled-later"), workload(pod)),
    "kustomization.yaml": "resources: [app.yaml]\n" +
      "configMapGenerator: [{name: conf, namespace: default, literals: [a=1]}]\n",
  });
  const asWritten = (await dir.precast("render")).stdout;
  await dir.precast("init");
  for (const mode of ["checksum", "copy"]) {
    const { stdout } = await dir.precast("render", "--set", `snapshot.workloadMode=${mode}`);
    assert.deepEqual(objects(stdout), objects(asWritten));
    assert.equal(objects(stdout).length, 3);
  }
});

Deno.test("diff leads with a stale workload and its cure, and --strict fails on it", async () => {
  const app = (password) =>
    stream(secret("db", password), workload(byVariable("password", { secret: "db" })));
  using dir = workspace({ "old/app.yaml": app("hunter2"), "new/app.yaml": app("swordfish") });
  const diff = (...flags) => dir.precast("diff", "old", "new", ...flags);
  const [text, json] = [await diff(), await diff("--strict", "-o", "json")];
  assert.match(text.stdout, /^[^~]*stale[^~]*Deployment default\/web.*secretSelector/);
  const [{ kind, namespace, name, source, keys, effect }] =
    JSON.parse(json.stdout).environments[0].readers;
  assert.deepEqual(
    [kind, namespace, name, source.name, keys, effect],
    ["Deployment", "default", "web", "db", ["password"], "stale"],
  );
  assert.deepEqual([text.code, json.code], [1, 2]);
  assert.doesNotMatch(text.stdout + json.stdout, /hunter2|swordfish/);
});

Deno.test("a change of the salt rolls, and the diff shows neither", async () => {
  using dir = await initAndEdit([secret("db"), workload(byEnvFrom({ secret: "db" }))], "", "");
  const [, salt] = /secretSalt: "(\w+)"/.exec(dir.read("old/precast.yaml"));
  dir.edit("new/precast.yaml", salt, `${salt}-and-more`);
  const { code, stdout, stderr } = await dir.precast("diff", "old", "new");
  assert.equal(code, 1, stderr);
  assertMentions(stdout, "Will roll");
  assert.ok(!(stdout + stderr).includes(salt));
});

Deno.test("the commit that adds the salt is compared, and rolls what reads a plain Secret", async () => {
  const other = workload(byEnvFrom(), { name: "other" });
  const items = [secret("db"), workload(byEnvFrom({ secret: "db" })), conf({ a: "1" }), other];
  using dir = await initAndEdit(items, "", "");
  dir.edit("old/precast.yaml", "secretSalt:", "# secretSalt:");
  const { code, stdout, stderr } = await dir.precast("diff", "old", "new", "-o", "json");
  const { failures, environments: [{ changes }] } = JSON.parse(stdout);
  assert.deepEqual([code, failures], [1, []], stderr);
  assert.deepEqual(changes.map(({ name, rolls }) => [name, rolls]), [["web", "yes"]]);
});

Deno.test("settings that are applied may not hold the salt inside a map either", async () => {
  const data = { functions: "snapshot", snapshot: "{secretSalt: 5f1c09e7a2d84b36}" };
  using dir = workspace({ "settings.yaml": stream(conf(data)) });
  const { code, stdout, stderr } = await dir.precast("render", "--config", "settings.yaml");
  assert.deepEqual([code, stdout], [1, ""]);
  assertMentions(stderr, "must not reach the cluster");
});

Deno.test("diff finds readers in the default namespace", async () => {
  const placed = (item, namespace) => ({ ...item, metadata: { ...item.metadata, namespace } });
  const app = (a) =>
    stream(
      placed(conf({ a }), "prod"),
      placed(conf({ a: "1" }), "test"),
      placed(workload(byEnvFrom())),
    );
  const kustomization = "resources: [app.yaml]";
  using plain = workspace({ "old/app.yaml": app("1"), "new/app.yaml": app("2") });
  using built = workspace({
    ...plain.files(),
    "old/kustomization.yaml": kustomization,
    "new/kustomization.yaml": kustomization,
  });
  for (const dir of [plain, built]) {
    const strict = async (...args) =>
      (await dir.precast("diff", "old", "new", "--strict", ...args)).code;
    assert.equal(await strict("-n", "prod"), 2);
    assert.equal(await strict("--set", "defaultNamespace=prod"), 2);
    assert.equal(await strict("-n", "test"), 1);
  }
});
