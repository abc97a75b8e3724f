// A port that the app and the agent both want, however the input shows that.
import assert from "node:assert/strict";
import { setIn } from "../../src/data/path.ts";
import { assertMentions, run } from "../support/run.ts";
import {
  agent,
  APP,
  assertAccepted,
  assertRefused,
  render,
  sidecarOf,
  STUB,
  workload,
} from "./fixtures.ts";

const LABELS = { app: "web" };
const labelled = (pod?) => setIn(workload(pod), ["spec", "template", "metadata", "labels"], LABELS);
const running = (fields) => labelled({ containers: [{ ...APP, ...fields }] });
const listening = (port) => running({ ports: [port] });
const withArgs = (line) => running({ args: line.split(" ") });
const withEnv = (variables, fields = {}) =>
  running({ env: Object.entries(variables).map(([name, value]) => ({ name, value })), ...fields });

const object = (apiVersion, kind, fields, metadata = {}) => ({
  apiVersion,
  kind,
  metadata: { name: "web", namespace: "shop", labels: LABELS, ...metadata },
  ...fields,
});
const config = object("v1", "ConfigMap", { data: { PORT: "8080" } });
const service = (port, spec = {}, metadata = {}) =>
  object("v1", "Service", { spec: { selector: LABELS, ports: [port], ...spec } }, metadata);
const monitor = (kind, spec, metadata = {}) =>
  object(
    "monitoring.coreos.com/v1",
    kind,
    { spec: { selector: { matchLabels: LABELS }, ...spec } },
    metadata,
  );
const podMonitor = (spec = {}, metadata = {}) =>
  monitor("PodMonitor", { podMetricsEndpoints: [{ portNumber: 8080 }], ...spec }, metadata);

/** Each with the words by which its error says where the port shows. */
const IN_USE = [
  ["readinessProbe", running({ readinessProbe: { httpGet: { port: 8080 } } })],
  ["livenessProbe", running({ livenessProbe: { tcpSocket: { port: 8080 } } })],
  ["startupProbe", running({ startupProbe: { grpc: { port: 8080 } } })],
  ["preStop", running({ lifecycle: { preStop: { httpGet: { port: 8080, path: "/drain" } } } })],
  [
    "livenessProbe",
    running({
      livenessProbe: { exec: { command: ["sh", "-c", "curl -f http://localhost:8080/up"] } },
    }),
  ],
  ["livenessProbe", running({ livenessProbe: { exec: { command: ["probe", "-addr=:8080"] } } })],
  ...[
    "--port 8080",
    "--port=8080",
    "--httpPort=8080",
    "--host 0.0.0.0 --port 8080",
    "--metrics-bind-address=127.0.0.1:8080",
    "--web.listen-address=:8080",
    "-b 0.0.0.0:8080",
    "runserver [::]:8080",
    "-Dserver.port=8080",
  ].map((line) => ["args[", withArgs(line)]),
  ["command[2]", running({ command: ["sh", "-c", "migrate && exec serve --port 8080"] })],
  ["args[0]", withEnv({ N: "8080" }, { args: ["--port=$(N)"] })],
  ...[
    { PORT: "8080" },
    { SERVER_PORT: "8080" },
    { SHOP_LISTEN_PORT: "8080" },
    { ASPNETCORE_URLS: "http://+:8080" },
    { JAVA_OPTS: "-Xmx1g -Dserver.port=8080" },
  ].map((variables) => ["env[0]", withEnv(variables)]),
  ["env[0]", withEnv({ CART_WORKER_PORT: "8080" }, { name: "cart-worker" })],
  ["envFrom[0]", running({ envFrom: [{ configMapRef: { name: "web" } }] }), config],
  [
    "env[0]",
    running({
      env: [{ name: "HTTP_PORT", valueFrom: { configMapKeyRef: { name: "web", key: "PORT" } } }],
    }),
    config,
  ],
  ["prometheus.io/port", labelled({ annotations: { "prometheus.io/port": "8080" } })],
  ["Service shop/web", labelled(), service({ port: 80, targetPort: 8080 })],
  ["Service shop/web", labelled(), service({ port: 8080 })],
  ["PodMonitor shop/web", labelled(), podMonitor()],
  [
    "PodMonitor ops/web",
    labelled(),
    podMonitor({ namespaceSelector: { any: true }, selector: {} }, { namespace: "ops" }),
  ],
  [
    "ServiceMonitor shop/web",
    labelled(),
    service({ port: 80 }),
    monitor("ServiceMonitor", { endpoints: [{ targetPort: 8080 }] }),
  ],
];

Deno.test("a port that is in use but not declared is an error", async () => {
  const elsewhere = agent({ config: { server: { listener: { addr: ":8089" } } } });
  for (const [where, ...items] of IN_USE) {
    await assertRefused([agent(), ...items], "agent/port-conflict", where, "8080", "listener.addr");
    await assertAccepted([elsewhere, ...items]);
  }
});

const FREE = [
  [running({ readinessProbe: { httpGet: { port: 8080, host: "db" } } })],
  [running({ startupProbe: { httpGet: { port: 8080, path: "/v1/status/system/readiness" } } })],
  [running({ livenessProbe: { exec: { command: ["curl", "http://db:8080", "-m", "8080"] } } })],
  ...[
    "--port 18080",
    "--db-port=8080",
    "--host db --port 8080",
    "--upstream=http://localhost:8080",
    "--aperture-addr=:8080",
    "--listen-udp=:8080",
    "--max-connections 8080",
  ].map((line) => [withArgs(line)]),
  [running({ args: ["--port=8080"], ports: [{ containerPort: 8080, protocol: "UDP" }] })],
  [withEnv({ APERTURE_AGENT_ADDRESS: "localhost:8080", APERTURE_AGENT_PORT: "8080" })],
  [withEnv({ CART_ADDR: "cart:8080", CART_PORT: "8080", API_URL: "http://localhost:8080" })],
  [withEnv({ CART_PORT: "8080" }, { name: "cart-worker" })],
  [running({
    env: [{ name: "DB", valueFrom: { secretKeyRef: { name: "db", key: "host" } } }],
    args: ["--db=$(DB):8080"],
  })],
  [withEnv({ SERVER_HOST: "cart", SERVER_PORT: "8080" })],
  [withEnv({ PORT: "3000" }, { envFrom: [{ configMapRef: { name: "web" } }] }), config],
  [running({ envFrom: [{ prefix: "DB_", configMapRef: { name: "web" } }] }), config],
  [labelled({ initContainers: [{ name: "setup", args: ["--port=8080"] }] })],
  [labelled(), service({ port: 8080, targetPort: 3000 })],
  [labelled(), service({ port: 8080, targetPort: "server" })],
  [labelled(), service({ port: 8080, protocol: "UDP" })],
  [labelled(), service({ name: "aperture", port: 8080 })],
  [labelled(), service({ port: 8080 }, { selector: { ...LABELS, tier: "other" } })],
  [labelled(), service({ port: 8080 }, { selector: undefined })],
  [labelled(), service({ port: 8080 }, {}, { namespace: "other" })],
  [
    labelled({ containers: [APP, { ...STUB, ports: [{ name: "server", containerPort: 8080 }] }] }),
    service({ port: 8080 }),
  ],
  [labelled(), podMonitor({}, { namespace: "ops" })],
  [labelled(), monitor("ServiceMonitor", { endpoints: [{ targetPort: 8080 }] })],
];

Deno.test("a port of something else, or one that is meant for the agent, is no conflict", async () => {
  for (const items of FREE) await assertAccepted([agent(), ...items]);
});

Deno.test("a port clash is an error, a warning or a skip", async () => {
  const items = [agent(), listening({ containerPort: 8888 })];
  const words = ["shop/web", '"app"', "8888", "spec.config.otel.ports.debug_port"];
  assertMentions((await render(items)).errors, ...words);
  for (const portConflict of ["warn", "skip"]) {
    const { warnings, one, all } = await render(items, { portConflict });
    assertMentions(warnings, ...words);
    assert.equal(sidecarOf(one("Deployment")) !== undefined, portConflict === "warn");
    assert.equal(all("ConfigMap").length, portConflict === "warn" ? 1 : 0);
  }
});

Deno.test("only TCP ports of containers that keep running clash", async () => {
  const init = { name: "proxy", ports: [{ containerPort: 8080 }] };
  const lasting = { ...init, restartPolicy: "Always" };
  const errorsOf = async (...items) => (await render(items)).errors;
  assert.deepEqual(
    await errorsOf(agent(), listening({ containerPort: 8080, protocol: "UDP" })),
    [],
  );
  assert.deepEqual(await errorsOf(agent(), workload({ initContainers: [init] })), []);
  assertMentions(await errorsOf(agent(), workload({ initContainers: [lasting] })), "proxy", "8080");
  assertMentions(await errorsOf(agent({ initContainers: [lasting] }), workload()), "proxy", "8080");
});

Deno.test("a shared port name gives a warning", async () => {
  const { warnings } = await render([agent(), listening({ name: "server", containerPort: 80 })]);
  assertMentions(warnings, "containers[0].ports[0]", 'named "server"');
});

Deno.test("a shared port name is an error if a Service would reach the agent by it", async () => {
  const app = { ...APP, ports: [{ name: "server", containerPort: 80 }] };
  const byName = service({ port: 80, targetPort: "server" });
  const items = (...containers) => [agent(), byName, labelled({ containers })];
  await assertRefused(
    items(STUB, app),
    "agent/port-name",
    "Service shop/web would reach the agent",
  );
  assert.deepEqual((await render(items(app, STUB))).errors, []);
});

Deno.test("a Dataflow step that takes its messages over HTTP has port 8080", async () => {
  const errorsOf = async (type) => {
    const metadata = { annotations: { "sidecar.fluxninja.com/injection": "true" } };
    const pipeline = object("dataflow.argoproj.io/v1alpha1", "Pipeline", {
      spec: { steps: [{ name: "copy", metadata, ...type }] },
    });
    const spec = { functions: ["step", "agent"] };
    return (await run(undefined, [agent(), pipeline], { spec })).errors;
  };
  for (const type of [{ cat: {} }, { container: { image: "app:1" } }]) {
    assertMentions(await errorsOf(type), "Dataflow step", "8080", "[agent/port-conflict]");
  }
  assert.deepEqual(await errorsOf({ container: { image: "app:1", in: { fifo: true } } }), []);
});
