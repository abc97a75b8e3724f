// Copies that templates share, those that belong to one user, and the users that are no templates.
import assert from "node:assert/strict";
import { copyName } from "../../../src/functions/snapshot/core/names.ts";
import {
  argo,
  calling,
  configMap,
  deployment,
  LOCAL,
  mounting,
  note,
  template,
} from "../../snapshot/fixtures.ts";
import { application, isVersion, manifests, nameOf } from "../application.ts";
import { createWorld } from "../world.ts";

const DAY = 24 * 3600_000;

const versionsOf = (items, source) =>
  items.filter((item) => note(item, "snapshot-of") === source).map(nameOf);
const left = async ({ frozen }, source) => versionsOf(await frozen(), source).sort();

const library = (lib, scripts) => [
  ...["a", "b"].map((name) => template(name, { ...mounting("scripts"), ...calling("lib") })),
  template("lib", { entrypoint: lib }),
  configMap("scripts", { scripts }),
];

const startingChild = (name, namespace) => ({
  templates: [{
    name: "main",
    resource: {
      action: "create",
      manifest: `kind: Workflow\nmetadata: {namespace: ${namespace}}\n` +
        `spec: {workflowTemplateRef: {name: ${name}}}\n`,
    },
  }],
});

export const COPIES = {
  async "a shared copy is one version, and stays while any snapshot that names it does"(world) {
    const renders = await Promise.all(
      [["1", "1"], ["2", "1"], ["2", "2"]].map((edit) => manifests(library(...edit))),
    );
    for (const items of renders) await world.sync(items);
    const [old, , current] = renders.flatMap((items) => versionsOf(items, "scripts"));
    const { lines } = await world.history("scripts");
    assert.deepEqual(lines.map((line) => line.split(" ")[0]), [`${current}*`, old]);

    const [name] = versionsOf(renders[0], "b");
    const run = argo("Workflow", "w", { workflowTemplateRef: { name } });
    await world.put(run);
    assert.equal((await world.prune()).entries[old], `named by WorkflowTemplate ${name}`);
    await world.remove(run);
    await world.prune();
    assert.deepEqual(await left(world, "scripts"), [current]);
  },

  async "the copy that a snapshot once had to itself goes when its last run has"(world) {
    const app = application(world);
    const items = await manifests([template("a", mounting("scripts")), configMap("scripts")]);
    const [shared] = versionsOf(items, "scripts");
    const own = `scripts-${"a".repeat(16)}`;
    const earlier = JSON.parse(
      JSON.stringify(items).replaceAll(shared, own)
        .replace('"ConfigMap/scripts"', '"WorkflowTemplate.argoproj.io/a"'),
    );
    await app.sync(earlier);
    const run = {
      ...argo("Workflow", "w", {}),
      status: { storedWorkflowTemplateSpec: mounting(own) },
    };
    await world.put(run);
    await app.sync(items);
    assert.equal((await world.history("scripts")).lines[1], `${own} Workflow/w`);

    const later = { keep: 3, minAgeMs: DAY, now: Date.now() + 2 * DAY };
    assert.equal((await world.prune({ ...later, now: Date.now() })).entries[own], "released");
    assert.equal((await world.prune(later)).entries[own], "named by Workflow w");
    await world.remove(run);
    await world.prune(later);
    assert.deepEqual(await left(world, "scripts"), [shared]);
  },

  async "publish leaves a snapshot the copy that it once had to itself"(world) {
    const place = { namespace: world.namespace };
    const sources = [
      template("a", mounting("scripts"), place),
      configMap("scripts", undefined, place),
    ];
    const items = await manifests(sources);
    const [[name], [shared]] = ["a", "scripts"].map((source) => versionsOf(items, source));
    const own = copyName(name, "scripts", "source");
    const earlier = JSON.parse(JSON.stringify(items).replaceAll(shared, own));
    await world.put(...sources, ...earlier.filter(isVersion));
    const { a } = await world.publish({ settings: { naming: "source" } });
    assert.deepEqual([a.published, await left(world, "scripts")], [name, [own]]);
  },

  async "publish makes a shared copy once, and it outlives the snapshot that it was made for"(
    world,
  ) {
    const settings = { naming: "source" };
    await world.put(...library("1", "1"));
    await world.publish({ settings });
    const [copy, ...others] = (await world.frozen()).filter(({ kind }) => kind === "ConfigMap");
    assert.deepEqual([copy.metadata.ownerReferences, others], [undefined, []]);
    assert.deepEqual([nameOf(copy)], versionsOf(await manifests(library("1", "1")), "scripts"));

    await world.patch(template("lib"), { spec: { entrypoint: "2" } });
    await world.publish({ settings });
    await world.prune();
    assert.equal((await left(world, "a")).length, 1);
    assert.match((await world.history("scripts")).lines.join("\n"), /^scripts-\w+\* [^\n]+$/);
  },

  async "a CronWorkflow's own steps, and its runs, keep their copies and libraries"(world) {
    const app = application(world);
    const renders = await Promise.all(["1", "2", "3"].map((version) =>
      manifests([
        argo("CronWorkflow", "nightly", {
          workflowSpec: { ...mounting("scripts"), ...calling("lib") },
        }),
        template("lib", { entrypoint: version }),
        configMap("scripts", { version }, { annotations: LOCAL }),
      ])
    ));
    for (const items of renders) await app.sync(items);
    const { workflowSpec } = renders[0].find(({ kind }) => kind === "CronWorkflow").spec;
    await world.put(argo("Workflow", "run", workflowSpec));
    await world.prune();

    const [first, , last] = renders.map((items) => items.filter(isVersion).map(nameOf).sort());
    assert.deepEqual(await app.tracked(), last);
    assert.deepEqual((await world.frozen()).map(nameOf).sort(), [...first, ...last].sort());
    assert.deepEqual((await world.history("scripts")).lines, [
      `${versionsOf(renders[2], "scripts")}* CronWorkflow/nightly`,
      `${versionsOf(renders[0], "scripts")} Workflow/run`,
    ]);
  },

  async "a run keeps the snapshot of a child that it has yet to start, in any namespace"(world) {
    await using other = await createWorld(world.cluster, world.admin);
    const renders = await Promise.all(
      ["1", "2", "3", "4"].map((entrypoint) => manifests([template("child", { entrypoint })])),
    );
    for (const items of renders) await world.sync(items);
    const [near, far, , current] = renders.flatMap((items) => versionsOf(items, "child"));
    const parent = (...child) => ({
      ...argo("Workflow", "parent", {}),
      status: { storedWorkflowTemplateSpec: startingChild(...child) },
    });
    await world.put(parent(near, '"{{workflow.namespace}}"'));
    await other.put(parent(far, world.namespace));
    await world.prune();
    assert.deepEqual(await left(world, "child"), [near, far, current].sort());
  },

  async "two Applications with the same local-config ConfigMap each keep their own copy"(world) {
    const [a, b] = ["a", "b"].map((name) => application(world, { name }));
    const render = (user, v) =>
      manifests([configMap("common", { v }, { annotations: LOCAL }), deployment(user, ["common"])]);
    const [a1, a2, b1] = await Promise.all([render("a", "1"), render("a", "2"), render("b", "1")]);
    await b.sync(b1);
    await a.sync(a1);
    await a.sync(a2);
    const { entries } = await world.prune({ keep: 3 });
    assert.deepEqual([a1, a2, b1].map((items) => entries[versionsOf(items, "common")]), [
      "released",
      "named by Deployment a",
      "named by Deployment b",
    ]);
  },

  async "the copy of a hook stays tracked after Argo CD has deleted the hook"(world) {
    const app = application(world);
    const annotations = { "argocd.argoproj.io/hook": "PostSync" };
    const [v1, v2] = await Promise.all(["1", "2"].map((v) =>
      manifests([
        configMap("checks", { v }, { annotations: LOCAL }),
        argo("Workflow", "smoke", { ...mounting("checks"), templates: [{ name: "main" }] }, {
          annotations,
        }),
      ])
    ));
    await app.syncVersions(v1);
    await app.syncVersions(v2);
    await world.prune({ now: Date.now() + 30 * DAY });
    assert.deepEqual([await app.tracked(), await left(world, "checks")], [
      versionsOf(v2, "checks"),
      versionsOf(v2, "checks"),
    ]);
  },
};
