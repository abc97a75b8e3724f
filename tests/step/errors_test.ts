import assert from "node:assert/strict";
import { setIn } from "../../src/data/path.ts";
import { parseYaml } from "../../src/yaml/read.ts";
import { testWith } from "../support/process.ts";
import { encrypt, SOPS_PROGRAMS } from "../support/sops.ts";
import { assertMentions, run } from "../support/run.ts";
import { assertRefused, container, copy, D, pipeline, render, stepObject } from "./support.ts";

const log = { log: {} };
const group = (fields) => ({ name: "copy", group: { key: "k", endOfGroup: "e", ...fields } });
const mount = { name: "cahce", mountPath: "/cache" };

const BAD_STEPS = {
  "no type": [{ name: "copy", filter: "" }, "has no type", "cat, container"],
  "two types": [copy({ map: "msg" }), "more than one type (cat, map)"],
  "a source with no kind": [copy({ sources: [{ name: "a" }] }), "sources[0]", "has no kind"],
  "a source with two": [copy({ sources: [{ http: {}, cron: { schedule: "s" } }] }), "(cron, http)"],
  "a sink with no kind": [copy({ sinks: [{}] }), "sinks[0]", "has no kind"],
  "a sink with two": [copy({ sinks: [{ ...log, stan: { subject: "s" } }] }), "(stan, log)"],
  "no input": [container({ in: { fifo: false } }), "container.in", "has no input"],
  "two inputs": [container({ in: { fifo: true, http: {} } }), "(fifo, http)"],
  "a missing field": [copy({ sinks: [{ kafka: {} }] }), "kafka.topic", "is required"],
  "a missing Kubernetes field": [copy({ volumes: [{ name: "v", nfs: {} }] }), "nfs.server"],
  "a missing minimum": [copy({ scale: {} }), "scale.minReplicas", "is required"],
  "an empty image": [container({ image: "" }), "image", "must not be empty"],
  "a number for a string": [container({ args: [1] }), "args[0]", "put it in quotes"],
  "a map for a list": [copy({ sinks: log }), "sinks", "must be a list"],
  "a string for a number": [copy({ tolerations: [{ tolerationSeconds: "1" }] }), "whole number"],
  "an unknown runtime": [{ name: "copy", handler: { runtime: "go", code: "" } }, '"go1-16"'],
  "an unknown format": [group({ format: "CSV" }), "format", '"CSV"'],
  "an unknown restartPolicy": [copy({ restartPolicy: "No" }), "restartPolicy", '"No"'],
  "an unknown field": [copy({ replica: 2 }), 'did you mean "replicas"'],
  "a field in a marker": [copy({ cat: { a: 1 } }), "cat.a", "unknown field"],
  "negative replicas": [copy({ replicas: -1 }), "replicas", "at least 0"],
  "a negative ratio": [copy({ scale: { minReplicas: 1, replicaRatio: -1 } }), "replicaRatio"],
  "parallel 0": [copy({ sinks: [{ stan: { subject: "s", parallel: 0 } }] }), "at least 1"],
  "a bad quantity": [copy({ volumes: [{ name: "v", emptyDir: { sizeLimit: "1GB" } }] }), '"1GB"'],
  "two sources of a name": [copy({ sources: [{ http: {} }, { http: {} }] }), "two sources"],
  "two sinks of a name": [copy({ sinks: [log, log] }), 'two sinks are named "default"'],
  "two volumes of a name": [copy({ volumes: [{ name: "v" }, { name: "v" }] }), "two volumes"],
  "the shared volume's name": [copy({ volumes: [{ name: "var-run-argo-dataflow" }] }), "is taken"],
  "a mount of no volume": [
    container({ volumeMounts: [mount] }, { volumes: [{ name: "cache" }] }),
    'no volume is named "cahce"; did you mean "cache"',
  ],
  "storage in no volume": [group({ storage: { name: "v" } }), "storage.name", "no volume"],
  "the pipeline label": [copy({ metadata: { labels: { [`${D}/pipeline-name`]: "" } } }), "remove"],
  "the step label": [copy({ metadata: { labels: { [`${D}/step-name`]: "a" } } }), "remove"],
  "the replica note": [copy({ metadata: { annotations: { [`${D}/replica`]: "1" } } }), "remove"],
  "the hash": [copy({ metadata: { annotations: { [`${D}/hash`]: "a" } } }), "remove"],
  "a long label": [copy({ metadata: { labels: { a: "x".repeat(64) } } }), "the limit is 63"],
  "a bad label key": [copy({ metadata: { labels: { "a b": "c" } } }), '"a b"'],
  "a bad account": [copy({ serviceAccountName: "Copy" }), "DNS subdomain"],
  "too many Pods": [copy({ replicas: 1001 }), "replicas", "1001 Pods; the limit is 1000"],
  "scaling to too many": [copy({ scale: { minReplicas: 1001 } }), "scale", "the limit is 1000"],
  "a fault at 0 replicas": [copy({ replicas: 0, expand: {} }), "more than one type"],
};

for (const [fault, [step, ...words]] of Object.entries(BAD_STEPS)) {
  Deno.test(`a step is refused for ${fault}`, () =>
    assertRefused([pipeline([step])], {}, "Pipeline shop/orders", 'step "copy"', ...words));
}

const BAD_SETTINGS = [
  [{ imageFormat: "quay.io/runner" }, "imageFormat", '"%s" once'],
  [{ imageFormat: "%s/%s" }, "imageFormat"],
  [{ imageFormat: "%s:%d" }, "imageFormat"],
  [{ pullPolicy: "always" }, "pullPolicy", '"Always"'],
  [{ updateInterval: "0s" }, "updateInterval", "above zero"],
  [{ updateInterval: "1d" }, "updateInterval", '"1d"'],
  [{ pending: { a: -1 } }, "pending.a", "at least 0"],
  [{ workload: "Deployment" }, "workload", '"StatefulSet"'],
  [{ bearerTokenSecret: { name: "A" } }, "bearerTokenSecret.name"],
  [{ bearerTokenSecret: { key: "a b" } }, "bearerTokenSecret.key"],
  [{ bearerToken: "x" }, "bearerToken", "unknown field"],
  [{ imagePullSecrets: ["A"] }, "imagePullSecrets[0]", "DNS subdomain"],
  [{ imagePullSecrets: [{ secret: "a" }] }, "imagePullSecrets[0].name", "is required"],
  [{ resources: { limits: {} } }, "resources.limits", "unknown field"],
  [{ resources: { main: { limits: { cpu: "-1" } } } }, "main.limits.cpu", "negative"],
  [{ resources: { init: { requests: { cpu: 2 }, limits: { cpu: 1 } } } }, "above the limit of 1"],
  [{ rbac: "yes please" }, "rbac", "true or false"],
];

Deno.test("a bad setting is refused, even with no step", async () => {
  for (const [settings, ...words] of BAD_SETTINGS) await assertRefused([], settings, ...words);
});

Deno.test("a name that the cluster would refuse is given with its limit", async () => {
  const named = (name, step) => [pipeline([copy(step)], { name })];
  const http = { sources: [{ http: {} }] };
  const stateful = { workload: "StatefulSet" };
  await assertRefused(named("a", { name: "Copy", replicas: 0 }), {}, '"a-Copy-0"', "subdomain");
  await assertRefused(named("a", { name: "c".repeat(64) }), {}, "name", "the limit is 63");
  await assertRefused(named("a".repeat(64)), {}, "pipeline's name", "the limit is 63");
  await assertRefused(named("1st", http), {}, 'Service\'s name "1st-copy"', "start with a letter");
  await assertRefused(named("a".repeat(59), http), {}, "Service's name", "the limit is 63");
  await assertRefused(named("a".repeat(48)), stateful, "StatefulSet's name", "the limit is 52");
  await assertRefused(named("a.b"), stateful, '"a.b-copy"', "DNS label");
  await render(named("a".repeat(47)), stateful);
  await render(named("1.st"));
});

Deno.test("a full name is unique in its namespace", async () => {
  const twins = [pipeline([copy()]), stepObject(copy({ replicas: 0 }))];
  await assertRefused(twins, {}, "Step shop/orders-copy", '"orders-copy"', "Pipeline shop/orders");
  await assertRefused([pipeline([copy(), copy()])], {}, "spec.steps[1]", '"orders-copy"');

  const homeless = [twins[0], stepObject(copy(), { namespace: undefined })];
  assert.equal((await render(homeless)).all("Pod").length, 2);
  await assertRefused(homeless, { defaultNamespace: "shop" }, '"orders-copy"');
});

Deno.test("the object around the steps is checked too", async () => {
  const good = pipeline([copy()]);
  await assertRefused([{ ...good, spec: undefined }], {}, "spec: is required");
  await assertRefused([{ ...good, spec: { step: [] } }], {}, 'did you mean "steps"');
  await assertRefused([{ ...good, steps: [] }], {}, "steps: unknown field");
  await assertRefused([{ ...good, metadata: { generateName: "a-" } }], {}, "metadata.name");
  await assertRefused([{ ...good, apiVersion: `${D}/v1` }], {}, "did you mean");
  await assertRefused([stepObject(undefined)], {}, "spec", "is required");
  const status = { lastScaledAt: "2021-02-30T00:00:00Z" };
  await assertRefused([stepObject(copy(), { status })], {}, 'step "copy"', "must be a time");
});

Deno.test("the faults of all steps are reported together", async () => {
  const steps = [{ name: "a" }, copy({ name: "b", replicas: "2" }), copy({ name: "c", map: "m" })];
  const { errors } = await run("step", [pipeline(steps)]);
  for (const name of ["a", "b", "c"]) assertMentions(errors, `step "${name}"`);
});

function pathsOf(value, path = []) {
  const entries = typeof value === "object" ? Object.entries(value) : [];
  const step = (key) => Array.isArray(value) ? Number(key) : key;
  return [path, ...entries.flatMap(([key, child]) => pathsOf(child, [...path, step(key)]))];
}

Deno.test("a value of the wrong type in any field is refused by its path", async () => {
  const object = parseYaml(Deno.readTextFileSync(`${import.meta.dirname}/every-field.json`));
  const paths = ["spec", "status"].flatMap((part) => pathsOf(object[part], [part]));
  const items = paths.map((path, i) =>
    setIn(setIn(object, path, [[true]]), ["metadata", "name"], `case${i}`)
  );
  const { errors } = await run("step", items);
  paths.forEach((path, i) => assertMentions(errors, `shop/case${i}:`, String(path.at(-1))));
});

Deno.test("a field of a later Dataflow release is told from a mistake", async () => {
  const later = [
    { name: "a", dedupe: {} },
    { name: "a", filter: { expression: "true" } },
    { name: "a", map: { expression: "msg" } },
    { name: "a", handler: { runtime: "golang1-17", code: "" } },
    copy({ scale: { desiredReplicas: "1" } }),
    copy({ sources: [{ kafka: { topic: "a", groupId: "b" } }] }),
  ];
  for (const step of later) await assertRefused([pipeline([step])], {}, "reads Dataflow v0.0.30");
  const delayed = { ...pipeline([]), spec: { deletionDelay: "1h" } };
  await assertRefused([delayed], {}, "deletionDelay", "reads Dataflow v0.0.30");
  await assertRefused([pipeline([copy({ replicas: "2" })])], {}, /not a string$/);
});

testWith(SOPS_PROGRAMS, "a Pipeline that SOPS has encrypted is refused", async () => {
  const source = pipeline([container({ env: [{ name: "TOKEN", value: "hunter2" }] })]);
  await assertRefused([await encrypt(source, "^value$")], {}, "shop/orders", "SOPS has encrypted");
});
