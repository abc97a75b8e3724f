import assert from "node:assert/strict";
import { assertMentions, objects } from "../support/run.ts";
import { CONTROL, render, specOf, STAGED, testErrors } from "./support.ts";

const target = "FlinkDeployment";
const [full] = objects(Deno.readTextFileSync(new URL("full.yaml", import.meta.url)));

const hadoop = {
  volume: { name: "hadoop-config-volume", configMap: { name: "hadoop" } },
  mount: { name: "hadoop-config-volume", mountPath: "/etc/hadoop/conf", readOnly: true },
};
const gcp = {
  volume: { name: "gcp-service-account-volume", secret: { secretName: "gcp" } },
  mount: { name: "gcp-service-account-volume", mountPath: "/etc/gcp/", readOnly: true },
};
const env = [
  { name: "TZ", value: "UTC" },
  STAGED,
  { name: "HADOOP_CONF_DIR", value: "/etc/hadoop/conf" },
  { name: "GOOGLE_APPLICATION_CREDENTIALS", value: "/etc/gcp/key.json" },
];
const main = { name: "flink-main-container", env, envFrom: full.envFrom };
const imagePullSecrets = [{ name: "registry" }];

Deno.test("the cluster's and the job's fields are converted", async () => {
  const { one, warnings } = await render({
    target,
    base: full,
    job: { flinkVersion: "v1.18.1", savepointGeneration: 4 },
  });
  const { jobManager: _, taskManager: __, ...spec } = one(target).spec;
  assert.deepEqual(spec, {
    flinkVersion: "v1_18",
    image: "flink",
    imagePullPolicy: "IfNotPresent",
    serviceAccount: "flink",
    flinkConfiguration: {
      "state.checkpoints.dir": "gs://checkpoints",
      "state.savepoints.dir": "gs://savepoints",
      "kubernetes.jobmanager.cpu.limit-factor": "2.5",
      "kubernetes.rest-service.exposed.type": "Headless_ClusterIP",
      "kubernetes.operator.periodic.savepoint.interval": "600s",
    },
    logConfiguration: full.logConfig,
    ingress: {
      template: "orders.example.com",
      annotations: { auth: "sso" },
      tls: [{ hosts: ["orders.example.com"], secretName: "wildcard" }],
    },
    job: {
      jarURI: "local:///jars/job.jar",
      entryClass: "Orders",
      state: "running",
      upgradeMode: "savepoint",
      initialSavepointPath: "gs://savepoints/7",
      allowNonRestoredState: false,
      savepointTriggerNonce: 4,
    },
  });
  assert.deepEqual(warnings, []);
});

Deno.test("the job manager takes on the job's volumes and init containers", async () => {
  const jars = { name: "jars", mountPath: "/jars" };
  const [wait, fetch] = [...full.jobManager.initContainers, ...full.job.initContainers];
  assert.deepEqual((await specOf({ target, base: full })).jobManager, {
    replicas: 1,
    resource: { cpu: 0.4, memory: "2000000000" },
    podTemplate: {
      spec: {
        initContainers: [
          { ...wait, env: [...wait.env, ...env.slice(1)], volumeMounts: [hadoop.mount, gcp.mount] },
          { ...fetch, env, volumeMounts: [...fetch.volumeMounts, jars, gcp.mount] },
        ],
        containers: [{ ...main, volumeMounts: [jars, hadoop.mount, gcp.mount] }],
        volumes: [{ name: "jars", emptyDir: {} }, hadoop.volume, gcp.volume],
        imagePullSecrets,
      },
    },
  });
});

Deno.test("a role's fields make its Pod template", async () => {
  const role = full.taskManager;
  const { nodeSelector, affinity, tolerations, securityContext, hostAliases } = role;
  const volumeClaimTemplate = {
    metadata: { labels: { backup: "daily" } },
    spec: role.volumeClaimTemplates[0].spec,
  };
  assert.deepEqual((await specOf({ target, base: full })).taskManager, {
    replicas: 1,
    resource: { cpu: 2, memory: "1536Mi" },
    podTemplate: {
      metadata: { labels: { tier: "worker" }, annotations: { scrape: "true" } },
      spec: {
        containers: [{
          ...main,
          ports: role.extraPorts,
          resources: { limits: { "ephemeral-storage": "1Gi" } },
          volumeMounts: [...role.volumeMounts, hadoop.mount, gcp.mount],
          livenessProbe: role.livenessProbe,
          readinessProbe: role.readinessProbe,
        }, ...role.sidecars],
        volumes: [{ name: "state", ephemeral: { volumeClaimTemplate } }, hadoop.volume, gcp.volume],
        imagePullSecrets,
        nodeSelector,
        affinity,
        tolerations,
        securityContext,
        hostAliases,
      },
    },
  });
});

Deno.test("only one of parallelism and replicas is written", async () => {
  const both = (parallelism, replicas) => ({ job: { parallelism }, taskManager: { replicas } });
  const twoSlots = { "taskmanager.numberOfTaskSlots": 2 };
  const rows = [
    [{}, undefined, 1],
    [{ base: both(6) }, 6, undefined],
    [{ base: both(3, 3) }, 3, undefined],
    [{ base: both(6), job: { taskManager: { replicas: 2 } } }, undefined, 2],
    [{ base: both(null, 2), job: { parallelism: 8 } }, 8, undefined],
    [{ base: both(null, 2), job: { flinkCluster: { spec: both(8) } } }, 8, undefined],
    [
      { job: { parallelism: 5, taskManager: { replicas: 3 }, flinkProperties: twoSlots } },
      5,
      undefined,
    ],
  ];
  for (const [input, ...expected] of rows) {
    const { job, taskManager } = await specOf({ target, ...input });
    assert.deepEqual([job.parallelism, taskManager.replicas], expected);
  }
});

Deno.test("job-cancel suspends the job, with no annotation", async () => {
  const { one, warnings } = await render({
    target,
    base: full,
    metadata: { annotations: { [CONTROL]: "job-cancel" } },
  });
  assert.equal(one(target).spec.job.state, "suspended");
  assert.ok(!JSON.stringify(one(target)).includes(CONTROL));
  assert.deepEqual(warnings, []);
});

Deno.test("the default service account and stateless upgrades give warnings", async () => {
  const { one, warnings } = await render({ target });
  assert.equal(one(target).spec.job.upgradeMode, "stateless");
  assertMentions(warnings, "serviceAccount", '"default"');
  assertMentions(warnings, "savepointsDir", "loses the job's state");
});

Deno.test("a property may repeat what a field gives", async () => {
  const flinkProperties = { "kubernetes.rest-service.exposed.type": "LoadBalancer" };
  const spec = await specOf({
    target,
    base: { flinkProperties, jobManager: { accessScope: "External" } },
  });
  assert.deepEqual(spec.flinkConfiguration, flinkProperties);
});

const manager = (jobManager, job = {}) => ({ base: { jobManager, job } });
const job = (fields) => manager({}, fields);

testErrors([
  [{ job: { flinkVersion: "" } }, "flinkVersion", "1.15"],
  [{ job: { flinkVersion: "1.14.6" } }, "spec.flinkVersion", "1.15"],
  [{ job: { flinkVersion: "1.21" } }, "spec.flinkVersion", "1.20"],
  [{ job: { jarFiles: ["/my job.jar"] } }, "spec.jarFiles", "%20"],
  [{ job: { jarFiles: ["/a.jar", "/b.jar"] } }, "spec.jarFiles", "job.jarFile"],
  [{ job: { image: "" } }, "image.name", "required"],
  [{ job: { savepointGeneration: 1 } }, "spec.savepointGeneration", "savepointsDir"],
  [
    { job: { taskManager: { resource: { memory: "512Mi" } } } },
    "spec.taskManager.resource.memory",
    "a task manager cannot start in 512Mi",
  ],
  [
    { job: { flinkCluster: { spec: { jobManager: { replicas: 2 } } } } },
    "spec.flinkCluster.spec.jobManager.replicas",
    "high availability",
  ],
  [{ job: { flinkVersion: "1.18" } }, "jarFile", "1.19"],
  [{ job: { jarFiles: ["orders.jar"] } }, "jarFile", "absolute"],
  [
    { job: { control: "savepoint" }, ...job({ savepointsDir: "gs://b" }) },
    "spec.control",
    "savepointGeneration",
  ],
  [{ job: { flinkProperties: { "kubernetes.cluster-id": "a" } } }, "kubernetes.cluster-id"],
  [
    {
      job: { flinkProperties: { "state.savepoints.dir": "a" } },
      ...job({ savepointsDir: "gs://b" }),
    },
    "state.savepoints.dir",
    "job.savepointsDir",
  ],
  [
    { job: { parallelism: 4, taskManager: { replicas: 2 } } },
    "parallelism",
    "taskManager.replicas",
  ],
  [
    {
      job: {
        parallelism: 1,
        taskManager: { replicas: 1 },
        flinkProperties: { "taskmanager.numberOfTaskSlots": 0 },
      },
    },
    "numberOfTaskSlots",
    "above zero",
  ],
  [{ base: { logConfig: { "log4j.properties": "" } } }, "log4j.properties", "logback-console.xml"],
  [
    { base: { recreateOnUpdate: false } },
    "defaultFlinkCluster.spec.recreateOnUpdate",
    "no counterpart",
  ],
  [{ base: { image: { tag: "1" } } }, "spec.image.tag", "unknown field"],
  [manager({ ports: { ui: 80 } }), "jobManager.ports", "no counterpart"],
  [manager({ accessScope: "VPC" }), "accessScope", "VPC"],
  [manager({ ingress: {} }), "ingress.hostFormat", "required"],
  [manager({ livenessProbe: { periodSeconds: 5 } }), "livenessProbe", "handler"],
  [manager({ resources: { requests: { cpu: 1, memory: "1Gi" } } }), "requests.memory", "4Gi"],
  [
    manager({ sidecars: [{ name: "flink-main-container" }] }),
    "sidecars[0]",
    "flink-main-container",
  ],
  [
    manager({ volumes: [{ name: "a" }] }, { volumes: [{ name: "a", emptyDir: {} }] }),
    "job.volumes[0]",
    "jobManager.volumes[0]",
  ],
  [
    manager({ volumeMounts: [{ name: "a", mountPath: "/a" }] }, {
      volumeMounts: [{ name: "b", mountPath: "/a" }],
    }),
    "job.volumeMounts[0]",
    '"/a"',
  ],
  [
    manager({ initContainers: [{ name: "a" }] }, { initContainers: [{ name: "a", image: "b" }] }),
    "job.initContainers[0]",
  ],
  [job({ savepointsDir: "gs://savepoints" }), "savepointsDir", "state.checkpoints.dir"],
  [job({ autoSavepointSeconds: 60 }), "autoSavepointSeconds", "savepointsDir"],
  [job({ mode: "Detached" }), "job.mode", "Application"],
  [job({ podLabels: { a: "b" } }), "job.podLabels", "no counterpart"],
  [job({ resources: { limits: { cpu: 1 } } }), "job.resources", "no counterpart"],
], { target });
