// prune deletes only on evidence: users of other kinds, names in text, doubtful answers, and races.
import assert from "node:assert/strict";
import {
  argo,
  CHOSEN,
  configMap,
  cron,
  deployment,
  LOCAL,
  mounting,
  note,
  object,
  render,
  template,
} from "../../snapshot/fixtures.ts";
import { assertMentions } from "../../support/run.ts";
import { once, refusal } from "../proxy.ts";
import { apiFor, clusterWide } from "../world.ts";
import { apiWithRules } from "./access.ts";
import { copy, snapshot } from "./prune.ts";

/** What deploy/cronjob granted in the first release. Clusters still have it. */
export const FIRST_RULES = [
  ["argoproj.io", "workflowtemplates clusterworkflowtemplates", "list delete"],
  ["", "configmaps", "list delete"],
  ["argoproj.io", "workflows cronworkflows workfloweventbindings sensors rollouts", "list"],
  ["", "pods", "list"],
  ["apps", "deployments statefulsets daemonsets replicasets controllerrevisions", "list"],
  ["batch", "jobs cronjobs", "list"],
].map(([group, resources, verbs]) => ({
  apiGroups: [group],
  resources: resources.split(" "),
  verbs: verbs.split(" "),
}));

const chosen = { annotations: CHOSEN };
const controller = (name) =>
  object("v1", "ReplicationController", "user", {
    spec: { template: deployment("user", [name]).spec.template },
  }, chosen);
const delivery = (name) =>
  object("example.com/v1alpha1", "Delivery", "user", { spec: mounting(name) }, chosen);

export const cronJob = (name, command, metadata?) =>
  object("batch/v1", "CronJob", name, {
    spec: {
      schedule: "@daily",
      jobTemplate: {
        spec: {
          template: {
            spec: { restartPolicy: "Never", containers: [{ name: "c", image: "argo", command }] },
          },
        },
      },
    },
  }, metadata);

/** Syncs versions 1 to 4 of a local-config ConfigMap, then 1 again. Gives the names of the copies. */
async function syncAndRollBack({ sync }, source, user, change = (item) => item) {
  const names = new Set();
  for (const version of ["1", "2", "3", "4", "1"]) {
    const { items, of } = await render([
      configMap(source, { version }, { annotations: LOCAL }),
      user,
    ]);
    await sync(items.map(change));
    names.add(of(source).metadata.name);
  }
  return [...names];
}

/** As the first release rendered it and kubectl applied it, so that it holds its own name as text. */
function withoutRecord(item) {
  const { annotations } = item.metadata;
  delete annotations["precast.dev/used-by"];
  annotations["kubectl.kubernetes.io/last-applied-configuration"] = JSON.stringify(item);
  return item;
}

const isListOf = (resource) => ({ path }) => path.includes(`/${resource}?`);

export const EVIDENCE = {
  async "doubtful discovery deletes nothing"({ put, prune, proxy, kubeconfig, admin }) {
    await put(copy("c"), template("build", mounting("c")));
    const other = await (await admin.send({ method: "GET", path: "/apis/batch/v1" })).text();
    for (const doubtful of ["/apis", "/apis/argoproj.io/v1alpha1"]) {
      for (
        const answer of [
          () => new Response("404 page not found", { status: 404 }),
          () => refusal(404),
          () => refusal(403),
          () => Response.json({}),
          () => new Response("<html>"),
          () => new Response(other),
          () => Response.json({ kind: "APIGroupList", groups: [] }),
          () => Response.json({ kind: "APIResourceList", groupVersion: "argoproj.io/v1alpha1" }),
        ]
      ) {
        proxy.intercept = ({ path }) => path === doubtful ? answer() : undefined;
        await assert.rejects(prune({ api: await apiFor({ kubeconfig }) }), /cannot look up/);
      }
    }
    assert.deepEqual(proxy.writes(), []);
  },

  async "a copy that an unlisted kind uses stays, whether or not it records that kind"(world) {
    for (
      const [user, change] of [controller, delivery].flatMap((
        user,
      ) => [[user], [user, withoutRecord]])
    ) {
      const [first, ...later] = await syncAndRollBack(world, "app", user("app"), change);
      assert.deepEqual((await world.prune()).entries, {
        [first]: `named by ${user("app").kind} user`,
        ...Object.fromEntries(later.map((name) => [name, "deleted"])),
      });
      await world.remove(user("app"));
      assert.deepEqual((await world.prune()).entries, { [first]: "deleted" });
    }
  },

  async "an unlisted kind that is forbidden keeps its copies, and the others go"(world) {
    const recorded = await syncAndRollBack(world, "recorded", controller("recorded"));
    const bare = await syncAndRollBack(world, "bare", delivery("bare"), withoutRecord);
    const [used, ...unused] = await syncAndRollBack(world, "web", deployment("web", ["web"]));
    const { apiVersion, kind, metadata: { name, uid } } = await world.get(delivery("bare"));
    const { spec } = deployment("lagging", [bare[3]]).spec.template;
    const ownerReferences = [{ apiVersion, kind, name, uid }];
    await world.put(snapshot("old"), object("v1", "Pod", "lagging", { spec }, { ownerReferences }));
    const { api, kubeconfig } = await apiWithRules(world, FIRST_RULES);

    const { entries, messages } = await world.prune({ api });
    const all = (names, outcome) => Object.fromEntries(names.map((name) => [name, outcome]));
    assert.deepEqual(entries, {
      ...all(recorded, "may be used by a ReplicationController, which you may not list"),
      ...all(bare, "may be used by a kind that could not be listed"),
      [bare[3]]: "named by Pod lagging",
      [used]: "named by Deployment web",
      ...all([...unused, "old"], "deleted"),
    });
    assert.equal(messages.length, 1);
    assertMentions(messages, "may not list ReplicationController", "[prune/forbidden-list]");

    const args = ["prune", "-A", "--kubeconfig", kubeconfig, "--set=ignore=prune/forbidden-list"];
    const { code, stderr } = await world.run(args);
    assert.equal(code, 0);
    assert.doesNotMatch(stderr, /warning/);
  },

  async "a recorded kind may be cluster-wide or gone, but its list may not fail"(
    { put, prune, proxy },
  ) {
    const usedBy = (kinds) => ({
      annotations: { "precast.dev/snapshot-of": "app", "precast.dev/used-by": kinds },
    });
    await put(
      configMap("a", {}, usedBy("Fleet.example.com")),
      configMap("b", {}, usedBy("Gone.example.com,Gone.example.org")),
      object("example.com/v1alpha1", "Fleet", "all", { spec: mounting("a") }, clusterWide),
    );
    proxy.intercept = (request) => isListOf("fleets")(request) ? refusal(404) : undefined;
    await assert.rejects(prune(), /no fleets/);
    proxy.intercept = undefined;
    assert.deepEqual((await prune()).entries, { a: "named by Fleet all", b: "deleted" });
  },

  async "an earlier revision of a Knative Service keeps its copy"({ put, prune }) {
    const annotations = {
      "precast.dev/snapshot-of": "app",
      "precast.dev/used-by": "Service.serving.knative.dev",
    };
    await put(
      configMap("a", {}, { annotations }),
      configMap("b", {}, { annotations }),
      object("serving.knative.dev/v1alpha1", "Revision", "web-1", { spec: mounting("a") }),
    );
    assert.deepEqual((await prune()).entries, { a: "named by Revision web-1", b: "deleted" });
  },

  async "an object of an unlisted kind that only takes stock keeps nothing"({ put, prune, proxy }) {
    const name = `app-${"a".repeat(16)}`;
    await put(
      copy(name),
      object("example.com/v1alpha1", "Delivery", "d", { status: { resources: [{ name }] } }),
    );
    assert.deepEqual((await prune()).entries, { [name]: "deleted" });
    assert.deepEqual(proxy.requests.filter(isListOf("secrets")), []);
  },

  async "an API that is down does not stop prune, if nothing says that it matters"(
    { put, prune, proxy },
  ) {
    await put(copy("c"));
    proxy.intercept = (request) => {
      if (request.path === "/apis/example.com/v1alpha1") return refusal(404);
      return isListOf("leases")(request) ? Response.json({ items: [{}] }) : undefined;
    };
    assert.deepEqual(await prune(), { entries: { c: "deleted" }, messages: [] });
  },

  async "a name in a command, or in any other text, is kept"({ put, prune }) {
    const named = (stem, letter) => `${stem}-${letter.repeat(16)}`;
    const texts = [
      ["tpl", (name) => `argo submit --from workflowtemplate/${name}`],
      ["build", (name) => `argo submit --from=wftmpl/${name}; echo`],
      ["test", (name) => `for t in \\\n${name}\ndo`],
      ["a.b", (name) => `run \${T:-${name}}`],
      ["c", (name) => `It runs ${name}.`],
      ["d", (name) => `curl ui/?q=template%20${name}&x`],
      ["e", (name) => JSON.stringify({ script: `echo\n${name}` })],
      ["f", (name) => `<${name}>`],
    ].map(([stem, text]) => [named(stem, "a"), text(named(stem, "a"))]);
    const [inData, inLabel, elsewhere, part] = [..."bcde"].map((letter) => named("x", letter));
    await put(
      ...[...texts.map(([name]) => name), inLabel, elsewhere, part].map((name) => snapshot(name)),
      copy(inData),
      cronJob("job", texts.map(([, text]) => text)),
      configMap("script", { "run.sh": `kubectl get cm ${inData}` }),
      argo("Workflow", "w", {}, { labels: { from: inLabel } }),
      cronJob("far", [elsewhere], { namespace: "default" }),
      cronJob("others", [`my-${part}`, `re${part}`, `${part}x`, `${part}-old`]),
    );
    assert.deepEqual(
      (await prune({ scope: undefined, dryRun: true })).entries[elsewhere],
      "named by CronJob default/far",
    );
    assert.deepEqual((await prune()).entries, {
      ...Object.fromEntries(texts.map(([name]) => [name, "named by CronJob job"])),
      [inData]: "named by ConfigMap script",
      [inLabel]: "named by Workflow w",
      [elsewhere]: "deleted",
      [part]: "deleted",
    });
  },

  async "a rollback during prune keeps the old version"({ sync, prune, proxy, admin, frozen }) {
    const [v1, v2, v3] = await Promise.all(["1", "2", "3"].map((version) =>
      render([
        template("build", mounting("scripts")),
        configMap("scripts", { version }),
        cron("nightly", "build"),
      ])
    ));
    for (const { items } of [v1, v2, v3]) await sync(items);
    proxy.intercept = once(isListOf("cronworkflows"), async (request) => {
      const before = await admin.send(request);
      await sync(v1.items.filter((item) => !note(item, "snapshot-of")));
      return before;
    });
    await prune();
    // Version 3 was in use at the first look, so it is left for the next run.
    const names = (renders) =>
      renders.flatMap(({ of }) => [of("build"), of("scripts")]).map(({ metadata }) =>
        metadata.name
      );
    const left = async () => (await frozen()).map(({ metadata }) => metadata.name).sort();
    assert.deepEqual(await left(), names([v1, v3]).sort());
    await prune();
    assert.deepEqual(await left(), names([v1]).sort());
  },

  async "a long prune looks again as it goes, and stops if it cannot"({ put, prune, proxy }) {
    await put(snapshot("a"), snapshot("b"), snapshot("c"), snapshot("d"));
    proxy.intercept = async (request) => {
      const { length } = proxy.writes();
      if (request.method === "DELETE" && length === 1) await put(cron("nightly", "b"));
      return isListOf("pods")(request) && length === 2 ? refusal(403) : undefined;
    };
    const { entries, messages } = await prune({
      clock: () => Date.now() + proxy.writes().length * 30_000,
    });
    assert.deepEqual(entries, {
      a: "deleted",
      b: "named by CronWorkflow nightly",
      c: "deleted",
      d: "delete",
    });
    assertMentions(messages, "error", "cannot list Pods");
  },
};
