import assert from "node:assert/strict";
import { scratch } from "../support/files.ts";
import { output, PRECAST, testWith } from "../support/process.ts";
import { assertMentions, objects, precastConfig } from "../support/run.ts";
import { writeYaml } from "../../src/yaml/write.ts";
import {
  argo,
  calling,
  configMap,
  cron,
  deployment,
  LOCAL,
  mounting,
  note,
  OPTED_OUT,
  PIN_REFERRERS,
  render,
  replacing,
  template,
  without,
} from "./fixtures.ts";

const sources = [
  template("build", { ...mounting("scripts"), ...calling("lib") }),
  template("lib", { podSpecPatch: "configMap: {name: env}" }),
  configMap("scripts"),
  configMap("env"),
  cron("nightly", "build"),
  deployment("web", ["scripts"]),
];
const first = await render(sources);
const namesIn = (items) => items.map(({ metadata }) => metadata.name).sort();

Deno.test("a second render changes nothing", async () => {
  for (const view of ["list", "full"]) {
    const { items } = await render(sources, { view });
    assert.deepEqual((await render(items, { view })).items, items);
  }
});

Deno.test("a render after an edit or a deletion equals a fresh one", async () => {
  for (
    const edit of [
      (items) => replacing(items, configMap("env", { k: "new" })),
      (items) => replacing(items, configMap("scripts", { k: "new" })),
      ...namesIn(sources).map((name) => (items) => without(items, name)),
    ]
  ) assert.deepEqual((await render(edit(first.items))).items, (await render(edit(sources))).items);
});

Deno.test("opting out takes back all that was done", async () => {
  const optOut = (item) => ({
    ...item,
    metadata: { ...item.metadata, annotations: { ...item.metadata.annotations, ...OPTED_OUT } },
  });
  assert.deepEqual((await render(first.items.map(optOut))).items, sources.map(optOut));
});

Deno.test("a snapshot that is named by hand stays, with all that it names", async () => {
  const held = cron("held", first.of("build").metadata.name);
  const edited = replacing([...first.items, held], configMap("env", { k: "new" }));
  const { items, outputsOf, one } = await render(edited);
  assert.deepEqual(one("CronWorkflow", "held"), held);
  assert.deepEqual(["build", "lib", "env"].map((name) => outputsOf(name).length), [2, 2, 2]);
  assert.deepEqual((await render(items)).items, items);
  assert.equal((await render(without(items, "held"))).outputsOf("env").length, 1);
});

Deno.test("a name in one namespace does not keep its namesake in another", async () => {
  const other = { namespace: "other" };
  const { items } = await render([template("t"), template("t", {}, other), cron("c", "t", other)]);
  const { outputsOf } = await render(replacing(items, template("t", { a: 1 })));
  assert.equal(outputsOf("t").length, 2);
});

Deno.test("a cluster template keeps a copy that it names, in any namespace", async () => {
  const { name } = first.of("env").metadata;
  const shared = argo("ClusterWorkflowTemplate", "s", mounting(name), { namespace: undefined });
  assert.equal((await render([first.of("env"), shared])).of("env").metadata.name, name);
});

Deno.test("the controller's objects are taken over if they have the same content", async () => {
  const bare = ({ metadata: { annotations: _, ...metadata }, ...rest }) => ({ ...rest, metadata });
  const existing = [first.of("lib"), first.of("env")].map(bare);
  assert.deepEqual((await render([...sources, ...existing])).items, first.items);

  const { errors } = await render([...sources, { ...existing[1], data: { k: "other" } }]);
  assertMentions(errors, `${existing[1].metadata.name} has different content`, "ci/lib");
});

Deno.test("the controller's annotations on a source are left alone", async () => {
  const annotations = { "delivery.quorate.dev/published": "tpl-old" };
  const { items } = await render((await render([template("t", {}, { annotations })])).items);
  assert.equal(items[0].metadata.annotations["delivery.quorate.dev/published"], "tpl-old");
});

Deno.test("output fed back without its local-config ConfigMaps is unchanged", async () => {
  const local = (item) =>
    item.kind === "ConfigMap"
      ? configMap(item.metadata.name, item.data, { annotations: LOCAL })
      : item;
  const rendered = await render(sources.map(local));
  const applied = rendered.items.filter(({ metadata }) =>
    !metadata.annotations?.["config.kubernetes.io/local-config"]
  );
  assert.deepEqual(namesIn(applied), namesIn(without(without(first.items, "env"), "scripts")));

  const again = await render(applied, { settings: { onMissing: "error" } });
  assert.deepEqual(again.items, applied);
  // In a whole package, though, a ConfigMap that is absent has been deleted.
  assert.deepEqual((await render(applied, { view: "full" })).all("ConfigMap"), []);
});

Deno.test("under a selector, nothing is removed, renamed or unpinned for being out of sight", async () => {
  const seen = (await render(sources, { view: "selection" })).items;
  for (const hidden of ["build", "env", "scripts", "web", "nightly"]) {
    const items = without(seen, hidden);
    const after = (await render(items, { view: "selection" })).items;
    const summary = (items) =>
      items.map((item) => [item.metadata.name, note(item, "pins"), note(item, "snapshot-name")])
        .sort();
    assert.deepEqual(summary(after), summary(items), hidden);
  }
});

testWith(["kpt"], "a parent package uses a subpackage's snapshots and ConfigMaps", async () => {
  const kptfile = (name) =>
    writeYaml({
      apiVersion: "kpt.dev/v1",
      kind: "Kptfile",
      metadata: { name },
      pipeline: { mutators: [{ exec: "precast", configPath: "precast.yaml" }] },
    });
  const stream = (...items) => items.map((item) => writeYaml(item)).join("---\n");
  const config = (name) => ({
    ...precastConfig({
      functions: ["snapshot"],
      snapshot: { ...PIN_REFERRERS, workloadMode: "copy" },
    }),
    metadata: { name, annotations: LOCAL },
  });
  const [build, lib, scripts, env, , web] = sources;
  using dir = scratch({
    "Kptfile": kptfile("top"),
    "precast.yaml": stream(config("top")),
    "app.yaml": stream(build, cron("nightly", "lib"), web),
    "sub/Kptfile": kptfile("sub"),
    "sub/precast.yaml": stream(config("sub")),
    "sub/lib.yaml": stream(lib, scripts, env),
  });
  const kpt = () => output("kpt", ["fn", "render", "--allow-exec", dir.path]);
  await kpt();
  const files = dir.files();
  await kpt();
  assert.deepEqual(dir.files(), files);

  assert.ok(files["app.yaml"].includes(`name: ${first.of("lib").metadata.name}`));
  assert.deepEqual(objects(files["sub/lib.yaml"])[1], scripts);
  assert.deepEqual(
    namesIn(objects(files["app.snapshot.precast.yaml"])),
    namesIn([first.of("build"), ...first.outputsOf("scripts")]),
  );
  assert.deepEqual(
    namesIn(objects(await output(PRECAST, ["render", dir.path]))),
    namesIn(first.items),
  );
});

Deno.test("in part of a package, a template keeps the snapshot that has frozen a hidden library", async () => {
  const all = [template("top", calling("build")), ...sources];
  const stored = (items) =>
    items.map((item) => [item.metadata.name, item.spec, note(item, "pins")]).sort();
  for (const settings of [{}, { pinSources: true, naming: "source" }]) {
    const rendered = await render(all, { settings });
    const withoutSource = without(rendered.items, "lib");
    for (const items of [withoutSource, without(withoutSource, rendered.of("lib").metadata.name)]) {
      const after = await render(items, { settings, view: "selection" });
      assert.deepEqual(stored(after.items), stored(items));
      assertMentions(after.warnings, "ci/top", "keeps its last snapshot");
    }
  }
});
