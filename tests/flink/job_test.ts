import assert from "node:assert/strict";
import * as z from "zod/mini";
import { flinkJob as schema } from "../../src/functions/flink/schema/job.ts";
import { uriScheme, validateUri } from "../../src/functions/flink/values.ts";
import { assertMentions, run } from "../support/run.ts";
import { flinkJob, JAR, render, specOf, testErrors } from "./support.ts";

const sized = (resource) => ({ job: { taskManager: { resource } } });

testErrors([
  [{ job: { mainClass: "" } }, "FlinkJob streams/orders", "spec.mainClass", "is required"],
  [{ job: { jarFiles: [] } }, "spec.jarFiles", "jflyte.artifacts"],
  [{ job: { jarFiles: JAR } }, "spec.jarFiles", "must be a list"],
  [{ job: { jarFiles: [JAR, JAR] } }, "spec.jarFiles[1]", "repeated"],
  [{ job: { jarFiles: [""] } }, "spec.jarFiles[0]", "empty"],
  [{ job: { jarFiles: ["gs://a b/c"] } }, "spec.jarFiles[0]", "space"],
  [{ job: { jflyte: { artifacts: [{ name: "a" }] } } }, "artifacts[0].location", "required"],
  [{ job: { args: ["--n", 3] } }, "spec.args[1]", "quotes"],
  [{ job: { image: { name: "flink" } } }, "spec.image", "must be a string"],
  [{ job: { flinkVersion: 1.2 } }, "spec.flinkVersion", "quotes"],
  [{ job: { flinkVersion: "latest" } }, "spec.flinkVersion", "not a version"],
  [{ job: { flinkProperties: { a: { b: [{}] } } } }, "spec.flinkProperties.a.b", "only strings"],
  [{ job: { parallelism: -1 } }, "spec.parallelism", "0 to 2147483647"],
  [{ job: { parallelism: 1.5 } }, "spec.parallelism", "whole number"],
  [{ job: { parallelism: 2n ** 60n } }, "spec.parallelism", "whole number"],
  [{ job: { taskManager: { replicas: "2147483648" } } }, "spec.taskManager.replicas"],
  [{ job: { jobManager: { replicas: 1 } } }, "spec.jobManager.replicas", "unknown field"],
  [{ job: { paralellism: 2 } }, 'did you mean "parallelism"'],
  [{ job: { flinkCluster: { job: {} } } }, "spec.flinkCluster.job", "unknown field"],
  [sized({ cpu: "" }), "spec.taskManager.resource.cpu", "cannot parse"],
  [sized({ cpu: "1KK" }), "spec.taskManager.resource.cpu", '"1KK"'],
  [sized({ cpu: { string: "1KK" } }), "spec.taskManager.resource.cpu", '"1KK"'],
  [sized({ cpu: true }), "spec.taskManager.resource.cpu", "must be a quantity"],
  [sized({ memory: "-1Gi" }), "spec.taskManager.resource.memory", "negative"],
  [sized({ memory: "2048m" }), "spec.taskManager.resource.memory", "write 2048Mi"],
  [{ ...sized({ memory: { string: "2000m" } }), target: "FlinkDeployment" }, "write 2000Mi"],
  [sized({ memory: "2g" }), "resource.memory", "write 2Gi"],
  [sized({ memory: "512 MB" }), "resource.memory", "write 512Mi"],
  [sized({ persistentVolume: { size: "500m" } }), "persistentVolume.size", "write 500Mi"],
  [
    { base: { jobManager: { resources: { limits: { memory: "1024m" } } } } },
    "jobManager.resources.limits.memory",
    "write 1024Mi",
  ],
  [
    {
      base: {
        jobManager: { sidecars: [{ name: "a", resources: { requests: { memory: "64m" } } }] },
      },
    },
    "sidecars[0].resources.requests.memory",
    "write 64Mi",
  ],
  [sized({ persistentVolume: {} }), "persistentVolume.size", "required"],
  [sized({ persistentVolume: { size: 0 } }), "persistentVolume.size", "above zero"],
  [sized({ persistentVolume: { size: 1, type: "NVME" } }), "persistentVolume.type", "PD_SSD"],
  [{ metadata: { name: "1st" } }, "metadata.name", "start with a letter"],
  [{ metadata: { name: "a".repeat(41) } }, "metadata.name", "the limit is 40"],
  [
    { metadata: { name: "a".repeat(42) }, base: { taskManager: { deploymentType: "Deployment" } } },
    "the limit is 41",
  ],
  [{ metadata: { name: "a".repeat(46) }, target: "FlinkDeployment" }, "metadata.name", "45"],
  [{ metadata: { namespace: "Streams" } }, "metadata.namespace", "DNS label"],
  [{ metadata: { labels: { tier: 1 } } }, "metadata.labels.tier", "quotes"],
  [{ target: "Flink" }, "flink.target", "FlinkDeployment"],
  [{ base: { envVars: [{ name: "N", value: 1 }] } }, "envVars[0].value", "quotes"],
  [{ base: { taskManager: { volumes: { name: "a" } } } }, "taskManager.volumes", "a list"],
]);

Deno.test("zero values count as not given", async () => {
  const zeros = {
    args: [],
    serviceAccount: "",
    flinkProperties: null,
    parallelism: "0",
    control: "",
    savepointGeneration: 0,
    kubernetesClusterName: "",
    jflyte: { artifacts: [], index_file_location: "gs://jars/index.json" },
    taskManager: { replicas: 0, resource: { cpu: 0, memory: "0Gi" } },
  };
  const { one, warnings } = await render({ job: zeros });
  assert.deepEqual(one("FlinkCluster").spec, await specOf());
  assert.deepEqual(warnings, []);
});

Deno.test("protobuf's other spellings are read", async () => {
  const resource = {
    cpu: { string: "0.5" },
    memory: 2e9,
    persistentVolume: { type: 1, size: 1e3 },
  };
  const { job, taskManager } = await specOf({
    job: { parallelism: "8", taskManager: { replicas: "2", resource } },
  });
  assert.equal(job.parallelism, 8);
  assert.equal(taskManager.replicas, 2);
  assert.deepEqual(taskManager.resources, { requests: { cpu: "500m" }, limits: { memory: "2G" } });
  assert.equal(taskManager.volumeClaimTemplates[0].spec.storageClassName, "pd-ssd");
});

Deno.test("the thousandths in which Kubernetes writes a fraction of a byte are no mistake", async () => {
  const { taskManager } = await specOf(sized({ memory: "2254857830400m" }));
  assert.deepEqual(taskManager, (await specOf(sized({ memory: "2.1Gi" }))).taskManager);
});

Deno.test("fields that the plugin never reads give a warning", async () => {
  const { warnings } = await render({
    job: { kubernetesClusterName: "eu-1", kubernetesClusterRegion: "europe-west1" },
  });
  assertMentions(warnings, "spec.kubernetesClusterName", "no effect");
  assertMentions(warnings, "spec.kubernetesClusterRegion", "no effect");
});

Deno.test("the faults of all jobs are reported together", async () => {
  const { errors } = await run("flink", [
    flinkJob({ mainClass: null, jarFiles: null }, { name: "a.b" }),
    flinkJob({ image: null, flinkProperties: { a: "{{", b: "{{.B}}" } }),
  ]);
  assert.equal(errors.length, 6, errors.join("\n"));
});

Deno.test("URI references", () => {
  const good = ["a.jar", "/a b.jar", "GS://b/a%20", "http://u:p@[::1]:80/a?%", "h://x:/a", "a/b:c"];
  const bad = ["a\n", "a%2.jar", "h://a b/", "h://a:b/", "h://[::1]:x", "1a:b", ":a", "//a:b"];
  assert.deepEqual(good.filter(validateUri), []);
  assert.deepEqual(bad.filter(validateUri), bad);
  assert.deepEqual(["GS://b/a", "s3+x:a", "/a:b"].map(uriScheme), ["gs", "s3+x", ""]);
});

Deno.test("the JSON Schema describes every field of the spec", () => {
  const { spec } = z.toJSONSchema(schema, { io: "input", unrepresentable: "any" }).properties;

  assert.equal(spec.properties.mainClass.type, "string");
  for (const [name, field] of Object.entries(spec.properties)) assert.ok(field.description, name);
});
