// What a scenario works with: a namespace of its own in a real cluster, behind a proxy.
import assert from "node:assert/strict";
import { history } from "../../src/cluster/history.ts";
import { prune } from "../../src/cluster/prune/prune.ts";
import { publish } from "../../src/cluster/publish/publish.ts";
import { formatResult } from "../../src/engine/results.ts";
import { settings as schema } from "../../src/functions/snapshot/core/settings.ts";
import { marshal } from "../../src/go/json.ts";
import { Api } from "../../src/io/kubernetes/api.ts";
import { loadKubeContext } from "../../src/io/kubernetes/kubeconfig.ts";
import { defaultWaitOptions } from "../../src/io/kubernetes/pacing.ts";
import { transportFor } from "../../src/io/kubernetes/transport.ts";
import { isLocalConfig } from "../../src/kube/metadata.ts";
import { parseYaml } from "../../src/yaml/read.ts";
import { ARGO } from "../snapshot/fixtures.ts";
import { kubeconfigFor } from "../support/cluster.ts";
import { scratch } from "../support/files.ts";
import { precast } from "../support/process.ts";
import { startProxy } from "./proxy.ts";

export const PREFIX = "delivery.quorate.dev/";

/** So that no test can find a cluster that it has not started. */
export const NO_CLUSTER = { KUBECONFIG: "/dev/null", KUBERNETES_SERVICE_HOST: "" };

export const clusterWide = { namespace: undefined };

export async function apiFor(where, wait?) {
  const context = await loadKubeContext(where);
  return new Api(transportFor(context, { ...defaultWaitOptions(() => {}), ...wait }));
}

/** Some kinds would by default wait for a garbage collector, and none runs here. */
const AT_ONCE = "?propagationPolicy=Background";

let count = 0;

/** The fixtures' namespace `ci` becomes this world's. Disposing of it deletes what was put in. */
export async function createWorld(cluster, admin) {
  const namespace = `test-${++count}`;
  const proxy = startProxy(admin);
  const dir = scratch({ kubeconfig: kubeconfigFor({ url: proxy.url }) });
  const kubeconfig = `${dir.path}/kubeconfig`;
  const api = await apiFor({ kubeconfig });

  async function call(method, path, body?, patchType?) {
    const response = await admin.send({ method, path, body: body && marshal(body), patchType });
    const text = await response.text();
    if (method === "GET" && response.status === 404) return undefined;
    assert.ok(response.ok, text);
    return parseYaml(text);
  }
  const used = new Set();
  function collectionPath({ apiVersion, kind, metadata }) {
    const place = metadata.namespace === "ci" ? namespace : metadata.namespace;
    const plural = `${kind.toLowerCase()}s`.replace(/ys$/, "ies");
    const base = apiVersion === "v1" ? "api" : "apis";
    return `/${base}/${apiVersion}${place ? `/namespaces/${place}` : ""}/${plural}`;
  }
  const objectPath = (item) => `${collectionPath(item)}/${item.metadata.name}`;
  const settingsOf = (settings) =>
    schema.parse({ pinSources: false, templateQuiet: "0s", ...settings });
  const [templates, configMaps] = [[ARGO, "WorkflowTemplate"], ["v1", "ConfigMap"]]
    .map(([apiVersion, kind]) => collectionPath({ apiVersion, kind, metadata: { namespace } }));
  await call("POST", "/api/v1/namespaces", { metadata: { name: namespace } });

  const world = {
    cluster,
    admin,
    proxy,
    dir,
    namespace,
    kubeconfig,
    /** Creates the objects in order. Gives them as stored. */
    async put(...items) {
      const stored = [];
      for (const item of items) {
        used.add(collectionPath(item));
        const metadata = { ...item.metadata, namespace: undefined };
        stored.push(await call("POST", collectionPath(item), { ...item, metadata }));
      }
      return stored;
    },
    /** Creates or replaces each of the objects that a render gave, and deletes nothing. */
    async sync(items) {
      for (const item of items.filter((item) => !isLocalConfig(item))) {
        const { resourceVersion } = (await world.get(item))?.metadata ?? {};
        const metadata = { ...item.metadata, namespace: undefined, resourceVersion };
        if (resourceVersion) await call("PUT", objectPath(item), { ...item, metadata });
        else await world.put(item);
      }
    },
    /** A server-side apply of each object, which leaves the fields of other managers as they are. */
    async apply(items, manager) {
      for (const item of items) {
        used.add(collectionPath(item));
        const body = { ...item, metadata: { ...item.metadata, namespace: undefined } };
        const path = `${objectPath(item)}?fieldManager=${manager}&force=true`;
        await call("PATCH", path, body, "apply-patch+yaml");
      }
    },
    get: (item) => call("GET", objectPath(item)),
    patch: (item, patch) => call("PATCH", objectPath(item), patch),
    remove: (item) => call("DELETE", objectPath(item) + AT_ONCE),
    /** One of the controller's annotations, as it stands. */
    noteOn: async (item, name) => (await world.get(item)).metadata.annotations?.[PREFIX + name],
    /** The namespace's snapshots and copies. */
    async frozen() {
      const lists = await Promise.all([templates, configMaps].map((path) => call("GET", path)));
      return lists.flatMap(({ items, apiVersion, kind }) =>
        items.map((item) => ({ apiVersion, kind: kind.replace(/List$/, ""), ...item }))
      ).filter(({ metadata }) => metadata.annotations?.["precast.dev/snapshot-of"]);
    },
    /** One pass, in this process. Gives each template's status by its name. */
    async publish({ settings, now, ...options } = {}) {
      const statuses = await publish(api, {
        scope: namespace,
        names: [],
        ignored: [],
        settings: settingsOf(settings),
        clock: () => now ?? Date.now(),
        ...options,
      });
      return Object.fromEntries(statuses.map(({ results, ...status }) => [
        status.name,
        { ...status, messages: results.map(formatResult) },
      ]));
    },
    /** Prunes in this process, by default with rule 4 off. Gives what became of each object. */
    async prune({ settings, now, ...options } = {}) {
      const { statuses, results } = await prune(options.api ?? api, {
        scope: namespace,
        settings: settingsOf(settings),
        ignored: [],
        keep: 0,
        minAgeMs: 0,
        dryRun: false,
        clock: () => now ?? Date.now(),
        ...options,
      });
      const outcomes = statuses.map(({ name, action, tracking, reason }) => [
        name,
        tracking ?? (action === "keep" ? reason.replaceAll(`${namespace}/`, "") : action),
      ]);
      return { entries: Object.fromEntries(outcomes), messages: results.map(formatResult) };
    },
    /** Each version as its name, with a star if it is current, and its users. */
    async history(name, { settings, ...options } = {}) {
      const { versions, results } = await history(options.api ?? api, {
        scope: namespace,
        name,
        settings: settingsOf(settings),
        ignored: [],
        ...options,
      });
      const lines = versions.map(({ name, current, usedBy }) =>
        [name + (current ? "*" : ""), ...usedBy.map(({ kind, name }) => `${kind}/${name}`)].join(
          " ",
        )
      );
      return { lines, messages: results.map(formatResult) };
    },
    /** Runs the real command, through the proxy unless `env` says otherwise. */
    run: (args, env = {}) =>
      precast(args, { env: { ...NO_CLUSTER, KUBECONFIG: kubeconfig, ...env } }),
    async [Symbol.asyncDispose]() {
      await proxy[Symbol.asyncDispose]();
      dir[Symbol.dispose]();
      for (const path of used) await call("DELETE", path + AT_ONCE);
    },
  };
  return world;
}
