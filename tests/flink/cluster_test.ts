import assert from "node:assert/strict";
import { assertMentions, run } from "../support/run.ts";
import { CONTROL, flinkJob, JAR, render, specOf, STAGED, testErrors } from "./support.ts";

const resources = { requests: { cpu: "4" }, limits: { memory: "4Gi" } };
const savepoints = { job: { savepointsDir: "gs://state" } };

Deno.test("a minimal job gives exactly the built-in cluster, whatever empty values are set", async () => {
  const empty = { ports: {}, volumes: [], podLabels: {}, nodeSelector: [] };
  const noisy = {
    envFrom: [],
    logConfig: {},
    taskManager: empty,
    job: { resources: { limits: {} } },
  };
  for (const base of [undefined, noisy]) {
    const { one, warnings } = await render({ base });
    assert.deepEqual(one("FlinkCluster").spec, {
      flinkVersion: "1.20",
      image: { name: "flink" },
      serviceAccountName: "default",
      envVars: [STAGED],
      jobManager: { resources },
      taskManager: { replicas: 1, resources },
      job: { jarFile: JAR, className: "Orders" },
    });
    assert.deepEqual(warnings, []);
  }
});

Deno.test("false, 0 and meaningful empty maps pass through", async () => {
  const base = { recreateOnUpdate: false, revisionHistoryLimit: 0, podDisruptionBudget: {} };
  const volumes = [{ name: "cache", emptyDir: {} }];
  const spec = await specOf({ base: { ...base, jobManager: { ingress: {}, volumes } } });
  assert.partialDeepStrictEqual(spec, base);
  assert.deepEqual(spec.jobManager, { resources, ingress: {}, volumes });
});

Deno.test("a given requests or limits map replaces the built-in one", async () => {
  const { taskManager } = await specOf({
    base: { taskManager: { resources: { requests: {}, limits: { cpu: 0.5, memory: "2Gi" } } } },
  });
  assert.deepEqual(taskManager.resources, { limits: { cpu: "500m", memory: "2Gi" } });
});

Deno.test("maps may be lists of one-key maps, and hold numbers and booleans", async () => {
  const spec = await specOf({
    base: { flinkProperties: [{ a: 1 }, { b: true }], job: { nodeSelector: [{ spot: false }] } },
    flinkPropertiesOverride: [{ c: 2n ** 60n }],
  });
  assert.deepEqual(spec.flinkProperties, { a: "1", b: "true", c: "1152921504606846976" });
  assert.deepEqual(spec.job.nodeSelector, { spot: "false" });
});

Deno.test("the default cluster's labels and annotations lie under the job's", async () => {
  const metadata = { name: "other", labels: { team: "a", env: "prod" }, annotations: { x: "1" } };
  const { one } = await render({
    defaultFlinkCluster: { metadata },
    metadata: { labels: { team: "b" }, annotations: { "config.k8s.io/owning-inventory": "i" } },
    job: { flinkProperties: { labels: "{{.Labels}}" } },
  });
  const cluster = one("FlinkCluster", "orders");
  assert.deepEqual(cluster.metadata.labels, { team: "b", env: "prod" });
  assert.deepEqual(cluster.spec.job.podAnnotations, { x: "1" });
  assert.equal(cluster.spec.flinkProperties.labels, "map[env:prod team:b]");
});

Deno.test("a job's flinkCluster merges maps, replaces lists, and touches no other job", async () => {
  const [TZ, KEY] = [{ name: "TZ", value: "UTC" }, { name: "KEY", value: "k" }];
  const overlay = { image: { name: "loses" }, envVars: [KEY], job: { fromSavepoint: "gs://sp" } };
  const { one } = await run("flink", [
    flinkJob({ flinkCluster: { spec: overlay } }),
    flinkJob({}, { name: "refunds" }),
  ], { settings: { defaultFlinkCluster: { spec: { envVars: [TZ], ...savepoints } } } });
  const [own, other] = [one("FlinkCluster", "orders").spec, one("FlinkCluster", "refunds").spec];
  assert.deepEqual([own.envVars, other.envVars], [[KEY, STAGED], [TZ, STAGED]]);
  assert.deepEqual(own.job, { ...other.job, fromSavepoint: "gs://sp" });
  assert.equal(other.job.fromSavepoint, undefined);
  assert.equal(own.image.name, "flink");
});

Deno.test("only winning property values are rendered, and only once", async () => {
  const { flinkProperties } = await specOf({
    base: { flinkProperties: { a: "{{broken" } },
    job: { flinkProperties: { a: '{{"{{.X}}"}}', "{{.K}}": "{{/* none */}}" } },
  });
  assert.deepEqual(flinkProperties, { a: "{{.X}}", "{{.K}}": "" });
});

Deno.test("__proto__ and constructor are plain keys", async () => {
  const keys = JSON.parse('{"__proto__": "a", "constructor": "b"}');
  const { flinkProperties } = await specOf({
    base: { flinkProperties: keys },
    job: { flinkCluster: { spec: { flinkProperties: keys } } },
  });
  assert.deepEqual(Object.entries(flinkProperties).sort(), Object.entries(keys));
});

Deno.test("with no namespace, templates read defaultNamespace and the output has none", async () => {
  const { one } = await render({
    metadata: { namespace: null },
    defaultNamespace: "staging",
    job: { flinkProperties: { dir: "{{.Namespace}}" } },
  });
  assert.equal(one("FlinkCluster").metadata.namespace, undefined);
  assert.equal(one("FlinkCluster").spec.flinkProperties.dir, "staging");
});

Deno.test("init containers see the artifacts by scheme", async () => {
  const args = ["{{.ArtifactsByScheme}}", '{{index .ArtifactsByScheme "s3"}}'];
  const { job } = await specOf({
    job: { jarFiles: ["GS://b", "c.jar", "gs://a"] },
    base: { job: { jarFile: "/job.jar", initContainers: [{ name: "fetch", args }] } },
  });
  assert.deepEqual(job.initContainers[0].args, ["map[:[c.jar] gs:[GS://b gs://a]]", "[]"]);
});

Deno.test("a disk keeps claims that are still mounted, and replaces its namesake", async () => {
  const claims = (...names) => names.map((name) => ({ metadata: { name } }));
  const tmp = { name: "old", mountPath: "/tmp" };
  const claimsAfter = async (taskManager) => {
    const job = { taskManager: { resource: { persistentVolume: { size: "1Gi" } } } };
    const spec = await specOf({
      job,
      base: { taskManager },
      flinkPropertiesOverride: { "io.tmp.dirs": "/x" },
    });
    assert.equal(spec.flinkProperties["io.tmp.dirs"], "/tmp");
    return spec.taskManager.volumeClaimTemplates.map(({ metadata }) => metadata.name);
  };
  const role = { volumeClaimTemplates: claims("old", "pvc-tm"), volumeMounts: [tmp] };
  const user = [{ name: "user", volumeMounts: [tmp] }];
  assert.deepEqual(await claimsAfter(role), ["pvc-tm"]);
  for (
    const use of [{ sidecars: user }, { initContainers: user }, {
      volumeMounts: [tmp, { ...tmp, mountPath: "/b" }],
    }]
  ) {
    assert.deepEqual(await claimsAfter({ ...role, ...use }), ["pvc-tm", "old"]);
  }
});

Deno.test("control, as a field or an annotation, marks the cluster alone and warns", async () => {
  for (
    const input of [{ job: { control: "savepoint" } }, {
      metadata: { annotations: { [CONTROL]: "savepoint" } },
    }]
  ) {
    const { one, warnings } = await render({ ...input, base: savepoints });
    assert.equal(one("FlinkCluster").metadata.annotations[CONTROL], "savepoint");
    assert.deepEqual(one("FlinkCluster").spec, await specOf({ base: savepoints }));
    assertMentions(warnings, "control", "remove");
  }
});

Deno.test("savepointGeneration reaches the job with no warning", async () => {
  const { one, warnings } = await render({ job: { savepointGeneration: 3 }, base: savepoints });
  assert.equal(one("FlinkCluster").spec.job.savepointGeneration, 3);
  assert.deepEqual(warnings, []);
});

Deno.test("no version is an error, which can be ignored", async () => {
  const input = { job: { flinkVersion: null } };
  assertMentions((await render(input)).errors, "flinkVersion", "1.9");
  assert.equal((await specOf({ ...input, ignore: ["flink/no-version"] })).flinkVersion, "");
});

Deno.test("what the CRD does not allow is an error, which can be ignored", async () => {
  const base = { envVar: "x", jobManager: { replicas: 2 } };
  const ignore = ["flink/unknown-field", "flink/job-manager-replicas"];
  assert.equal((await specOf({ base, ignore })).envVar, "x");
  const { errors } = await render({ base });
  assertMentions(errors, "spec.envVar", 'did you mean "envVars"');
  assertMentions(errors, "jobManager.replicas", "only 1");
});

testErrors([
  [{ job: { flinkProperties: { "a.b": "{{.Job}}" } } }, 'spec.flinkProperties["a.b"]', "Job"],
  [{ flinkPropertiesOverride: { a: "{{" } }, "streams/orders", "flinkPropertiesOverride.a"],
  [
    { metadata: { namespace: null }, base: { flinkProperties: { a: "{{.Namespace}}" } } },
    "defaultFlinkCluster.spec.flinkProperties.a",
    "defaultNamespace",
  ],
  [{ job: { control: "stop" } }, "spec.control", "job-cancel"],
  [{ metadata: { annotations: { [CONTROL]: "stop" } } }, CONTROL, "job-cancel"],
  [
    { job: { control: "job-cancel" }, metadata: { annotations: { [CONTROL]: "savepoint" } } },
    "spec.control",
    "differs",
  ],
  [{ job: { control: "savepoint" } }, "spec.control", "savepointsDir"],
  [{ job: { savepointGeneration: 1 } }, "spec.savepointGeneration", "savepointsDir"],
]);
