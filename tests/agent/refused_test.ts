// Whole manifests in which the agent would break a pod.
import assert from "node:assert/strict";
import { objects } from "../support/run.ts";
import { assertAccepted, assertRefused, render, sidecarOf } from "./fixtures.ts";

const read = (name) =>
  objects(Deno.readTextFileSync(`${import.meta.dirname}/manifests/${name}.yaml`));

const CODES = {
  "autoscaler-request": "agent/autoscaler",
  "no-token": "agent/no-token",
  "pod-resources": "agent/invalid-pod",
  "quota": "agent/quota",
  "restricted": "agent/pod-security",
  "undeclared-port": "agent/port-conflict",
};

for (const [name, code] of Object.entries(CODES)) {
  Deno.test(`${name}: an error, unless the settings or the workload ignore ${code}`, async () => {
    const items = read(name);
    await assertRefused(items, code);
    items.find(({ kind }) => kind === "Deployment").metadata.annotations = {
      "precast.dev/ignore": code,
    };
    await assertAccepted(items);
    assert.ok(sidecarOf((await render(items)).one("Deployment")));
  });
}

Deno.test("security-defaults: the pod's runAsNonRoot holds for the agent", async () => {
  const { one } = await render(read("security-defaults"));
  assert.ok(!("runAsNonRoot" in sidecarOf(one("Deployment")).securityContext));
});
