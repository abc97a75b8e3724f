// The three commands with the settings that change what a render makes.
import assert from "node:assert/strict";
import {
  argo,
  calling,
  configMap,
  deployment,
  LOCAL,
  mounting,
  note,
  object,
  render,
  template,
} from "../../snapshot/fixtures.ts";
import { cronJob } from "./evidence.ts";
import { syncVersions } from "./history.ts";
import { copy } from "./prune.ts";

const RECOMMENDED = { naming: "source", pinSources: true, pin: false };

const sources = (version, metadata?) => [
  template("build", { ...calling("lib"), podSpecPatch: "configMap: {name: patched}" }, metadata),
  template("lib", mounting("scripts"), metadata),
  configMap("scripts", { version }, metadata),
  configMap("patched", undefined, metadata),
];

const delivery = (name) =>
  object("example.com/v1alpha1", "Delivery", "d", { spec: { files: [name] } });

const nameOf = ({ metadata }) => metadata.name;

export const SETTINGS = {
  async "settings: publish makes what a render does, with names and annotations from the source"(
    { put, patch, publish, frozen, namespace },
  ) {
    const annotations = { "workflows.argoproj.io/title": "Build" };
    const settings = { naming: "source", external: ["ConfigMap/patched"] };
    const items = sources("1", { namespace, annotations });
    await put(...items);
    await patch(items[0], { metadata: { annotations: { "argocd.argoproj.io/tracking-id": "a" } } });
    const { build } = await publish({ settings });
    assert.match(build.published, /^build-/);

    const rendered = await render(items.slice(0, -1), { settings });
    const byName = (items) =>
      Object.fromEntries(items.map(({ metadata: { name, labels, annotations }, spec, data }) => [
        name,
        { labels, annotations, spec, data },
      ]));
    assert.deepEqual(
      byName(await frozen()),
      byName(rendered.items.filter((item) => note(item, "snapshot-of"))),
    );
    assert.deepEqual((await publish({ settings })).build, build);
  },

  async "settings: publish gives a pinned source the name that its render did"(
    { sync, patch, publish, frozen, namespace },
  ) {
    const { items, of } = await render(sources("1", { namespace }), { settings: RECOMMENDED });
    await sync(items);
    const assertNames = async (settings) => {
      const statuses = await publish({ settings });
      for (const name of ["build", "lib"]) {
        const { published, messages } = statuses[name];
        assert.deepEqual([published, messages], [nameOf(of(name)), []]);
      }
      assert.equal((await frozen()).length, 4);
    };
    await assertNames(RECOMMENDED);
    await assertNames({});

    for (const name of ["build", "lib"]) {
      const annotations = { "precast.dev/snapshot-name": null };
      await patch(template(name), { metadata: { annotations } });
    }
    await assertNames(RECOMMENDED);
  },

  async "settings: a kind with a row of references keeps its copy, with or without the row"(world) {
    const references = [{ group: "example.com", kind: "Delivery", path: "spec/files" }];
    const [first, second] = (await syncVersions(world, ["1", "2", "1"], (version) => [
      configMap("rules", { version }, { annotations: LOCAL }),
      delivery("rules"),
    ], { references, workloadSelector: {}, workloadMode: "copy" }))("rules");
    for (const settings of [{ references }, {}]) {
      assert.deepEqual((await world.history("rules", { settings })).lines, [
        second,
        `${first}* Delivery/d`,
      ]);
      assert.deepEqual((await world.prune({ settings, dryRun: true })).entries, {
        [first]: "named by Delivery d",
        [second]: "delete",
      });
    }
  },

  async "settings: prune follows a row into an object that precast has not pinned"({ put, prune }) {
    await put(copy("by-hand"), delivery("by-hand"));
    for (
      const [group, outcome] of [
        ["example.com", "named by Delivery d"],
        [undefined, "named by Delivery d"],
        ["example.org", "delete"],
      ]
    ) {
      const settings = { references: [{ group, kind: "Delivery", path: "spec/files" }] };
      assert.deepEqual((await prune({ settings, dryRun: true })).entries, { "by-hand": outcome });
    }
  },

  async "settings: a workload with a checksum leaves its earlier copy to prune"(world) {
    const items = () => [configMap("app"), deployment("web", ["app"])];
    const [name] = (await syncVersions(world, ["1"], items))("app");
    assert.deepEqual((await world.history("app")).lines, [`${name}* Deployment/web`]);
    await world.sync((await render(items(), { settings: { workloadMode: "checksum" } })).items);
    assert.deepEqual((await world.history("app")).lines, [name]);
    assert.deepEqual((await world.prune()).entries, { [name]: "deleted" });
  },

  async "settings: prune and history follow pinned sources and their names, unasked"(world) {
    const names = await syncVersions(world, ["1", "2", "3"], sources, RECOMMENDED).then(
      (names) => ({ build: names("build"), lib: names("lib"), scripts: names("scripts") }),
    );
    await world.put(cronJob("old", ["argo", "submit", `--from=workflowtemplate/${names.lib[0]}`]));
    await world.put(argo("Workflow", "run", { workflowTemplateRef: { name: "build" } }));
    assert.deepEqual((await world.history("lib")).lines, [
      `${names.lib[2]}* WorkflowTemplate/build WorkflowTemplate/${names.build[2]}`,
      `${names.lib[1]} WorkflowTemplate/${names.build[1]}`,
      `${names.lib[0]} WorkflowTemplate/${names.build[0]} CronJob/old`,
    ]);

    // Now only the pins say what the sources need.
    for (const source of sources("3")) {
      const annotations = { "precast.dev/snapshot-name": null };
      await world.patch(source, { metadata: { annotations } });
    }
    const { entries } = await world.prune();
    assert.deepEqual(
      Object.values(names).map((versions) => versions.map((name) => entries[name])),
      [
        ["deleted", "deleted", "deleted"],
        ["named by CronJob old", "deleted", "named by WorkflowTemplate build"],
        [`named by WorkflowTemplate ${names.lib[0]}`, "deleted", "named by WorkflowTemplate lib"],
      ],
    );
    const patched = (await world.frozen()).filter((item) =>
      note(item, "snapshot-of") === "patched"
    );
    assert.deepEqual(patched.map((copy) => entries[nameOf(copy)]), [
      "named by WorkflowTemplate build",
    ]);
  },
};
