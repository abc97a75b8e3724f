// prune releases from Argo CD's tracking the versions that it keeps, and none that is still wanted.
import assert from "node:assert/strict";
import {
  argo,
  calling,
  configMap,
  cron,
  deployment,
  LOCAL,
  mounting,
  template,
} from "../../snapshot/fixtures.ts";
import { ROOT } from "../../support/process.ts";
import { assertMentions } from "../../support/run.ts";
import { application, INSTANCE, isVersion, manifests, nameOf } from "../application.ts";
import { once, refusal } from "../proxy.ts";
import { createWorld } from "../world.ts";
import { loginAs, untilAllowed } from "./access.ts";

const DAY = 24 * 3600_000;
const DEFAULTS = { keep: 3, minAgeMs: DAY };

/** Each revision has a new copy, and a new snapshot of `build`. That of `lib` stays. */
function revisions(count, { labels, appliedBy } = {}) {
  return Promise.all(Array.from({ length: count }, (_, i) =>
    manifests(
      [
        template("build", { ...mounting("scripts"), ...calling("lib") }, { labels }),
        template("lib", {}, { labels }),
        configMap("scripts", { version: `${i}` }, { labels }),
      ],
      {},
      appliedBy,
    )));
}

const versionsOf = (...renders) =>
  [...new Set(renders.flat().filter(isVersion).map(nameOf))].sort();
const snapshotOf = (items) => versionsOf(items).find((name) => name.startsWith("build-"));

const argoCdConfig = (method, key) =>
  configMap("argocd-cm", {
    "application.resourceTrackingMethod": method,
    "application.instanceLabelKey": key,
  });

async function assertIdle({ prune, proxy }, options = {}) {
  proxy.requests = [];
  assert.deepEqual((await prune({ ...DEFAULTS, ...options })).messages, []);
  assert.deepEqual(proxy.writes(), []);
}

const labelsLeft = async ({ frozen }, key) =>
  (await frozen()).filter(({ metadata }) => metadata.labels[key]).length;

const METHODS = {
  "annotation": {},
  "label": { method: "label" },
  "annotation+label": { method: "annotation+label" },
  "the label of Argo CD's chart": { method: "label", labelKey: "argocd.argoproj.io/instance" },
  "a label that argocd-cm names": { method: "label", labelKey: "a.b/app", isConfigured: true },
  "both, with such a label": {
    method: "annotation+label",
    labelKey: "a.b/app",
    isConfigured: true,
  },
  "a label that the user names": { method: "label", labelKey: "a.b/app", trackingLabel: "a.b/app" },
};

const BY_METHOD = Object.entries(METHODS).map((
  [title, { isConfigured, trackingLabel, ...marks }],
) => [
  `old versions are released, also after a revert, under tracking by ${title}`,
  async (world) => {
    if (isConfigured) await world.put(argoCdConfig(marks.method, marks.labelKey));
    const app = application(world, marks);
    const [v1, v2] = await revisions(2);
    await app.sync(v1);
    await app.sync(v2);
    const plan = await world.prune({ ...DEFAULTS, trackingLabel, dryRun: true });
    assert.equal(plan.entries[snapshotOf(v1)], "release");
    assert.deepEqual(world.proxy.writes(), []);

    for (const [next, last] of [[v2, v1], [v1, v2], [v2, v1]]) {
      await app.sync(next);
      const { entries } = await world.prune({ ...DEFAULTS, trackingLabel });
      assert.equal(entries[snapshotOf(last)], "released");
      assert.deepEqual(await app.tracked(), versionsOf(next));
      assert.deepEqual((await world.frozen()).map(nameOf).sort(), versionsOf(v1, v2));
      assert.equal(await labelsLeft(world, marks.labelKey ?? INSTANCE), marks.method ? 3 : 0);
      await assertIdle(world, { trackingLabel });
    }
  },
]);

export const ARGO_CD = {
  ...Object.fromEntries(BY_METHOD),

  async "a chart's own instance label stays under tracking by annotation"(world) {
    const app = application(world);
    const labels = { [INSTANCE]: "shop", "app.kubernetes.io/managed-by": "Helm" };
    const [v1, v2] = await revisions(2, { labels });
    await app.sync(v1);
    await app.sync(v2);
    await world.prune(DEFAULTS);
    assert.deepEqual(await app.tracked(), versionsOf(v2));
    await assertIdle(world, { now: Date.now() + 2 * DAY });
    assert.equal(await labelsLeft(world, INSTANCE), 5);
  },

  async "an instance label is Argo CD's only if something shows it"(world) {
    const app = application(world, { method: "label", manager: "kubectl" });
    const [v1, v2] = await revisions(2, { appliedBy: "helm" });
    await app.sync(v1);
    await app.sync(v2);
    await assertIdle(world);
    await app.report(v2);
    await world.prune(DEFAULTS);
    assert.deepEqual(await app.tracked(), versionsOf(v2));
  },

  async "what a run uses is released, and what the Application holds is not"(world) {
    const app = application(world);
    const [v1, v2, v3, v4] = await revisions(4);
    for (const items of [v1, v2, v3, v4]) await app.sync(items);
    const run = argo("Workflow", "migrate", { workflowTemplateRef: { name: "build" } });
    await app.sync([cron("held", snapshotOf(v1)), run]);
    await world.patch(run, { status: { storedTemplates: { [`${snapshotOf(v2)}/main`]: {} } } });
    await application(world, { name: "other" }).sync([cron("other", snapshotOf(v3))]);
    await world.prune();
    assert.deepEqual(await app.tracked(), versionsOf(v1, v4));
    assert.deepEqual((await world.frozen()).map(nameOf).sort(), versionsOf(v1, v2, v3, v4));

    // The name was written by hand, and the Application shows that its source lacks that version.
    await app.report(v4);
    await world.prune();
    assert.deepEqual(await app.tracked(), versionsOf(v4));
  },

  async "in mid-sync, with no Application in sight, nothing is touched"(world) {
    const app = application(world);
    const [v1, v2] = await revisions(2);
    await app.syncVersions(v1);
    await assertIdle(world);
    await app.sync(v1);
    await app.syncVersions(v2);
    await assertIdle(world, { keep: 0, minAgeMs: 0 });

    await app.sync(v2);
    await world.prune(DEFAULTS);
    await app.syncVersions(v1);
    await assertIdle(world, { keep: 0, minAgeMs: 0, now: Date.now() + 2 * DAY });
  },

  async "a version of a sync that never ended is released after a day, and only once"(world) {
    const app = application(world);
    const [v1, v2] = await revisions(2);
    await app.sync(v1);
    await app.syncVersions(v2);
    await world.prune({ ...DEFAULTS, now: Date.now() + 2 * DAY });
    assert.deepEqual(await app.tracked(), versionsOf(v1));
    await app.syncVersions(v2);
    await assertIdle(world, { now: Date.now() + 4 * DAY });
  },

  async "what the Application's status wants is neither released nor deleted"(world) {
    const app = application(world);
    const [v1, v2] = await revisions(2);
    const eager = { keep: 0, minAgeMs: 0 };
    await app.sync(v1);
    await app.sync(v2);

    // A revert that has yet to be synced, then one under way, then a rollback under way.
    await app.report(v1, { sync: "OutOfSync" });
    await assertIdle(world, eager);
    await app.report(v1, { sync: "OutOfSync", applying: "head" });
    await assertIdle(world, eager);
    await app.report(v2, { applying: "older" });
    await assertIdle(world, eager);
    await app.report(v2, { applying: "older", applied: v1.filter(isVersion) });
    await assertIdle(world, { ...eager, now: Date.now() + DAY });
    // The rollback is done. Git still has version 2.
    await app.sync(v1);
    await app.report(v2, { sync: "OutOfSync" });
    await assertIdle(world, eager);

    await app.sync(v2);
    await app.report(v2);
    await world.prune(DEFAULTS);
    assert.deepEqual(await app.tracked(), versionsOf(v2));
    await app.report(v1, { sync: "OutOfSync" });
    await assertIdle(world, eager);
  },

  async "an Application whose render fails is left alone"(world) {
    const app = application(world);
    for (const items of await revisions(2)) await app.sync(items);
    await app.report(undefined);
    await assertIdle(world, { keep: 0, minAgeMs: 0 });
  },

  async "an Application whose sync is too large to be recorded is relieved all the same"(world) {
    const app = application(world);
    const [v1, v2, v3] = await revisions(3);
    await app.sync(v1);
    await app.sync(v2);
    await app.report(v3, { sync: "OutOfSync", applying: "stuck" });
    await world.prune({ ...DEFAULTS, now: Date.now() + 11 * 60_000 });
    assert.deepEqual(await app.tracked(), versionsOf(v2));
  },

  async "a version is old even while its namesake in another namespace is current"(world) {
    await using staging = await createWorld(world.cluster, world.admin);
    const app = application(world);
    const [v1, v2] = await revisions(2);
    await application(staging, { name: "staging" }).sync(v1);
    await app.sync(v1);
    await app.sync(v2);
    await world.prune({ scope: undefined });
    assert.deepEqual((await world.frozen()).map(nameOf).sort(), versionsOf(v2));
    assert.deepEqual((await staging.frozen()).map(nameOf).sort(), versionsOf(v1));
  },

  async "a revert while prune is at work keeps its versions tracked"(world) {
    const app = application(world);
    const [v1, v2] = await revisions(2);
    await app.sync(v1);
    await app.sync(v2);
    world.proxy.intercept = once(({ path }) => path.includes("/pods?"), () => app.sync(v1));
    await world.prune(DEFAULTS);
    assert.deepEqual(await app.tracked(), versionsOf(v1));
  },

  async "the copies of a local-config ConfigMap go by the workload"(world) {
    const app = application(world);
    const [v1, v2] = await Promise.all(
      ["1", "2"].map((version) =>
        manifests([
          configMap("app", { version }, { annotations: LOCAL }),
          deployment("web", ["app"]),
        ])
      ),
    );
    await app.sync(v1);
    for (const items of [v2, v1]) {
      await app.syncVersions(items);
      await assertIdle(world);
      await app.sync(items);
      await world.prune(DEFAULTS);
      assert.deepEqual(await app.tracked(), versionsOf(items));
    }
    await world.remove(deployment("web", []));
    await world.prune({ ...DEFAULTS, now: Date.now() + 2 * DAY });
    await world.prune({ ...DEFAULTS, now: Date.now() + 4 * DAY });
    assert.deepEqual(await world.frozen(), []);
  },

  async "the versions of a source that is gone are released, and deleted a day later"(world) {
    const app = application(world);
    const [v1, v2] = await revisions(2);
    await app.sync(v1);
    await app.sync(v2);
    await world.put(argo("Workflow", "w", { workflowTemplateRef: { name: snapshotOf(v1) } }));
    for (const item of v2.filter((item) => !isVersion(item))) await world.remove(item);
    await app.report([]);

    const now = Date.now() + 30 * DAY;
    await world.prune({ ...DEFAULTS, now });
    assert.deepEqual(await app.tracked(), []);
    await assertIdle(world, { now: now + DAY / 2 });
    await world.prune({ ...DEFAULTS, now: now + DAY });
    assert.deepEqual((await world.frozen()).map(nameOf).sort(), versionsOf(v1));
  },

  async "under any applier, --keep holds only for a source that has a current version"(world) {
    const [v1, v2] = await revisions(2, { appliedBy: "kubectl" });
    const later = { now: Date.now() + 2 * DAY };
    await world.sync(v1);
    await world.sync(v2.filter((item) => !isVersion(item)));
    await world.prune({ ...DEFAULTS, ...later });
    assert.ok(await world.get(template(snapshotOf(v1))));
    for (const item of v2.filter((item) => !isVersion(item))) await world.remove(item);
    await assertIdle(world);
    await world.prune({ ...DEFAULTS, ...later });
    assert.deepEqual(await world.frozen(), []);
  },

  async "a pass with nothing to do lists only ConfigMaps and templates"(world) {
    const app = application(world);
    for (const items of await revisions(5)) await app.sync(items);
    await world.prune(DEFAULTS);
    world.proxy.requests = [];
    const { code, stderr } = await world.run(["prune", "-n", world.namespace, "--yes"]);
    assert.deepEqual([code, stderr], [0, "0 deleted, 11 kept\n"]);
    assert.deepEqual(
      world.proxy.requests.map(({ path }) => /(\w+)(\?|$)/.exec(path)[1]),
      [
        "configmaps",
        "apis",
        "v1alpha1",
        "workflowtemplates",
        "clusterworkflowtemplates",
        "configmaps",
      ],
    );
  },

  async "a release does not change which versions are the newest"(world) {
    const app = application(world);
    const renders = await revisions(5);
    for (const items of renders) await app.sync(items);
    await world.prune(DEFAULTS);
    await world.prune({ keep: 3 });
    assert.deepEqual((await world.frozen()).map(nameOf).sort(), versionsOf(...renders.slice(2)));
  },

  async "a refused release is an error, and what is unused is still deleted"(world) {
    const app = application(world);
    const [v1, v2, v3] = await revisions(3);
    for (const items of [v1, v2, v3]) await app.sync(items);
    world.proxy.intercept = ({ method, path }) =>
      method === "PATCH" || path.includes("/applications?") ? refusal(403) : undefined;
    const { entries, messages } = await world.prune({ keep: 2 });
    assert.deepEqual([entries[snapshotOf(v1)], entries[snapshotOf(v2)]], ["deleted", "release"]);
    assertMentions(messages, "error", "cannot update");
    assertMentions(messages, "info", "may not list Applications");
  },

  async "the pruner of deploy/argocd has the rights that it needs, and no others"(world) {
    const { cluster, dir, namespace, proxy, run } = world;
    const kustomization = { namespace, components: ["precast"] };
    await Deno.symlink(`${ROOT}/deploy/argocd`, `${dir.path}/precast`);
    dir.write({ "kustomization.yaml": JSON.stringify(kustomization) });
    await cluster.kubectl(["apply", "--warnings-as-errors", "-k", dir.path]);
    const read = async (kind) =>
      JSON.parse(
        await cluster.kubectl(["get", kind, "precast-prune", "-n", namespace, "-o", "json"]),
      );
    const [{ args }] = (await read("cronjob")).spec.jobTemplate.spec.template.spec.containers;
    const KUBECONFIG = await loginAs(world, namespace, "precast-prune");
    await untilAllowed(world, KUBECONFIG, "patch", "configmaps", "-A");

    const app = application(world);
    const clusterTemplate = (i) =>
      argo("ClusterWorkflowTemplate", "all", { entrypoint: `step-${i}` }, { namespace: undefined });
    const renders = await Promise.all((await revisions(3)).map(async (items, i) => [
      ...items,
      ...await manifests([
        clusterTemplate(i),
        configMap("app", { i: `${i}` }),
        deployment("web", ["app"]),
      ], { workloadMode: "copy" }),
    ]));
    const pruneAs = async (env) => {
      for (const items of renders) await app.sync(items);
      await app.report(renders[2]);
      const { code, stdout, stderr } = await run([...args, "--keep=2", "--min-age=0s"], env);
      assert.deepEqual([code, stderr], [
        0,
        "4 deleted, 9 kept, 4 of those released from Argo CD\n",
      ], stdout + stderr);
      for (const version of renders.slice(1).flat().filter(isVersion)) {
        if (await world.get(version)) await world.remove(version);
      }
    };
    await pruneAs({ KUBECONFIG });
    await pruneAs({});

    const verbs = { GET: "list", PATCH: "patch", DELETE: "delete" };
    const used = new Set(
      proxy.requests.map(({ method, path }) =>
        `${verbs[method]} ${
          /(\w+)(\?.*|\/[^/]+)$/.exec(method === "GET" ? path.replace(/^.*\//, "") : path)?.[1]
        }`
      ),
    );
    const granted = (await read("clusterrole")).rules.flatMap(({ resources, verbs }) =>
      resources.flatMap((resource) => verbs.map((verb) => `${verb} ${resource}`))
    );
    // This cluster has no Rollouts.
    assert.deepEqual(granted.filter((right) => !used.has(right)), ["list rollouts"]);
    await cluster.kubectl(["delete", "-k", dir.path]);
  },
};
