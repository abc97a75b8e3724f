// The versions of a source, which is current, and what uses each.
import assert from "node:assert/strict";
import {
  argo,
  calling,
  configMap,
  cron,
  deployment,
  LOCAL,
  mounting,
  object,
  render,
  template,
} from "../../snapshot/fixtures.ts";
import { assertMentions } from "../../support/run.ts";
import { clusterWide } from "../world.ts";
import { apiWithRules } from "./access.ts";

/** Renders and syncs each version in turn. Gives a look-up of the names that a source had. */
export async function syncVersions({ sync }, versions, items, settings?) {
  const renders = [];
  for (const version of versions) {
    renders.push(await render(items(version), { settings }));
    await sync(renders.at(-1).items);
  }
  return (source) => renders.map(({ of }) => of(source).metadata.name);
}

const pipeline = (version) => [
  template("build", mounting("scripts")),
  configMap("scripts", { version }),
  cron("nightly", "build"),
];

export const HISTORY = {
  async "history lists a template's and a ConfigMap's versions, also after a rollback"(world) {
    const names = await syncVersions(world, ["1", "2", "3", "2"], pipeline);
    const [t1, t2, t3] = names("build");
    const [c1, c2, c3] = names("scripts");
    await world.put(argo("Workflow", "old", { workflowTemplateRef: { name: t1 } }));
    assert.deepEqual(await world.history("build"), {
      lines: [t3, `${t2}* CronWorkflow/nightly`, `${t1} Workflow/old`],
      messages: [],
    });
    assert.deepEqual((await world.history("scripts")).lines, [
      `${c3} WorkflowTemplate/${t3}`,
      `${c2}* WorkflowTemplate/${t2}`,
      `${c1} WorkflowTemplate/${t1}`,
    ]);
    assert.deepEqual(world.proxy.writes(), []);
  },

  async "history knows the current copy of a source that is not in the cluster"(world) {
    const [first, second] = (await syncVersions(world, ["1", "2"], (version) => [
      configMap("app", { version }, { annotations: LOCAL }),
      deployment("web", ["app"]),
    ]))("app");
    const { apiVersion, kind, metadata: { name, uid } } = await world.get(deployment("web", []));
    await world.put(
      object("apps/v1", "ReplicaSet", "web-1", { spec: deployment("web", [first]).spec }, {
        annotations: { "precast.dev/pins": JSON.stringify({ [first]: "app" }) },
        ownerReferences: [{ apiVersion, kind, name, uid }],
      }),
    );
    assert.deepEqual((await world.history("app")).lines, [
      `${second}* Deployment/web`,
      `${first} ReplicaSet/web-1`,
    ]);
  },

  async "history takes what is published for current"({ put, patch, publish, history }) {
    await put(template("top", calling("lib")), template("lib"));
    const first = (await publish({ names: ["top"] })).top.published;
    await patch(template("top"), { spec: { a: 1 } });
    const second = (await publish({ names: ["top"] })).top.published;
    assert.deepEqual((await history("top")).lines, [`${second}*`, first]);
    assert.match((await history("lib")).lines.join(), /^tpl-\w+\* WorkflowTemplate\/tpl-\w+ Work/);
  },

  async "history finds a cluster template, and with -A its users everywhere"(world) {
    const [name] = (await syncVersions(world, ["1"], () => [
      argo("ClusterWorkflowTemplate", "global", {}, clusterWide),
    ]))("global");
    const workflowTemplateRef = { name, clusterScope: true };
    await world.put(argo("Workflow", "w", { workflowTemplateRef }, { namespace: "default" }));
    const { lines, messages } = await world.history("global");
    assert.deepEqual(lines, [`${name}*`]);
    assertMentions(messages, "info", "-A shows all");
    assert.deepEqual(await world.history("global", { scope: undefined }), {
      lines: [`${name}* Workflow/w`],
      messages: [],
    });
  },

  async "history shows what it can to someone with few rights"(world) {
    const [name] = (await syncVersions(world, ["1"], pipeline))("build");
    const { api } = await apiWithRules(world, [
      { apiGroups: ["", "argoproj.io", "apps"], resources: ["*"], verbs: ["list"] },
    ]);
    const { lines, messages } = await world.history("build", { api });
    assert.deepEqual(lines, [`${name}* CronWorkflow/nightly`]);
    assertMentions(messages, "may not list Job.batch", "[history/forbidden-list]");
    const ignored = ["history/forbidden-list"];
    assert.deepEqual((await world.history("build", { api, ignored })).messages, []);
  },

  async "history prints a table or JSON, and says why there is nothing"(world) {
    const { run, put, get, history, namespace } = world;
    const [name] = (await syncVersions(world, ["1"], pipeline))("build");
    const table = await run(["history", "build", "-n", namespace]);
    assert.deepEqual([table.code, table.stderr], [0, ""]);
    assert.match(
      table.stdout,
      /^VERSION +AGE +CURRENT +USED BY\nWorkflowTemplate \S+ +\d+s +yes +CronWorkflow \S+\/nightly\n$/,
    );
    const json = await run(["history", "build", "-n", namespace, "-o", "json"]);
    assert.deepEqual(JSON.parse(json.stdout), {
      versions: [{
        kind: "WorkflowTemplate",
        namespace,
        name,
        created: (await get(template(name))).metadata.creationTimestamp,
        current: true,
        usedBy: [{ kind: "CronWorkflow", namespace, name: "nightly" }],
      }],
    });

    const misspelt = await run(["history", "biuld", "-n", namespace]);
    assert.equal(misspelt.code, 1);
    assertMentions(misspelt.stderr, "error", 'did you mean "build"');
    assertMentions((await history(name)).messages, "error", 'did you mean "build"');
    await put(template("fresh"));
    assertMentions((await history("fresh")).messages, "info", "has no versions");
  },
};
