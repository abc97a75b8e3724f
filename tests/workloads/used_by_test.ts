import assert from "node:assert/strict";
import { objects, run } from "../support/run.ts";

const user = (apiVersion, kind) =>
  `---
apiVersion: ${apiVersion}
kind: ${kind}
metadata: {name: app, annotations: {precast.dev/snapshot: "true"}}
spec: {template: {spec: {volumes: [{name: conf, configMap: {name: conf}}]}}}
`;
const CONF = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: conf}\ndata: {a: b}\n";
const LISTED = CONF + user("apps/v1", "Deployment");
const MIXED = LISTED + user("serving.knative.dev/v1", "Service") +
  user("v1", "ReplicationController");
const BOTH = "ReplicationController,Service.serving.knative.dev";

const render = (input, view?) =>
  run("snapshot", input, { settings: { workloadMode: "copy" }, view });

const usedBy = (result) =>
  result.all("ConfigMap").find(({ immutable }) => immutable)
    .metadata.annotations["precast.dev/used-by"];

Deno.test("a copy records the kinds that prune does not list, and no others", async () => {
  assert.equal(usedBy(await render(LISTED)), undefined);
  assert.equal(usedBy(await render(MIXED)), BOTH);
});

Deno.test("a kind leaves the record only when the whole package is in sight", async () => {
  const { items } = await render(objects(MIXED));
  const rest = items.filter(({ kind }) => kind !== "Service");
  assert.equal(usedBy(await render(rest, "selection")), BOTH);
  assert.equal(usedBy(await render(rest, "list")), BOTH);
  assert.equal(usedBy(await render(rest, "full")), "ReplicationController");
});

Deno.test("fed-back output keeps the record of a local-config ConfigMap's copy", async () => {
  const local = 'name: conf, annotations: {config.kubernetes.io/local-config: "true"}}';
  const { items } = await render(MIXED.replace("name: conf}", local));
  const applied = items.filter(({ metadata }) => metadata.name !== "conf");
  assert.equal(usedBy(await render(applied)), BOTH);
});
