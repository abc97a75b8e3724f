import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { objects } from "../support/run.ts";
import { agent, CHECKSUM, injected, podOf, render, sidecarOf, workload } from "./fixtures.ts";

const fileOf = (configMap) => configMap.data["aperture-agent.yaml"];
const checksumOf = (object) => podOf(object).metadata?.annotations?.[CHECKSUM];
const within = (namespace, name = "web") => workload({ metadata: { namespace, name } });

Deno.test("there is one ConfigMap for each namespace with an injected workload", async () => {
  const items = [agent(), within("b"), within(undefined), within("a"), within("a", "cart")];
  const namespacesIn = async (settings) =>
    (await render(items, settings)).all("ConfigMap").map(({ metadata }) => metadata.namespace);
  assert.deepEqual(await namespacesIn({}), ["a", "b", undefined]);
  assert.deepEqual(await namespacesIn({ defaultNamespace: "b" }), ["a", "b"]);
  assert.deepEqual(await namespacesIn({ configMap: false }), []);
});

Deno.test("the Agent's labels and annotations go on the ConfigMap", async () => {
  const spec = { labels: { "app.kubernetes.io/name": "mine" }, annotations: { owner: "sre" } };
  const { metadata } = (await render([agent(spec), workload()])).one("ConfigMap");
  assert.equal(metadata.labels["app.kubernetes.io/name"], "mine");
  assert.equal(metadata.annotations.owner, "sre");
  assert.equal(metadata.annotations["precast.dev/generated-by"], "agent");
});

Deno.test("the file has sorted keys and exact values", async () => {
  const [config] = objects(`{z: [], "9": 9007199254740993, "10": {}, __proto__: "<a>", n0: null}`);
  assert.equal(
    fileOf((await render([agent({ config }), workload()])).one("ConfigMap")),
    `{
  "10": {},
  "9": 9007199254740993,
  "__proto__": "<a>",
  "fluxninja": {
    "installation_mode": "KUBERNETES_SIDECAR"
  },
  "n0": null,
  "z": []
}
`,
  );
});

Deno.test("the CA is mounted and named only if there is a controller to call", async () => {
  const endpoints = ["controller:443"];
  for (
    const [agent_functions, mounts, caFile] of [
      [{}, 1, undefined],
      [{ endpoints }, 2, "/etc/aperture/aperture-agent/certs/ca.pem"],
      [{ endpoints, client: { grpc: { tls: { ca_file: "/mine" } } } }, 2, "/mine"],
    ]
  ) {
    const controller_client_cert = { configMapName: "ca", clientCertKeyName: "ca.pem" };
    const source = agent({ controller_client_cert, config: { agent_functions } });
    const { one } = await render([source, workload()]);
    assert.equal(sidecarOf(one("Deployment")).volumeMounts.length, mounts);
    assert.equal(podOf(one("Deployment")).spec.volumes.length, 2);
    const config = JSON.parse(fileOf(one("ConfigMap")));
    assert.equal(config.agent_functions.client?.grpc.tls.ca_file, caFile);
  }
});

Deno.test("the checksum is that of the file, on workloads that can roll", async () => {
  const { one } = await render([agent(), workload()]);
  const expected = createHash("sha256").update(fileOf(one("ConfigMap"))).digest("hex");
  assert.equal(checksumOf(one("Deployment")), expected);
  for (const kind of ["Pod", "Job", "CronJob"]) {
    assert.equal(checksumOf(await injected(agent(), workload({ kind }))), undefined);
  }
  for (const settings of [{ configChecksum: false }, { configMap: false }]) {
    assert.equal(checksumOf(await injected(agent(), workload(), settings)), undefined);
  }
});

Deno.test("a hand-written ConfigMap is kept, and none is emitted beside it", async () => {
  const metadata = { name: "aperture-agent", namespace: "shop" };
  const mine = { apiVersion: "v1", kind: "ConfigMap", metadata, data: { a: "b" } };
  const { one, items } = await render([agent(), mine, workload()]);
  assert.deepEqual(one("ConfigMap"), mine);
  assert.equal(checksumOf(one("Deployment")), undefined);
  assert.deepEqual((await render(items, { uninject: true })).one("ConfigMap"), mine);
});
