// Races, crashes and a server that is unwell.
import assert from "node:assert/strict";
import { createServer } from "node:http";
import { calling, configMap, mounting, template } from "../../snapshot/fixtures.ts";
import { kubeconfigFor } from "../../support/cluster.ts";
import { PATH, PRECAST } from "../../support/process.ts";
import { assertMentions } from "../../support/run.ts";
import { once, refusal } from "../proxy.ts";
import { apiFor, NO_CLUSTER } from "../world.ts";

const build = template("build", mounting("scripts"));
const scripts = configMap("scripts");

const isPublishing = ({ method, body }) => method === "PATCH" && body.includes("/published");

export const FAULTS = {
  async "a source that is edited mid-pass is published as edited"(
    { put, patch, publish, proxy, get, noteOn },
  ) {
    await put(build, scripts);
    proxy.intercept = once(isPublishing, async () => void await patch(build, { spec: { a: 1 } }));
    const { published } = (await publish()).build;
    assert.equal(await noteOn(build, "published"), published);
    assert.equal((await get(template(published))).spec.a, 1);
  },

  async "a slow publisher does not undo a faster one's newer version"(
    { put, patch, publish, proxy, noteOn },
  ) {
    await put(build, scripts);
    let newer;
    proxy.intercept = once(isPublishing, async () => {
      await patch(scripts, { data: { k: "new" } });
      newer = (await publish()).build.published;
    });
    assert.equal((await publish()).build.published, newer);
    assert.equal(await noteOn(build, "published"), newer);
  },

  async "two publishers at once agree"({ put, publish, frozen }) {
    await put(
      build,
      scripts,
      ...Array.from({ length: 12 }, (_, i) => template(`t${i}`, calling("build"))),
    );
    const [one, other] = await Promise.all([publish(), publish()]);
    assert.deepEqual(one, other);
    assert.ok(Object.values(one).every(({ state }) => state === "published"));
    assert.equal((await frozen()).length, 14);
  },

  async "a publisher that is killed after any write is completed by the next"(world) {
    const { put, patch, publish, proxy, admin, noteOn, frozen } = world;
    const top = template("top", calling("build"));
    await put(top, build, scripts);
    const assertWhole = async () => {
      const byName = new Map((await frozen()).map((item) => [item.metadata.name, item]));
      const { templates } = byName.get(await noteOn(top, "published")).spec;
      const { volumes } = byName.get(templates[0].steps[0][0].templateRef.name).spec;
      return byName.get(volumes[0].configMap.name).data.k;
    };
    await publish({ names: ["top"] });
    const writes = proxy.writes().length;

    for (let last = 1; last <= writes; last++) {
      await patch(scripts, { data: { k: `v${last}` } });
      proxy.requests = [];
      const child = new Deno.Command(PRECAST, {
        args: [
          "publish",
          "top",
          "-n",
          world.namespace,
          "--set=configMapSelector={}",
          "--set=templateQuiet=0s",
        ],
        env: { PATH, ...NO_CLUSTER, KUBECONFIG: world.kubeconfig },
      }).spawn();
      proxy.intercept = once(() => proxy.writes().length === last, async (request) => {
        const response = await admin.send(request);
        child.kill("SIGKILL");
        await child.status;
        return response;
      });
      assert.equal((await child.status).signal, "SIGKILL");
      assert.equal(await assertWhole() === `v${last}`, last === writes);
      assert.equal((await publish({ names: ["top"] })).top.state, "published");
      assert.equal(await assertWhole(), `v${last}`);
    }
  },

  async "429 and 5xx are retried, even where the write went through"(
    { put, publish, proxy, admin, frozen },
  ) {
    await put(build, scripts);
    const seen = new Set();
    proxy.intercept = async (request) => {
      const key = `${request.method} ${request.path}`;
      if (seen.has(key)) return undefined;
      seen.add(key);
      if (request.method === "GET") return refusal(429, { "retry-after": "0" });
      await (await admin.send(request)).bytes();
      return refusal(503);
    };
    assert.equal((await publish()).build.state, "published");
    assert.equal((await frozen()).length, 2);
  },

  async "an answer that is cut off is asked for again"({ dir, kubeconfig }) {
    let count = 0;
    const server = createServer((_, response) => {
      if (++count === 1) return response.destroy();
      if (count === 2) return response.write('{"items": [', () => response.destroy());
      response.end('{"items": []}');
    });
    await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
    try {
      dir.write({
        kubeconfig: kubeconfigFor({ url: `http://127.0.0.1:${server.address().port}` }),
      });
      const api = await apiFor({ kubeconfig });
      assert.deepEqual([await api.list(scripts, "ci", (live) => live), count], [[], 3]);
    } finally {
      server.close();
    }
  },

  async "a snapshot that is being deleted is not published"({ put, publish, patch, remove }) {
    await put(build, scripts);
    const snapshot = template((await publish()).build.published);
    await patch(snapshot, { metadata: { finalizers: ["example.com/hold"] } });
    await remove(snapshot);
    assertMentions((await publish()).build.messages, "is being deleted");
    await patch(snapshot, { metadata: { finalizers: null } });
    assert.equal((await publish()).build.state, "published");
  },

  async "a write that is refused fails its template only"({ put, publish, proxy, noteOn }) {
    await put(build, scripts, template("fine"));
    proxy.intercept = ({ method, path }) =>
      method === "POST" && path.endsWith("configmaps") ? refusal(403) : undefined;
    const statuses = await publish();
    assertMentions(statuses.build.messages, "cannot create ConfigMap", "403");
    assert.equal(await noteOn(build, "published"), undefined);
    assert.equal(statuses.fine.state, "published");
  },

  async "lists are read page by page, and again if a page has expired"(
    { put, publish, proxy, admin },
  ) {
    await put(...["a", "b", "c", "d", "e"].map((name) => template(name)));
    const expire = once(({ path }) => path.includes("continue="), () => refusal(410));
    proxy.intercept = (request) =>
      expire(request) ??
        admin.send({ ...request, path: request.path.replace("limit=500", "limit=2") });
    assert.deepEqual(Object.keys(await publish({ dryRun: true })), ["a", "b", "c", "d", "e"]);
    assert.equal(proxy.requests.filter(({ path }) => path.includes("workflowtemplates")).length, 5);
  },
};
