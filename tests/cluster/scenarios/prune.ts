// Each reason for which prune keeps an object, and how it deletes the rest.
import assert from "node:assert/strict";
import {
  argo,
  calling,
  configMap,
  cron,
  deployment,
  mounting,
  object,
  template,
} from "../../snapshot/fixtures.ts";
import { assertMentions } from "../../support/run.ts";
import { once, refusal } from "../proxy.ts";
import { clusterWide, PREFIX } from "../world.ts";

const of = (source, metadata = {}) => ({
  annotations: { "precast.dev/snapshot-of": source },
  ...metadata,
});
export const snapshot = (name, spec = {}, metadata?) => template(name, spec, of("build", metadata));
export const copy = (name, metadata?) => configMap(name, {}, of("scripts", metadata));

const ownedBy = ({ apiVersion, kind, metadata: { name, uid } }) => ({
  ownerReferences: [{ apiVersion, kind, name, uid }],
});
const starting = (name) => ({ workflowTemplateRef: { name } });
const tpl = (letter) => `tpl-${letter.repeat(16)}`;
const namesOf = (items) => items.map(({ metadata }) => metadata.name);

export const PRUNE = {
  async "only snapshots and copies are considered, and only deleted when asked"(
    { put, prune, proxy, get },
  ) {
    const byController = { annotations: { [`${PREFIX}template`]: "build" } };
    const others = [
      template("tpl-short", {}, byController),
      template(tpl("b")),
      configMap("act-x"),
    ];
    await put(snapshot("s"), copy("c"), template(tpl("a"), {}, byController), ...others);
    const all = (action) => ({ s: action, c: action, [tpl("a")]: action });
    assert.deepEqual((await prune({ dryRun: true })).entries, all("delete"));
    assert.deepEqual(proxy.writes(), []);
    assert.deepEqual((await prune()).entries, all("deleted"));
    assert.deepEqual((await prune()).entries, {});
    for (const other of others) assert.ok(await get(other));
  },

  async "what an annotation names is kept"({ put, prune }) {
    const keys = [
      "precast.dev/snapshot-name",
      `${PREFIX}candidate`,
      `${PREFIX}published`,
      "a.b/published",
    ];
    await put(
      ...keys.map((_, i) => snapshot(`s${i}`)),
      template("build", {}, {
        annotations: Object.fromEntries(keys.map((key, i) => [key, `s${i}`])),
      }),
      copy("c"),
      configMap("scripts", {}, { annotations: { [keys[0]]: "c" } }),
    );
    assert.deepEqual((await prune()).entries, {
      ...Object.fromEntries(
        keys.map((key, i) => [`s${i}`, `named by ${key} on WorkflowTemplate build`]),
      ),
      c: `named by ${keys[0]} on ConfigMap scripts`,
    });
  },

  async "what a Workflow, a referrer or a template names is kept"({ put, prune, namespace }) {
    const resource = { kind: "Workflow", metadata: { namespace }, spec: starting("f") };
    const elsewhere = { namespace: "default" };
    await put(
      ...["a", "b", tpl("c"), "d", "e", "f", "g", "unused"].map((name) => snapshot(name)),
      copy("patched"),
      copy("shared"),
      {
        ...argo("Workflow", "w", starting("a")),
        status: {
          phase: "Succeeded",
          nodes: { n: { templateRef: { name: "b" } } },
          storedTemplates: { [`namespaced/${tpl("c")}/main`]: {} },
        },
      },
      cron("nightly", "d"),
      argo("WorkflowEventBinding", "event", { submit: starting("e") }),
      argo(
        "Sensor",
        "push",
        { triggers: [{ template: { k8s: { source: { resource } } } }] },
        elsewhere,
      ),
      template("live", { ...calling("g"), podSpecPatch: "configMap: {name: patched}" }),
      argo("ClusterWorkflowTemplate", "all", mounting("shared"), clusterWide),
      cron("namesake", "unused", elsewhere),
    );
    assert.deepEqual((await prune()).entries, {
      a: "named by Workflow w",
      b: "named by Workflow w",
      [tpl("c")]: "named by Workflow w",
      d: "named by CronWorkflow nightly",
      e: "named by WorkflowEventBinding event",
      f: "named by Sensor default/push",
      g: "named by WorkflowTemplate live",
      patched: "named by WorkflowTemplate live",
      shared: "named by ClusterWorkflowTemplate all",
      unused: "deleted",
    });
  },

  async "a copy that a Pod or a workload names is kept"({ put, prune }) {
    const users = {
      Pod: ["v1", ({ template }) => ({ spec: template.spec })],
      Deployment: ["apps/v1", (spec) => ({ spec })],
      StatefulSet: ["apps/v1", (spec) => ({ spec })],
      DaemonSet: ["apps/v1", (spec) => ({ spec })],
      ReplicaSet: ["apps/v1", (spec) => ({ spec: { ...spec, replicas: 0 } })],
      ControllerRevision: ["apps/v1", (spec) => ({ revision: 1, data: { spec } })],
      Job: ["batch/v1", job],
      CronJob: ["batch/v1", (spec) => ({ spec: { schedule: "@daily", jobTemplate: job(spec) } })],
    };
    function job({ template }) {
      return { spec: { template: { spec: { ...template.spec, restartPolicy: "Never" } } } };
    }
    for (const [kind, [apiVersion, body]] of Object.entries(users)) {
      const name = kind.toLowerCase();
      await put(copy(name), object(apiVersion, kind, "u", body(deployment("u", [name]).spec)));
    }
    assert.deepEqual(
      (await prune()).entries,
      Object.fromEntries(
        Object.keys(users).map((kind) => [kind.toLowerCase(), `named by ${kind} u`]),
      ),
    );
  },

  async "the newest of each source are kept, and the young"({ put, prune }) {
    await put(snapshot("z"), snapshot("a"), snapshot("m"), template("only", {}, of("other")));
    const minAgeMs = 24 * 3600_000;
    assert.equal((await prune({ minAgeMs })).entries.z, "younger than 24h0m0s");
    assert.deepEqual((await prune({ keep: 2, minAgeMs, now: Date.now() + minAgeMs })).entries, {
      z: "deleted",
      a: "among the 2 newest of build",
      m: "among the 2 newest of build",
      only: "among the 2 newest of other",
    });
  },

  async "what something kept names, owns or is owned by is kept"({ put, prune }) {
    const [top, owner, old, live] = await put(
      snapshot("top", calling("lib")),
      snapshot("owner"),
      snapshot("old"),
      configMap("live"),
    );
    await put(
      cron("nightly", "top"),
      snapshot("lib", { podSpecPatch: '{"configMap":{"name":"named"}}' }),
      copy("named"),
      copy("owned", ownedBy(top)),
      copy("adopted", ownedBy(live)),
      copy("abandoned", ownedBy(old)),
      configMap("controllers", {}, ownedBy(owner)),
      deployment("web", ["controllers"]),
      snapshot("ping", calling("pong")),
      snapshot("pong", calling("ping")),
    );
    assert.deepEqual((await prune()).entries, {
      top: "named by CronWorkflow nightly",
      lib: "named by WorkflowTemplate top",
      named: "named by WorkflowTemplate lib",
      owned: "owned by WorkflowTemplate top",
      adopted: "owned by ConfigMap live",
      owner: "owns ConfigMap controllers, which is kept",
      old: "deleted",
      abandoned: "deleted",
      ping: "deleted",
      pong: "deleted",
    });
  },

  async "cluster snapshots are pruned only with all namespaces in sight"({ put, prune }) {
    await put(
      ...["used", "idle"].map((name) =>
        argo("ClusterWorkflowTemplate", name, {}, of("all", clusterWide))
      ),
      argo("Workflow", "w", { workflowTemplateRef: { name: "used", clusterScope: true } }, {
        namespace: "default",
      }),
    );
    assert.deepEqual((await prune()).entries, {});
    const { used, idle } = (await prune({ scope: undefined })).entries;
    assert.deepEqual([used, idle], ["named by Workflow default/w", "deleted"]);
  },

  async "callers go first, copies last, each only as it was read"({ put, prune, proxy }) {
    const stored = await put(snapshot("z", calling("a")), snapshot("a", mounting("c")), copy("c"));
    await prune();
    assert.deepEqual(
      proxy.writes().map(({ body }) => JSON.parse(body).preconditions),
      stored.map(({ metadata: { uid, resourceVersion } }) => ({ uid, resourceVersion })),
    );
  },

  async "an object that changes after it was judged is judged again"(
    { put, patch, prune, proxy, frozen },
  ) {
    await put(snapshot("s", mounting("c")), copy("c"));
    proxy.intercept = once(({ method }) => method === "DELETE", async () => {
      await patch(snapshot("s"), { metadata: { labels: { restored: "yes" } } });
      await put(cron("nightly", "s"));
    });
    assert.equal((await prune()).entries.s, "named by CronWorkflow nightly");
    assert.deepEqual(namesOf(await frozen()), ["s", "c"]);
  },

  async "a snapshot that cannot be deleted keeps its copies"({ put, prune, proxy, frozen }) {
    await put(snapshot("s", mounting("c")), copy("c"));
    proxy.intercept = once(({ method }) => method === "DELETE", () => refusal(403));
    assertMentions((await prune()).messages, "error", "cannot delete WorkflowTemplate");
    assert.deepEqual(namesOf(await frozen()), ["s", "c"]);
  },

  async "if any list fails, nothing is deleted"({ put, prune, proxy }) {
    await put(snapshot("s"));
    await prune({ dryRun: true });
    const lists = proxy.requests.flatMap(({ path }) => /\/(\w+)\?/.exec(path)?.[1] ?? []);
    assert.equal(new Set(lists).size, 15);
    for (const resource of lists) {
      for (const answer of [() => refusal(403), () => refusal(404), () => Response.json({})]) {
        proxy.intercept = ({ path }) => path.includes(`/${resource}?`) ? answer() : undefined;
        await assert.rejects(prune({ scope: undefined }), /cannot list|has no/);
      }
    }
    assert.deepEqual(proxy.writes(), []);
  },
};
