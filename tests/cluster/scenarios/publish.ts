// The rows of publish's state table, and what it covers.
import assert from "node:assert/strict";
import {
  argo,
  calling,
  configMap,
  mounting,
  note,
  object,
  OPTED_OUT,
  render,
  template,
} from "../../snapshot/fixtures.ts";
import { assertMentions } from "../../support/run.ts";
import { clusterWide, PREFIX } from "../world.ts";

const build = template("build", { ...mounting("scripts"), ...calling("lib") });
const lib = template("lib", mounting("scripts"));
const scripts = configMap("scripts");

const NOON = Date.parse("2030-01-01T12:00:00Z");
const quiet = { templateQuiet: "30s" };

const workflow = (name, workflowTemplateRef, phase?, metadata?) => ({
  ...argo("Workflow", name, { workflowTemplateRef }, metadata),
  status: { phase },
});
const placed = (items, namespace) =>
  items.map((item) => ({ ...item, metadata: { ...item.metadata, namespace } }));
const statesOf = (statuses) =>
  Object.fromEntries(Object.values(statuses).map(({ name, state }) => [name, state]));

export const PUBLISH = {
  async "a damaged record of pins fails its template and its callers, and no other"(
    { put, publish },
  ) {
    const annotations = { "precast.dev/pins": "{" };
    await put(
      template("lib", {}, { annotations }),
      template("build", calling("lib")),
      template("other"),
    );
    const { lib, build, other } = await publish();
    assert.deepEqual([lib.state, build.state, other.state], ["error", "error", "published"]);
    assertMentions(build.messages, "/lib", "precast.dev/pins");
  },

  async "a new version is observed, and published once it has been quiet"(
    { put, patch, publish, noteOn, frozen },
  ) {
    await put(lib, scripts);
    const at = async (seconds) =>
      (await publish({ settings: quiet, now: NOON + seconds * 1000 })).lib;
    const { wanted, state, waitingFor } = await at(0);
    assert.deepEqual([state, waitingFor], [
      "pending",
      "the quiet period, until 2030-01-01T12:00:30.000Z",
    ]);
    assert.equal(await noteOn(lib, "candidate"), wanted);
    assert.equal((await at(29.999)).state, "pending");
    assert.equal(await noteOn(lib, "observed"), "2030-01-01T12:00:00.000Z");
    assert.deepEqual(await frozen(), []);
    assert.equal((await at(30)).state, "published");

    await patch(scripts, { data: { k: "new" } });
    assert.equal((await at(100)).state, "pending");
    assert.equal(await noteOn(lib, "published"), wanted);
    assert.notEqual((await at(130)).published, wanted);
  },

  async "an observed that is no time is set again, and the controller's is read"(
    { put, patch, publish },
  ) {
    await put(lib, scripts);
    await publish({ settings: quiet, now: NOON });
    const withObserved = async (observed) => {
      await patch(lib, { metadata: { annotations: { [`${PREFIX}observed`]: observed } } });
      return (await publish({ settings: quiet, now: NOON + 60_000 })).lib;
    };
    assert.match(
      (await withObserved("2020-02-30T00:00:00Z")).waitingFor,
      /until 2030-01-01T12:01:30/,
    );
    assert.equal((await withObserved("2030-01-01T13:00:00.123456789+01:00")).state, "published");
  },

  async "it creates what a render would, libraries first, and publishes last"(
    { put, publish, proxy, frozen, namespace },
  ) {
    const large = { ...build, spec: { ...build.spec, seed: 9007199254740993n, gap: null } };
    await put(large, lib, scripts);
    const statuses = await publish({ names: ["build"] });
    const rendered = await render(placed([large, lib, scripts], namespace));
    assert.deepEqual(statesOf(statuses), { build: "published" });
    assert.equal(statuses.build.published, rendered.of("build").metadata.name);
    assert.deepEqual(
      proxy.writes().map(({ body }) => {
        const item = JSON.parse(body);
        return note(item, "snapshot-of") ?? Object.keys(item.metadata.annotations)[0];
      }),
      [`${PREFIX}candidate`, "lib", "build", "scripts", "scripts", `${PREFIX}published`],
    );

    const created = await frozen();
    for (
      const { metadata: { name, annotations, ownerReferences }, spec, data, immutable } of created
    ) {
      const twin = rendered.items.find(({ metadata }) => metadata.name === name);
      assert.deepEqual([annotations, spec, data, immutable], [
        twin.metadata.annotations,
        twin.spec,
        twin.data,
        twin.immutable,
      ]);
      const owner = created.find(({ spec }) => spec?.volumes[0].configMap.name === name);
      assert.deepEqual(
        ownerReferences?.map(({ name, uid }) => [name, uid]),
        owner && [[owner.metadata.name, owner.metadata.uid]],
      );
    }
  },

  async "a published template costs two lists, and what is deleted is made again"(
    { put, publish, proxy, frozen, remove },
  ) {
    await put(build, lib, scripts);
    await publish();
    proxy.requests = [];
    assert.deepEqual(statesOf(await publish()), { build: "published", lib: "published" });
    assert.equal(proxy.requests.length, 2);

    for (const item of await frozen()) await remove(item);
    await put(workflow("running", { name: "build" }));
    assert.equal((await publish({ dryRun: true })).build.state, "ready");
    assert.equal((await publish()).build.state, "published");
    assert.equal((await frozen()).length, 4);
  },

  async "an active Workflow holds a template back"({ put, publish, patch, remove, namespace }) {
    await put(lib, scripts);
    const old = (await publish()).lib.published;
    await patch(scripts, { data: { k: "new" } });
    await put(
      ...["Succeeded", "Failed", "Error"].map((phase) =>
        workflow(phase.toLowerCase(), { name: "lib" }, phase)
      ),
      workflow("of-cluster-template", { name: "lib", clusterScope: true }),
      workflow("elsewhere", { name: "lib" }, "Running", { namespace: "default" }),
    );
    for (
      const active of [
        workflow("run", { name: "lib" }),
        workflow("run", { name: old }, "Running"),
        workflow("run", undefined, "Pending", { annotations: { [`${PREFIX}template`]: "lib" } }),
      ]
    ) {
      await put(active);
      const { waitingFor, published } = (await publish()).lib;
      assert.deepEqual([waitingFor, published], [`Workflow ${namespace}/run to finish`, old]);
      await remove(active);
    }
    assert.equal((await publish()).lib.state, "published");
  },

  async "a cluster template waits for Workflows in any namespace"({ put, publish, remove, get }) {
    const shared = argo("ClusterWorkflowTemplate", "shared", {}, clusterWide);
    const templateRef = { name: "shared", clusterScope: true };
    const running = workflow("run", templateRef, "Running", { namespace: "default" });
    await put(shared, running, template("user", { templateRef }));
    assert.match((await publish({ names: ["shared"] })).shared.waitingFor, /default\/run/);
    assert.deepEqual(statesOf(await publish()), { user: "published" });
    await remove(running);
    const { published } = (await publish({ scope: undefined, names: ["shared"] })).shared;
    assert.ok(await get({ ...shared, metadata: { name: published } }));
  },

  async "an object with other content is reported and left alone"(
    { put, publish, remove, get, noteOn, namespace },
  ) {
    await put(lib, scripts, template("fine"));
    const { of } = await render(placed([lib, scripts], namespace));
    for (
      const rival of [
        { ...of("lib"), spec: { ...of("lib").spec, entrypoint: "other" } },
        template(of("lib").metadata.name, of("lib").spec, {
          annotations: { [`${PREFIX}template`]: "other" },
        }),
        { ...of("scripts"), data: { k: "other" } },
        { ...of("scripts"), immutable: false },
      ]
    ) {
      const [stored] = await put(rival);
      const statuses = await publish();
      assert.deepEqual(statesOf(statuses), { fine: "published", lib: "error" });
      assertMentions(statuses.lib.messages, `${rival.metadata.name} has different content`);
      assert.deepEqual(await get(rival), stored);
      assert.equal(await noteOn(lib, "published"), undefined);
      await remove(rival);
    }

    const [copy] = await put(of("scripts"));
    assert.equal((await publish()).lib.state, "published");
    assert.deepEqual(await get(copy), copy);
  },

  async "what the server adds or drops is not different content"(
    { put, publish, proxy, admin, patch, frozen },
  ) {
    const spec = {
      ...mounting("empty"),
      ports: [{}],
      serviceAccountName: null,
      gap: null,
      ratio: 0.5,
    };
    await put(template("t", spec), { ...configMap("empty", {}), binaryData: { b: "YQ==" } });
    // As an admission webhook would, this changes each template that is created.
    proxy.intercept = (request) =>
      request.method === "POST"
        ? admin.send({
          ...request,
          body: request.body.replace('"spec":{', '"spec":{"injected":1,'),
        })
        : undefined;
    assert.equal((await publish()).t.state, "published");
    const [snapshot] = await frozen();
    assert.deepEqual([snapshot.spec.injected, snapshot.spec.ports], [1, [{ protocol: "TCP" }]]);
    await patch(snapshot, { spec: { gap: null } });
    assert.equal((await publish()).t.state, "published");
    assert.equal((await frozen()).length, 2);
  },

  async "a missing ConfigMap fails the templates that reach it, and no other"(
    { put, publish, noteOn },
  ) {
    await put(template("top", calling("lib")), lib, template("fine", calling("absent")));
    const statuses = await publish();
    assert.deepEqual(statesOf(statuses), { fine: "published", lib: "error", top: "error" });
    assertMentions(statuses.top.messages, "error", "/lib", "/scripts does not exist");
    assertMentions(statuses.fine.messages, "warning", "/absent does not exist");
    assert.equal(await noteOn(lib, "candidate"), undefined);
  },

  async "a warning of publish can be ignored, by the settings or by the template"(
    { put, publish, run, namespace },
  ) {
    const code = "snapshot/missing-reference";
    await put(
      template("plain", calling("absent")),
      template("knowing", calling("absent"), { annotations: { "precast.dev/ignore": code } }),
    );
    const { plain, knowing } = await publish();
    assertMentions(plain.messages, `[${code}]`);
    assert.deepEqual(knowing.messages, []);
    assert.equal((await run(["publish", "-n", namespace, `--set=ignore=${code}`])).stderr, "");
  },

  async "a rendered template waits for GitOps, and nothing is created"(
    { put, publish, proxy, namespace },
  ) {
    const withDefault = { ...build, spec: { ...build.spec, ports: [{}] } };
    const { items, of, outputsOf } = await render(placed([withDefault, lib, scripts], namespace));
    await put(...items.filter((item) => !note(item, "snapshot-of")));
    for (const next of [of("build"), outputsOf("scripts")[0], of("lib"), outputsOf("scripts")[1]]) {
      const { waitingFor } = (await publish()).build;
      assert.match(waitingFor, new RegExp(`${next.metadata.name}.* to be applied`));
      await put(next);
    }
    assert.equal((await publish()).build.published, of("build").metadata.name);
    assert.deepEqual(proxy.writes().filter(({ method }) => method !== "PATCH"), []);

    await put(template("clone", {}, { annotations: items[0].metadata.annotations }));
    assertMentions((await publish()).clone.messages, "no snapshot of clone");
  },

  async "a dry run writes nothing"({ put, publish, proxy }) {
    await put(lib, scripts);
    assert.equal((await publish({ dryRun: true, settings: quiet })).lib.state, "pending");
    assert.equal((await publish({ dryRun: true })).lib.state, "ready");
    assert.deepEqual(proxy.writes(), []);
  },

  async "the selector, names or deliveries pick the templates"({ put, publish }) {
    const ref = (name) => ({ workflowTemplateRef: { name } });
    await put(
      template("labelled", {}, { labels: { a: "b" } }),
      template("qualifies"),
      template("delivers"),
      template("started", {}, { annotations: { [`${PREFIX}candidate`]: "tpl-x" } }),
      template("declined", {}, { annotations: OPTED_OUT }),
      object("example.com/v1alpha1", "Delivery", "d", {
        spec: { ...ref("delivers"), qualification: ref("qualifies"), other: ref("labelled") },
      }),
    );
    const settings = { templateSelector: { matchLabels: { a: "b" } } };
    const deliveries = { resource: "deliveries", group: "example.com" };
    assert.deepEqual(Object.keys(await publish({ settings })), ["labelled"]);
    assert.deepEqual(statesOf(await publish({ settings, deliveries })), {
      delivers: "published",
      qualifies: "published",
      started: "published",
    });

    const { published } = (await publish()).labelled;
    const named = await publish({ names: ["declined", "absent", published] });
    assertMentions(named.declined.messages, "opted out");
    assertMentions(named.absent.messages, "does not exist");
    assertMentions(named[published].messages, "is a snapshot");
    await assert.rejects(
      publish({ deliveries: { ...deliveries, resource: "x" } }),
      /no x.example.com/,
    );
  },
};
