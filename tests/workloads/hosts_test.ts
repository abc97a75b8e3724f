// Each way of rolling a workload, through the real hosts.
import assert from "node:assert/strict";
import { stream, workspace } from "../review/support.ts";
import { scratch } from "../support/files.ts";
import { kptfile, kptRender, objectsIn } from "../support/kpt.ts";
import { output, PRECAST, testWith } from "../support/process.ts";
import { assertMentions, objects, precastConfig, sortObjects } from "../support/run.ts";
import {
  ALL,
  checksum,
  CONFIG_MAPS,
  configMap,
  COPIES,
  deployment,
  LOCAL,
  prometheus,
  ROW,
  secret,
  snapshot,
  withConfigMap,
  withSecret,
} from "./fixtures.ts";

const EVERYTHING = { ...COPIES, references: [ROW] };

const SOURCES = [
  secret("db"),
  configMap("conf"),
  deployment("web", withSecret("db"), withConfigMap("conf")),
  prometheus("conf"),
];

function settingsFile(snapshot) {
  const annotations = { ...LOCAL, "config.kubernetes.io/function": "exec: {path: precast}" };
  const config = precastConfig({ functions: ["snapshot"], snapshot });
  return { "precast.yaml": stream({ ...config, metadata: { name: "settings", annotations } }) };
}

const MUTATOR = "{exec: precast, configPath: precast.yaml}";

const kustomizeBuild = (dir) =>
  output("kustomize", ["build", "--enable-alpha-plugins", "--enable-exec", dir.path]);

/** Each renders a directory that holds `app.yaml` and `precast.yaml`, and gives the objects. */
const HOSTS = {
  async kpt(dir) {
    dir.write({ Kptfile: kptfile(MUTATOR) });
    return objectsIn(await kptRender(dir)).filter(({ kind }) => kind !== "Precast");
  },
  async kustomize(dir) {
    dir.write({ "kustomization.yaml": "resources: [app.yaml]\ntransformers: [precast.yaml]\n" });
    return objects(await kustomizeBuild(dir));
  },
  render: async (dir) => objects(await output(PRECAST, ["render", "--strict", dir.path])),
};

for (const [host, renderIn] of Object.entries(HOSTS)) {
  const render = async (items, settings) => {
    using dir = scratch({ "app.yaml": stream(...items), ...settingsFile(settings) });
    return sortObjects(await renderIn(dir));
  };
  for (
    const [title, settings] of [["Secrets and rows", EVERYTHING], ["checksum mode", ALL]]
  ) {
    testWith(
      host === "render" ? [] : [host],
      `${host}: ${title}, twice, edited and switched off`,
      async () => {
        const first = await render(SOURCES, settings);
        assert.deepEqual(first, sortObjects((await snapshot(SOURCES, settings)).items));
        assert.deepEqual(await render(first, settings), first);

        const edit = (items) =>
          objects(stream(...items).replace("hunter2", "new").replace("info", "debug"));
        const edited = await render(edit(first), settings);
        assert.deepEqual(edited, sortObjects((await snapshot(edit(SOURCES), settings)).items));
        const marks = (items) => {
          const [web, custom] = ["Deployment", "Prometheus"].map((name) =>
            items.find(({ kind }) => kind === name)
          );
          return [checksum(web), checksum(web, CONFIG_MAPS) ?? custom.spec.configMaps[0]];
        };
        assert.equal(new Set([...marks(first), ...marks(edited)]).size, 4);
        assert.deepEqual(await render(edited, {}), sortObjects(edit(SOURCES)));
      },
    );
  }
}

testWith(
  ["kpt"],
  "kpt: switching off gives back the file, and a parent sees into a subpackage",
  async () => {
    const app = `# The shop.\n${stream(deployment("web", withSecret("db")), prometheus("conf"))}`;
    using dir = scratch({
      Kptfile: kptfile(MUTATOR),
      "app.yaml": app,
      ...settingsFile(EVERYTHING),
      "sub/Kptfile": kptfile(MUTATOR),
      "sub/precast.yaml": settingsFile({})["precast.yaml"].replace("name: settings", "name: sub"),
      "sub/config.yaml": stream(secret("db"), configMap("conf")),
    });
    const first = await kptRender(dir);
    const [web, custom] = objects(first["app.yaml"]);
    assert.ok(checksum(web));
    assert.match(custom.spec.configMaps[0], /^conf-/);
    assert.deepEqual(await kptRender(dir), first);
    dir.write(settingsFile({}));
    assert.equal((await kptRender(dir))["app.yaml"], app);
  },
);

testWith(
  ["kpt"],
  "kpt: a selector that hides the Secret and the ConfigMap rolls nothing",
  async () => {
    using dir = scratch({
      Kptfile: kptfile(MUTATOR),
      "app.yaml": stream(...SOURCES),
      ...settingsFile(EVERYTHING),
    });
    const { Kptfile: _, ...rendered } = await kptRender(dir);
    const Kptfile = kptfile(MUTATOR.replace("}", ", exclude: [{kind: Secret}, {name: conf}]}"));
    dir.write({ Kptfile });
    assert.deepEqual(await kptRender(dir), { Kptfile, ...rendered });
  },
);

Deno.test("a subpackage's copy that cannot record a parent's kind is warned about", async () => {
  using dir = workspace({
    Kptfile: kptfile(MUTATOR),
    "app.yaml": stream(prometheus("conf")),
    ...settingsFile(EVERYTHING),
    "sub/Kptfile": kptfile(MUTATOR),
    "sub/precast.yaml": settingsFile(COPIES)["precast.yaml"].replace("name: settings", "name: sub"),
    "sub/app.yaml": stream(configMap("conf"), deployment("web", withConfigMap("conf"))),
  });
  assertMentions(
    (await dir.precast("render", ".")).stderr,
    "Prometheus",
    "[snapshot/unrecorded-use]",
  );
});

testWith(
  ["kustomize"],
  "kustomize: a prefix hides nothing, and a generator's Secret needs no checksum",
  async () => {
    using dir = scratch({
      "app.yaml": stream(...SOURCES, deployment("api", withSecret("generated"))),
      ...settingsFile(EVERYTHING),
      "kustomization.yaml":
        "namespace: default\nnamePrefix: prod-\nresources: [app.yaml]\ntransformers: [precast.yaml]\n" +
        "secretGenerator: [{name: generated, literals: [password=hunter2]}]\n",
    });
    const expected = checksum((await snapshot(SOURCES)).one("Deployment"));
    for (const items of [objects(await kustomizeBuild(dir)), await HOSTS.render(dir)]) {
      const find = (name) => items.find(({ kind }) => kind === name);
      const sums = sortObjects(items).filter(({ kind }) => kind === "Deployment").map((each) =>
        checksum(each)
      );
      assert.deepEqual(sums, [undefined, expected]);
      assert.deepEqual(find("Prometheus").spec.configMaps, [
        items.find(({ immutable }) => immutable).metadata.name,
      ]);
    }
  },
);

testWith(["kustomize"], "kustomize: of two instances of a base, each follows its own", async () => {
  using dir = scratch({
    "base/app.yaml": stream(...SOURCES),
    "base/kustomization.yaml": "resources: [app.yaml]\n",
    "a/kustomization.yaml": "resources: [../base]\nnamePrefix: a-\n",
    "b/kustomization.yaml": "resources: [../base]\nnamePrefix: b-\npatches: [{path: db.yaml}]\n",
    "b/db.yaml": stream(secret("db", "other")),
    ...settingsFile(EVERYTHING),
    "kustomization.yaml": "resources: [a, b]\ntransformers: [precast.yaml]\n",
  });
  for (const items of [objects(await kustomizeBuild(dir)), await HOSTS.render(dir)]) {
    const find = (name) => items.find(({ metadata }) => metadata.name === name);
    for (const [prefix, password] of [["a", "hunter2"], ["b", "other"]]) {
      const alone = await snapshot(SOURCES.with(0, secret("db", password)));
      assert.equal(checksum(find(`${prefix}-web`)), checksum(alone.one("Deployment")));
      assert.match(find(`${prefix}-main`).spec.configMaps[0], new RegExp(`^${prefix}-conf-`));
    }
  }
});

Deno.test("graph and diff follow a row and a checksum", async () => {
  using dir = workspace({
    "old/app.yaml": stream(...SOURCES),
    "old/precast.yaml": settingsFile(EVERYTHING)["precast.yaml"],
    "new/app.yaml": stream(
      secret("db", "changed"),
      ...SOURCES.slice(1).with(0, configMap("conf", "debug")),
    ),
    "new/precast.yaml": settingsFile(EVERYTHING)["precast.yaml"],
  });
  const { stdout: graph } = await dir.precast("graph", "old");
  const node = (label) => new RegExp(`(n\\d+)\\W+${label}`).exec(graph)[1];
  assertMentions(graph, `${node("ConfigMap<br>default/conf-")} -.-> ${node("Prometheus")}`);
  assertMentions(graph, `${node("Secret")} -.-> ${node("Deployment")}`);

  const { stdout: diff } = await dir.precast("diff", "old", "new");
  assertMentions(diff, "Prometheus default/main");
  assert.match(diff, /Will roll:\s+Deployment default\/web/);
  assert.doesNotMatch(diff, /hunter2|password: changed/);
});
