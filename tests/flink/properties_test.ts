// Flink's options: their forms, and the fields that stand for them.
import assert from "node:assert/strict";
import { answer, resourceList } from "../support/run.ts";
import { flinkJob, render, specOf, testErrors } from "./support.ts";

const target = "FlinkDeployment";
const properties = (flinkProperties, job = {}) => ({ job: { flinkProperties, ...job } });

Deno.test("nested maps are joined with dots, and lists with semicolons", async () => {
  const nested = {
    "high-availability": { type: "kubernetes", "a.b": { c: 1 } },
    tags: ["x", 2],
    none: [],
  };
  const flat = {
    "high-availability.type": "kubernetes",
    "high-availability.a.b.c": "1",
    tags: "x;2",
  };
  assert.deepEqual((await specOf(properties(nested))).flinkProperties, flat);
  assert.deepEqual((await specOf({ flinkPropertiesOverride: nested })).flinkProperties, flat);
  assert.deepEqual(
    (await specOf({ target, base: { flinkProperties: [nested] } })).flinkConfiguration,
    flat,
  );
});

Deno.test("a dotted setting is one key, even where another key starts with it", async () => {
  const data = { "flinkPropertiesOverride.a.b": "1.10", "flinkPropertiesOverride.a.b.c": "on" };
  const config = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "settings" }, data };
  const { one } = await answer(resourceList([flinkJob()], config), { command: "flink" });
  assert.deepEqual(one("FlinkCluster").spec.flinkProperties, { "a.b": "1.10", "a.b.c": "on" });
});

Deno.test("no job gets round an override, by another name or by its flinkDeployment", async () => {
  const flinkPropertiesOverride = { "state.backend": "rocksdb", "a.b": "kept" };
  const flinkConfiguration = { "state.backend.type": "mine", a: null };
  const spec = await specOf({
    target,
    flinkPropertiesOverride,
    ...properties({ "state.backend.type": "hashmap" }, {
      flinkDeployment: { spec: { flinkConfiguration } },
    }),
  });
  assert.deepEqual(spec.flinkConfiguration, { "state.backend.type": "rocksdb", "a.b": "kept" });
});

Deno.test("a property beats a built-in value", async () => {
  const { serviceAccount, jobManager, taskManager, job } = await specOf({
    target,
    ...properties({
      "taskmanager.memory.process.size": "16g",
      "parallelism.default": 8,
      "kubernetes.taskmanager.cpu": 0.5,
      "kubernetes.service-account": "flink",
      "kubernetes.jobmanager.replicas": 2,
      "high-availability": "kubernetes",
      "jobmanager.memory.heap.size": "8g",
      "execution.savepoint.path": "gs://savepoints/7",
    }),
  });
  assert.deepEqual([taskManager.replicas, taskManager.resource], [undefined, {
    cpu: 0.5,
    memory: "16g",
  }]);
  assert.deepEqual([jobManager.replicas, jobManager.resource], [2, { cpu: 4 }]);
  assert.deepEqual([job.parallelism, job.initialSavepointPath], [8, "gs://savepoints/7"]);
  assert.equal(serviceAccount, "flink");
});

Deno.test("a property changes no field that it agrees with, nor a default property a job's field", async () => {
  const job = { parallelism: 8, taskManager: { resource: { memory: "2Gi" } } };
  const rows = [
    [{}, {
      job: {
        flinkProperties: { "parallelism.default": 1, "taskmanager.memory.process.size": "4096m" },
      },
    }],
    [{}, properties({ "taskmanager.memory.flink.size": "3300m" })],
    [
      { job },
      properties({ "parallelism.default": 8, "taskmanager.memory.process.size": "2g" }, job),
    ],
    [{ job }, {
      job,
      base: {
        flinkProperties: { "parallelism.default": 2, "taskmanager.memory.process.size": "1g" },
      },
    }],
  ];
  for (const [plain, input] of rows) {
    const { flinkConfiguration: _, ...fields } = await specOf({ target, ...input });
    assert.deepEqual(fields, await specOf({ target, ...plain }));
  }
});

Deno.test("a directory for savepoints counts under any of its names", async () => {
  for (const name of ["state.savepoints.dir", "execution.checkpointing.savepoint-dir"]) {
    const flinkProperties = {
      [name]: "gs://b",
      "kubernetes.operator.periodic.savepoint.interval": "1h",
    };
    const { errors } = await render({
      target,
      ...properties(flinkProperties, { savepointGeneration: 1 }),
    });
    assert.deepEqual(errors, []);
  }
});

Deno.test("a job that checkpoints keeps its state in an upgrade, unless told otherwise", async () => {
  const checkpoints = { "state.checkpoints.dir": "gs://c" };
  const both = { ...checkpoints, "execution.checkpointing.savepoint-dir": "gs://s" };
  const flinkDeployment = { spec: { job: { upgradeMode: "stateless" } } };
  const rows = [
    [properties(both), "savepoint"],
    [properties(checkpoints), "last-state"],
    [properties(both, { flinkDeployment }), "stateless"],
  ];
  for (const [input, upgradeMode] of rows) {
    const { one, warnings } = await render({ target, base: { serviceAccountName: "a" }, ...input });
    assert.deepEqual([one(target).spec.job.upgradeMode, warnings], [upgradeMode, []]);
  }
});

const autoscaler = (options) => properties({ "job.autoscaler": { enabled: true, ...options } });

Deno.test("an option of an autoscaler feature that is off may hold anything", async () => {
  const options = { "memory.tuning.overhead": 2, "scaling.effectiveness.threshold": 2 };
  assert.deepEqual((await render({ target, ...autoscaler(options) })).errors, []);
});

testErrors([
  [autoscaler({ "memory.heap-usage.threshold": 90 }), "heap-usage.threshold", "from 0 to 1"],
  [autoscaler({ "memory.gc-pressure.threshold": -1 }), "gc-pressure.threshold", "from 0 to 1"],
  [autoscaler({ "memory.tuning": { enabled: true, overhead: 2 } }), "overhead", "from 0 to 1"],
  [
    autoscaler({ "scaling.effectiveness": { "detection.enabled": true, threshold: 2 } }),
    "effectiveness.threshold",
    "from 0 to 1",
  ],
], { target });

testErrors([
  [
    properties({ "state.backend": "a", "state.backend.type": "b" }),
    '["state.backend.type"]',
    "same option",
  ],
  [properties({ "a.b": 1, a: { b: 2 } }), "spec.flinkProperties.a.b", "same option"],
]);

testErrors([
  [
    properties({ "execution.checkpointing.savepoint-dir": "gs://a" }, {
      flinkCluster: { spec: { job: { savepointsDir: "gs://b" } } },
    }),
    'spec.flinkProperties["execution.checkpointing.savepoint-dir"]',
    "job.savepointsDir",
  ],
  [
    properties({ "parallelism.default": 8 }, { parallelism: 2 }),
    '["parallelism.default"]',
    "spec.parallelism",
  ],
  [
    properties({ "parallelism.default": 8 }, { taskManager: { replicas: 2 } }),
    '["parallelism.default"]',
    "spec.taskManager.replicas",
  ],
  [
    {
      ...properties({ "taskmanager.memory.process.size": "16g" }),
      base: { taskManager: { resources: { limits: { memory: "2Gi" } } } },
    },
    '["taskmanager.memory.process.size"]',
    "setting defaultFlinkCluster.spec.taskManager.resources.limits.memory",
  ],
  [
    { flinkPropertiesOverride: { "kubernetes.container.image": "approved" } },
    'setting flinkPropertiesOverride["kubernetes.container.image"]',
    "spec.image",
  ],
  [properties({ "parallelism.default": "many" }), '["parallelism.default"]', "not a valid value"],
  [properties({ "parallelism.default": 0 }), '["parallelism.default"]', "at least 1"],
  [
    properties({ "taskmanager.memory.process.size": "512m" }),
    '["taskmanager.memory.process.size"]',
    "cannot start in 512Mi",
  ],
  [
    properties({ "taskmanager.memory.managed.size": "8g" }),
    '["taskmanager.memory.managed.size"]',
    "cannot start in 4096Mi",
  ],
  [
    properties({ "taskmanager.network.memory.min": "64Mi" }),
    '["taskmanager.network.memory.min"]',
    "Flink's units",
  ],
  [
    properties({ "kubernetes.jobmanager.replicas": 2 }),
    '["kubernetes.jobmanager.replicas"]',
    "high availability",
  ],
  [
    properties({ "kubernetes.operator.periodic.savepoint.interval": "1h" }),
    'spec.flinkProperties["kubernetes.operator.periodic.savepoint.interval"]',
    "savepointsDir",
  ],
], { target });
