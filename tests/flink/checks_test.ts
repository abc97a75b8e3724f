import assert from "node:assert/strict";
import { render, testErrors } from "./support.ts";

const role = (taskManager, flinkVersion = "1.20") => ({
  base: { taskManager },
  job: { flinkVersion },
});
const job = (fields) => ({ base: { job: fields } });
const gcp = (serviceAccount) => ({ base: { gcpConfig: { serviceAccount } } });

testErrors([
  [{ job: { image: "" } }, "streams/orders", "image.name", "required"],
  [{ job: { flinkVersion: "" }, base: { flinkVersion: "one" } }, "flinkVersion", "not a version"],
  [role({ podLabels: { a: "b c" } }), "taskManager.podLabels.a"],
  [job({ podAnnotations: { "a/b/c": "" } }), 'job.podAnnotations["a/b/c"]'],
  [role({ resources: { requests: {} } }), "taskManager.resources", "cpu above zero"],
  [role({ resources: { limits: { memory: 0 } } }), "taskManager.resources", "memory above zero"],
  [
    role({ resources: { limits: { cpu: 2, memory: 1 } } }),
    "requests.cpu",
    "(4) exceeds the limit (2)",
  ],
  [
    {
      ...role({ resources: { requests: { cpu: 1, memory: "2Gi" } } }),
      job: { taskManager: { resource: { memory: "2G" } } },
    },
    "spec.taskManager.resource.memory",
    "exceeds",
  ],
  [role({ ports: { data: 6122 } }), "taskManager.ports", "duplicate port 6122"],
  [role({ extraPorts: [{ name: "rpc", containerPort: 1 }] }), "extraPorts[0]", '"rpc"'],
  [{ base: { jobManager: { extraPorts: [{ containerPort: 8081 }] } } }, "extraPorts[0]", "8081"],
  [role({ memoryOffHeapRatio: 0 }), "memoryOffHeapRatio", "before 1.10"],
  [role({ memoryOffHeapMin: "1M" }), "memoryOffHeapMin", "before 1.10"],
  [role({ memoryProcessRatio: 101 }), "memoryProcessRatio", "0 to 100"],
  [role({ memoryProcessRatio: 80 }, "1.9"), "memoryProcessRatio", "1.10 or later"],
  [role({ memoryOffHeapRatio: -1 }, ""), "memoryOffHeapRatio", "0 to 100"],
  [role({ resources: { limits: { memory: "512Mi" } } }, ""), "memoryOffHeapMin", "600M"],
  [
    role(
      { resources: { requests: { cpu: 1, memory: "1G" }, limits: {} }, memoryOffHeapMin: "1Gi" },
      "1.9",
    ),
    "memoryOffHeapMin",
    "(1G)",
  ],
  [role({ replicas: 0 }), "taskManager.replicas", "at least 1"],
  [{ job: { jarFiles: ["/a.jar", "/b.jar"] } }, "job.jarFile"],
  [job({ parallelism: 0 }), "job.parallelism", "at least 1"],
  [job({ restartPolicy: "Always" }), "job.restartPolicy", "FromSavepointOnFailure"],
  [job({ restartPolicy: "FromSavepointOnFailure" }), "maxStateAgeToRestoreSeconds"],
  [job({ takeSavepointOnUpdate: false }), "maxStateAgeToRestoreSeconds"],
  [job({ cancelRequested: true }), "job.cancelRequested", "job-cancel"],
  [
    { job: { flinkCluster: { spec: { job: { parallelism: 0 } } } } },
    "spec.flinkCluster.spec.job.parallelism",
  ],
  [{ base: { hadoopConfig: { mountPath: "/h" } } }, "hadoopConfig.configMapName"],
  [gcp({ keyFile: "k", mountPath: "/a" }), "serviceAccount.secretName", "required"],
  [gcp({ secretName: "s", keyFile: "k", mountPath: "/a/k" }), "mountPath", "keyFile"],
  [{ ...job({ parallelism: 0 }), target: "FlinkDeployment" }, "job.parallelism", "at least 1"],
]);

Deno.test("what lies just inside each rule passes", async () => {
  const twoJars = { jarFiles: ["/a.jar", "/b.jar"] };
  const inputs = [
    { metadata: { name: "a".repeat(40), annotations: { "Example.com/a": "b c" } } },
    {
      metadata: { name: "a".repeat(48) },
      base: { taskManager: { deploymentType: "Deployment" }, job: { mode: "Application" } },
    },
    role({ memoryOffHeapMin: 0, memoryProcessRatio: 100 }, "v1.10.0+build.1"),
    role({ memoryOffHeapMin: "4Gi", memoryOffHeapRatio: 100 }, "1.9.3-rc1"),
    role({ ports: { data: 1 }, extraPorts: [{ containerPort: 6121 }, { containerPort: 8081 }] }),
    role({ resources: { limits: { cpu: "4000m", memory: "2Gi" } } }),
    job({ restartPolicy: "FromSavepointOnFailure", maxStateAgeToRestoreSeconds: 0 }),
    job({ cancelRequested: false }),
    { ...job({ mode: "Application" }), job: twoJars },
    { ...job({ pyModule: "orders" }), job: twoJars },
    { ...job({ parallelism: 0 }), job: { parallelism: 1 } },
  ];
  for (const input of inputs) assert.deepEqual((await render(input)).errors, []);
});

Deno.test("a bad label is reported once, where it was written", async () => {
  const { errors } = await render({ metadata: { labels: { team: "a b" } } });
  assert.equal(errors.length, 1);
  assert.match(errors[0], /metadata\.labels\.team/);
});
