import assert from "node:assert/strict";
import { assertMentions } from "../support/run.ts";
import {
  annotated,
  checksum,
  configMap,
  configMapName,
  COPIES,
  deployment,
  object,
  podTemplate,
  secret,
  snapshot,
  withConfigMap,
  withSecret,
} from "./fixtures.ts";

const rollout = (apiVersion = "apps/v1", kind = "Deployment") =>
  object("argoproj.io/v1alpha1", "Rollout", "canary", {
    metadata: { annotations: { "precast.dev/snapshot": "true" } },
    spec: { workloadRef: { apiVersion, kind, name: "web" } },
  });

const WEB = deployment("web", withConfigMap("conf"), withSecret("db"));
const SOURCES = [configMap("conf"), secret("db"), WEB];
const SETTINGS = { ...COPIES, workloadSelector: undefined };

Deno.test("what a Rollout's workloadRef names is selected with it, until the Rollout goes", async () => {
  const { items, one } = await snapshot([...SOURCES, rollout()], SETTINGS);
  assert.match(configMapName(one("Deployment")), /^conf-/);
  assert.ok(checksum(one("Deployment")));
  assert.deepEqual((await snapshot(items, SETTINGS)).items, items);

  const rest = items.slice(0, -1);
  assert.deepEqual((await snapshot(rest, SETTINGS)).items, SOURCES);
  const hidden = await snapshot(rest, SETTINGS, "selection");
  assert.deepEqual(hidden.one("Deployment").spec, one("Deployment").spec);
});

Deno.test("it may be a PodTemplate", async () => {
  const template = podTemplate("web", withConfigMap("conf"), withSecret("db"));
  const sources = [
    configMap("conf"),
    secret("db"),
    object("v1", "PodTemplate", "web", { template }),
  ];
  const { items, one } = await snapshot([...sources, rollout("v1", "PodTemplate")], SETTINGS);
  assert.match(configMapName({ spec: one("PodTemplate") }), /^conf-/);
  assert.ok(checksum({ spec: one("PodTemplate") }));
  assert.deepEqual((await snapshot(items.slice(0, -1), SETTINGS)).items, sources);
});

Deno.test("one that opts out, or is selected anyway, is as without the Rollout", async () => {
  for (const choice of ["true", "false"]) {
    const sources = SOURCES.with(2, annotated(WEB, { "precast.dev/snapshot": choice }));
    const { items } = await snapshot([...sources, rollout()], SETTINGS);
    assert.deepEqual(items.slice(0, -1), (await snapshot(sources, SETTINGS)).items);
  }
});

Deno.test("one that is absent is warned about", async () => {
  const { warnings } = await snapshot([rollout()], SETTINGS);
  assertMentions(warnings, "spec.workloadRef.name", "Deployment default/web is not in the input");
});
