// Choosing the Agent, and reading it.
import assert from "node:assert/strict";
import { assertMentions } from "../support/run.ts";
import { agent, injected, LOCAL_CONFIG, render, sidecarOf, workload } from "./fixtures.ts";

const markOf = (object) => object.metadata.annotations?.[LOCAL_CONFIG];
const canary = agent({ image: { tag: "next" } }, { name: "canary" });

Deno.test("only the Agent in use is marked, and the mark follows the choice", async () => {
  const first = await render([agent(), canary, workload()], { name: "edge" });
  assert.deepEqual(first.all("Agent").map(markOf), ["true", undefined]);
  const second = await render(first.items, { name: "canary" });
  assert.deepEqual(second.one("Agent", "edge"), agent());
  assert.equal(markOf(second.one("Agent", "canary")), "true");
  assert.match(sidecarOf(second.one("Deployment")).image, /:next$/);
});

Deno.test("a mark that the user wrote is kept", async () => {
  for (const value of ["true", "false"]) {
    const source = agent({}, { annotations: { [LOCAL_CONFIG]: value } });
    const first = await render([source, workload()]);
    assert.deepEqual(first.one("Agent"), source);
    assert.deepEqual((await render(first.items, { uninject: true })).one("Agent"), source);
  }
});

Deno.test("an unclear choice of Agent is an error", async () => {
  assertMentions((await render([agent(), canary])).errors, "edge", "canary", '"name"');
  const twins = await render([agent(), agent({}, { namespace: "other" })], { name: "edge" });
  assertMentions(twins.errors, "aperture/edge", "other/edge", "rename");
  assertMentions((await render([agent()], { name: "egde" })).errors, "agent.name", 'mean "edge"');
  assert.deepEqual((await render([workload()], { name: "edge" })).errors, []);
});

Deno.test("an Agent in DaemonSet mode is not read", async () => {
  const items = [agent({ sidecar: null, image: 3, tolerations: [] }), workload()];
  const result = await render(items);
  assert.deepEqual([result.items, result.warnings], [items, []]);
});

const server = (server) => ({ config: { server } });

for (
  const [spec, ...words] of [
    [{ sidecar: { enabled: "true" } }, "spec.sidecar.enabled", "true or false"],
    [{ image: { tag: 2.1 } }, "spec.image.tag", "quotes"],
    [{ image: { pullPolicy: "always" } }, "spec.image.pullPolicy", '"Always"'],
    [{ args: { a: "b" } }, "spec.args", "a list"],
    [{ resources: { limits: { cpu: "lots" } } }, "spec.resources.limits.cpu"],
    [{ livenessProbe: { periodSeconds: 0 } }, "spec.livenessProbe.periodSeconds", "at least 1"],
    [{ extraEnvVars: [{ name: "GOGC", value: 50 }] }, "spec.extraEnvVars[0].value", "quotes"],
    [{ extraVolumeMounts: [{ name: "a" }] }, "spec.extraVolumeMounts[0].mountPath", "required"],
    [{ initContainers: [{ name: "aperture-agent" }] }, "spec.initContainers[0].name", "sidecar"],
    [{ name_override: "My Agent" }, "spec.name_override", "DNS"],
    [{ labels: { team: "a b" } }, "spec.labels.team"],
    [{ controller_client_cert: { configMapName: "ca.crt" } }, "configMapName", "DNS label"],
    [{ config: { fluxninja: "on" } }, "spec.config.fluxninja", "a map"],
    [{ config: { agent_info: { agent_group: "aperture-cloud" } } }, "agent_group", "reserved"],
    [{ config: { otel: { ports: { pprof_port: 65536 } } } }, "otel.ports.pprof_port", "65535"],
    [server({ addr: ":1", listener: { addr: ":2" } }), "server.addr", "server.listener.addr"],
    [server({ addr: ":3320" }), "dist_cache.bind_addr", "config.server.addr", "3320"],
    ...["", "8080", ":0", ":65536", ":http", "[::1]:80", "a b:80", "http://a:80"].map((addr) => [
      server({ listener: { addr } }),
      "spec.config.server.listener.addr",
      "host:port",
    ]),
  ]
) {
  Deno.test(`refuses ${JSON.stringify(spec)}`, async () => {
    assertMentions((await render([agent(spec), workload()])).errors, "aperture/edge", ...words);
  });
}

Deno.test("an address may have a name or an IPv4 address for its host", async () => {
  for (const addr of ["localhost:81", "0.0.0.0:81", "Agent.internal:81"]) {
    const { ports } = sidecarOf(await injected(agent(server({ addr, listener: { addr } }))));
    assert.equal(ports[0].containerPort, 81);
  }
});

Deno.test("a name too long for the ConfigMap's label is an error", async () => {
  const { errors } = await render([agent({}, { name: "a".repeat(64) }), workload()]);
  assertMentions(errors, "metadata.name", "app.kubernetes.io/instance");
});

Deno.test("secrets in the config are refused unseen, unless no ConfigMap is made", async () => {
  const config = {
    etcd: { password: "s3cret" },
    fluxninja: { api_key: "s3cret", agent_api_key: "s3cret" },
  };
  const { errors, text } = await render([agent({ config, args: 1 })]);
  assertMentions(errors, "config.etcd.password", "APERTURE_AGENT_ETCD_PASSWORD", "secretKeyRef");
  assertMentions(errors, "fluxninja.api_key", "APERTURE_AGENT_FLUXNINJA_API_KEY");
  assertMentions(errors, "fluxninja.agent_api_key", "extraEnvVars");
  assertMentions(errors, "spec.args");
  assert.doesNotMatch(text, /s3cret/);
  assert.deepEqual((await render([agent({ config })], { configMap: false })).errors, []);
  assert.deepEqual((await render([agent({ config: { etcd: { password: "" } } })])).errors, []);
});

Deno.test("fields that do nothing give a warning, but not those of the config", async () => {
  const spec = { tolerations: [], constructor: 1, image: { tags: "1" }, config: { log: {} } };
  const { warnings } = await render([agent(spec)]);
  assertMentions(warnings, "spec.tolerations", "ignored");
  assertMentions(warnings, "spec.constructor", "ignored");
  assertMentions(warnings, "spec.image.tags", 'mean "tag"');
  assert.equal(warnings.length, 3);
});

Deno.test("the API key is never copied, and its Secret is named", async () => {
  const secrets = { fluxNinjaExtension: { create: true, value: "s3cret" } };
  const { warnings, infos, items } = await render([agent({ secrets }), workload()]);
  assertMentions(warnings, "spec.secrets.fluxNinjaExtension.value");
  assertMentions(infos, "Secret shop/edge-agent-apikey", '"apiKey"');
  assert.doesNotMatch(JSON.stringify([warnings, infos, items.slice(1)]), /s3cret/);
});

Deno.test("naming a Secret is enough to use it", async () => {
  const secrets = { fluxNinjaExtension: { secretKeyRef: { name: "ninja", key: "" } } };
  assert.deepEqual(sidecarOf(await injected(agent({ secrets }))).env.at(-1).valueFrom, {
    secretKeyRef: { name: "ninja", key: "apiKey", optional: false },
  });
});

Deno.test("the service accounts that need RBAC are listed", async () => {
  const cart = workload({ metadata: { name: "cart" }, serviceAccountName: "cart" });
  const { infos } = await render([agent(), workload(), cart]);
  assertMentions(infos, "get, list and watch on pods and nodes", "shop/cart, shop/default");
  assert.deepEqual((await render([agent()])).infos, []);
});

Deno.test("a controller endpoint with no CA gives a warning", async () => {
  const endpoints = ["controller:443"];
  const warningsFor = async (more, spec?) =>
    (await render([agent({ config: { agent_functions: { endpoints, ...more } }, ...spec })]))
      .warnings;
  assertMentions(await warningsFor({}), "agent_functions.endpoints", "configMapName", "ca_file");
  assert.deepEqual(await warningsFor({ client: { grpc: { tls: { ca_file: "/ca" } } } }), []);
  assert.deepEqual(await warningsFor({}, { controller_client_cert: { configMapName: "ca" } }), []);
});

Deno.test("explicit zeros and empty strings are kept, or take the default where they must", async () => {
  const sidecar = sidecarOf(
    await injected(agent({
      image: { registry: "", repository: "", tag: "" },
      containerSecurityContext: { enabled: true, runAsUser: 0 },
      livenessProbe: { initialDelaySeconds: 0 },
      config: {
        agent_info: { agent_group: "" },
        otel: { ports: { debug_port: 0, pprof_port: 0 } },
      },
    })),
  );
  assert.equal(sidecar.image, "aperture-agent:latest");
  assert.equal(sidecar.securityContext.runAsUser, 0);
  assert.equal(sidecar.livenessProbe.initialDelaySeconds, undefined);
  assert.deepEqual([sidecar.ports.length, sidecar.env.length], [5, 3]);
});
