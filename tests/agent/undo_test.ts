// Rendering again: after edits, on rendered output, and with part of the package out of sight.
import assert from "node:assert/strict";
import { setIn } from "../../src/data/path.ts";
import { assertMentions } from "../support/run.ts";
import {
  agent,
  APP,
  injected,
  INJECTION,
  listing,
  LOCAL_CONFIG,
  names,
  namespace,
  podOf,
  RECORD,
  render,
  sidecarOf,
  STUB,
  workload,
} from "./fixtures.ts";

const daemonSetAgent = agent({ sidecar: { enabled: false } }, { name: "nodes" });
const applied = (items) => items.filter(({ metadata }) => !metadata.annotations?.[LOCAL_CONFIG]);

Deno.test("a render after an edit of the Agent equals a fresh one", async () => {
  const rich = agent({
    args: ["-v"],
    name_override: "old",
    resources: { limits: { cpu: 1 } },
    image: { pullSecrets: ["mirror"] },
    initContainers: [{ name: "fetch" }],
    extraEnvVars: [{ name: "A", value: "1" }, { name: "A", value: "$(A)2" }],
    extraEnvVarsCM: "env",
  });
  const workloads = [workload({ containers: [STUB, APP] }), workload({ kind: "CronJob" })];
  for (const edited of [agent(), agent({ sidecar: { enabled: false } }), listing("other")]) {
    const [marked, ...rest] = (await render([rich, ...workloads])).items;
    const again = await render([{ ...marked, spec: edited.spec }, ...rest]);
    assert.deepEqual(again.items, (await render([edited, ...workloads])).items);
  }
});

Deno.test("additions to a created container are carried over, and it stays created", async () => {
  const object = await injected(agent());
  sidecarOf(object).env.push({ name: "NODE_NAME", value: "mine" });
  Object.assign(sidecarOf(object), { workingDir: "/tmp" });

  const again = await injected(agent(), object, { nativeSidecar: "always" });
  const [sidecar] = podOf(again).spec.initContainers;
  assert.deepEqual(names(podOf(again).spec.containers), ["app"]);
  assert.deepEqual(sidecar.env.filter(({ name }) => name === "NODE_NAME"), [{
    name: "NODE_NAME",
    value: "mine",
  }]);
  assert.equal(sidecar.workingDir, "/tmp");
  assert.match(sidecar.image, /:latest$/);

  for (const items of [[listing("other"), again], [again]]) {
    const { one, warnings } = await render(items, { uninject: items.length === 1 });
    assert.deepEqual(one("Deployment"), workload());
    assertMentions(warnings, "shop/web", "by hand", "env, workingDir");
  }
});

Deno.test("undo ignores what is already gone, and keeps what the user has added", async () => {
  const object = await injected(agent());
  podOf(object).spec.containers.pop();
  podOf(object).spec.volumes.push({ name: "data" });
  const { one } = await render([object], { uninject: true });
  assert.deepEqual(one("Deployment"), workload({ volumes: [{ name: "data" }] }));
  const bare = await render([{ ...object, spec: { replicas: 1 } }], { uninject: true });
  assert.deepEqual(bare.items, [{ ...workload(), spec: { replicas: 1 } }]);
});

Deno.test("an unreadable record is an error", async () => {
  for (const record of ["{", "[]", "null", '{"env":"A"}', '{"fields":["name"]}', '{"x":1}', {}]) {
    const object = workload({ metadata: { annotations: { [RECORD]: record } } });
    assertMentions((await render([agent(), object])).errors, "shop/web", RECORD, "cannot read");
  }
});

Deno.test("uninject gives back all that went in", async () => {
  const sources = [agent(), workload(), workload({ kind: "Pod" })];
  const { items } = await render(sources);
  assert.deepEqual((await render(items, { uninject: true })).items, sources);
});

Deno.test("rendered output is left as it is, whichever other Agents it has", async () => {
  const canary = agent({}, { name: "canary" });
  for (const [others, settings] of [[[]], [[daemonSetAgent]], [[canary], { name: "edge" }]]) {
    const output = applied((await render([agent(), workload(), ...others], settings)).items);
    const { items, errors, warnings } = await render(output, settings);
    assert.deepEqual([items, errors, warnings], [output, [], []]);
  }
});

Deno.test("so is rendered output in which no generated ConfigMap names the Agent", async () => {
  const own = {
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: { name: STUB.name, namespace: "shop" },
  };
  for (const [more, settings] of [[[own]], [[], { configMap: false }]]) {
    const output = applied(
      (await render([agent(), daemonSetAgent, workload(), ...more], settings)).items,
    );
    const { items, warnings } = await render(output, settings);
    assert.deepEqual(items, output);
    assertMentions(warnings, "[agent/hidden-agent]");
  }
});

Deno.test("in a full view, deleting the Agent undoes its work", async () => {
  const { items } = await render([agent(), workload()]);
  const result = await render(applied(items), {}, "full");
  assert.deepEqual(result.all("ConfigMap"), []);
  assert.deepEqual(result.one("Deployment").spec, workload().spec);
});

Deno.test("under a selector the ConfigMap is updated, but never removed", async () => {
  const [marked, configMap, object] = (await render([agent(), workload()])).items;
  const edited = setIn(marked, ["spec", "config", "log", "level"], "debug");
  const optedOut = setIn(
    object,
    ["spec", "template", "metadata", "annotations", INJECTION],
    "false",
  );
  const { one } = await render([edited, configMap, optedOut], {}, "selection");
  assert.equal(sidecarOf(one("Deployment")), undefined);
  assert.match(one("ConfigMap").data["aperture-agent.yaml"], /debug/);
  const undone = await render([configMap, object], { uninject: true }, "selection");
  assert.equal(sidecarOf(undone.one("Deployment")), undefined);
  assert.deepEqual(undone.one("ConfigMap").data, configMap.data);
});

Deno.test("a selector that hides the Namespace does not remove the agent", async () => {
  const { items } = await render([listing("other"), namespace("shop", "enabled"), workload()]);
  const selected = items.filter(({ kind }) => kind !== "Namespace");
  const { one, warnings } = await render(selected, {}, "selection");
  assert.ok(sidecarOf(one("Deployment")));
  assertMentions(warnings, "shop/web", "stays injected", "Namespace");
  const fresh = await render([listing("other"), workload()], {}, "selection");
  assert.equal(sidecarOf(fresh.one("Deployment")), undefined);
});

Deno.test("a selector that hides the Agent in use does not remove the agent", async () => {
  const object = await injected(agent());
  const alone = await render([object], {}, "selection");
  assert.deepEqual(alone.one("Deployment").spec, object.spec);
  const { one, warnings } = await render([daemonSetAgent, object], {}, "selection");
  assert.deepEqual(one("Deployment").spec, object.spec);
  assertMentions(warnings, "left as it is", "the whole package");
});
