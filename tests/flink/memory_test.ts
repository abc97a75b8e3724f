// The size of a job's Pods, and whether Flink can start in them.
import assert from "node:assert/strict";
import { render, specOf, testErrors } from "./support.ts";

const sized = (memory, flinkProperties = {}, flinkVersion = "1.20") => ({
  job: { flinkVersion, flinkProperties, taskManager: { resource: { memory } } },
});
const PROCESS = "taskmanager.memory.process.size";

// Spotify's operator gives Flink 80% of the Pod's memory, unless an option gives the total.
testErrors([
  [sized("4Gi", { [PROCESS]: "6g" }), `spec.flinkProperties["${PROCESS}"]`, "limit (4Gi)"],
  [sized("4Gi", { "jobmanager.memory.process.size": "4097m" }), "jobmanager.memory", "limit (4Gi)"],
  [sized("4Gi", { [PROCESS]: "2Gi" }), PROCESS, "Flink's units"],
  [sized("4Gi", { [PROCESS]: "900m" }), PROCESS, "cannot start in 900Mi"],
  [sized("1226Mi"), "spec.taskManager.resource.memory", "cannot start in 981Mi", "80% of 1226Mi"],
  [sized("4Gi", { "taskmanager.memory.flink.size": "3500m" }), "flink.size", "cannot start"],
  [sized("4Gi", { "taskmanager.memory.size": "3g" }), '["taskmanager.memory.size"]', "managed"],
  [{ base: { jobManager: { memoryProcessRatio: 10 } } }, "a job manager cannot start", "10%"],
  [sized("16Gi", { "taskmanager.memory.network.min": "2g" }, "1.16"), "above its max (1024Mi)"],
]);

Deno.test("memory that Flink can start in passes for Spotify's operator", async () => {
  const noLimit = { resources: { requests: { cpu: 1, memory: "2Gi" }, limits: {} } };
  const inputs = [
    sized("1227Mi"),
    sized("1Gi", { [PROCESS]: "1g" }),
    sized("4Gi", { [PROCESS]: "2g" }),
    sized("16Gi", { "taskmanager.memory.network.min": "2g" }, "1.17"),
    sized("700Mi", {}, "1.9"),
    { base: { taskManager: noLimit }, job: { flinkProperties: { [PROCESS]: "3g" } } },
  ];
  for (const input of inputs) assert.deepEqual((await render(input)).errors, []);
});

const target = "FlinkDeployment";
const partial = (taskManager, flinkConfiguration) => ({
  spec: { taskManager, flinkConfiguration },
});
const sizes = (defaults, own, flinkConfiguration) => ({
  target,
  defaultFlinkDeployment: partial(defaults),
  job: { flinkDeployment: partial(own, flinkConfiguration) },
});
const requirements = (requests, limits) => ({ resources: { requests, limits } });
const [CPU_FACTOR, MEMORY_FACTOR] = ["cpu", "memory"].map((name) =>
  `kubernetes.taskmanager.${name}.limit-factor`
);

Deno.test("a role's resources are written in the form that every operator reads", async () => {
  const defaults = requirements({ cpu: 1, memory: "2048m" }, { cpu: 2 });
  const rows = [
    [sizes({}, requirements({ memory: "2Gi" })), { cpu: 4, memory: "2Gi" }],
    [sizes({}, requirements({}, { cpu: "500m", memory: "1.5Gi" })), { cpu: 0.5, memory: "1536Mi" }],
    [sizes(defaults), { cpu: 1, memory: "2048m" }, { [CPU_FACTOR]: "2" }],
    [
      sizes(defaults, requirements({ cpu: 0.5 }, { memory: "3Gi" })),
      { cpu: 0.5, memory: "2048m" },
      { [CPU_FACTOR]: "4", [MEMORY_FACTOR]: "1.5" },
    ],
    [sizes(defaults, requirements({}, { cpu: null })), { cpu: 1, memory: "2048m" }],
    [sizes(defaults, { resource: { cpu: 3 } }), { cpu: 3, memory: "2048m" }],
    [sizes({ resource: { cpu: 3, memory: "3g" } }, requirements({ cpu: 1 })), {
      cpu: 1,
      memory: "3g",
    }],
    [
      {
        ...sizes({}, requirements({}, { cpu: 2 })),
        base: { taskManager: { resources: { limits: { cpu: 8, memory: "4Gi" } } } },
      },
      { cpu: 2, memory: "4Gi" },
      { [CPU_FACTOR]: "1" },
    ],
  ];
  for (const [input, resource, options] of rows) {
    const { taskManager, flinkConfiguration } = await specOf(input);
    assert.deepEqual([taskManager.resource, flinkConfiguration], [resource, options]);
    assert.equal(taskManager.resources, undefined);
  }
});

Deno.test("resources other than CPU and memory go to Flink's container", async () => {
  const [requests, limits] = [{ "ephemeral-storage": "5Gi" }, { "nvidia.com/gpu": "1" }];
  const { taskManager } = await specOf(sizes({}, requirements({ ...requests, cpu: 1 }, limits)));
  assert.deepEqual(taskManager.podTemplate.spec.containers[0].resources, { requests, limits });
});

const REQUESTS = "spec.flinkDeployment.spec.taskManager.resources.requests";

testErrors([
  [sizes({}, requirements({ memory: "512m" })), `${REQUESTS}.memory`, "cannot start in 512Mi"],
  [sizes({}, requirements({ memory: "lots" })), `${REQUESTS}.memory`],
  [sizes({}, requirements({ cpu: 3 }, { cpu: 2 })), `${REQUESTS}.cpu`, "at most the limit (2)"],
  [sizes({}, requirements({ memory: "2g" }), { [PROCESS]: "3g" }), PROCESS, `${REQUESTS}.memory`],
  [sizes({}, requirements({ cpu: 1 }, { cpu: 2 }), { [CPU_FACTOR]: 3 }), CPU_FACTOR, "differs"],
  [sizes({}, { resource: { cpu: 1 }, ...requirements({ cpu: 1 }) }), "resources", "keep one"],
]);
