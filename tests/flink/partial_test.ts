// The setting defaultFlinkDeployment and the job's flinkDeployment.
import assert from "node:assert/strict";
import { Ajv } from "ajv";
import { SCHEMAS, writeJsonSchema } from "../../src/review/schema.ts";
import { assertMentions, precastConfig } from "../support/run.ts";
import { flinkJob, render, specOf, STAGED, testErrors } from "./support.ts";

const target = "FlinkDeployment";
const MAIN = "flink-main-container";

/** `defaults` and `own` are the specs of the two partial FlinkDeployments. */
const partials = (defaults, own = {}, job = {}) => ({
  target,
  defaultFlinkDeployment: { spec: defaults },
  job: { ...job, flinkDeployment: { spec: own } },
});
const pod = (spec) => ({ podTemplate: { spec } });
const main = (fields) => pod({ containers: [{ name: MAIN, ...fields }] });

Deno.test("they say what a FlinkCluster cannot, and the job's wins", async () => {
  const { one, warnings } = await render(partials(
    {
      mode: "native",
      flinkConfiguration: { state: { "checkpoints.dir": "gs://state/{{.ClusterName}}" } },
      ingress: { template: "{{name}}.example.com", className: "nginx" },
      job: { upgradeMode: "last-state" },
    },
    { mode: "standalone", ingress: { className: "internal" }, restartNonce: 2n ** 60n },
  ));
  const { mode, flinkConfiguration, ingress, job, restartNonce } = one(target).spec;
  assert.deepEqual([mode, job.upgradeMode, restartNonce], ["standalone", "last-state", 2n ** 60n]);
  assert.deepEqual(flinkConfiguration, { "state.checkpoints.dir": "gs://state/orders" });
  assert.deepEqual(ingress, { template: "{{name}}.example.com", className: "internal" });
  assert.deepEqual(warnings, []);
});

Deno.test("they can give all that is required, and no main class is", async () => {
  const { one, warnings } = await render(partials(
    { image: "flink:2.2", flinkVersion: "v2_2", serviceAccount: "flink" },
    {
      job: { jarURI: "local:///job.jar", upgradeMode: "stateless" },
      jobManager: { resource: { memory: "2048m" } },
    },
    { mainClass: null, jarFiles: null, image: null, flinkVersion: null },
  ));
  const { job, jobManager } = one(target).spec;
  assert.deepEqual(job, { jarURI: "local:///job.jar", state: "running", upgradeMode: "stateless" });
  assert.deepEqual(jobManager.resource, { cpu: 4, memory: "2048m" });
  assert.deepEqual(warnings, []);
});

Deno.test("the template for both roles goes into each, and its lists merge by key", async () => {
  const logs = { name: "logs", image: "shipper", args: ["-v"] };
  const [kafka, tuning] = [{ secretRef: { name: "kafka" } }, { configMapRef: { name: "tuning" } }];
  const valueFrom = { fieldRef: { fieldPath: "metadata.name" } };
  const spec = await specOf({
    base: { envVars: [{ name: "ID", value: "1" }], envFrom: [kafka] },
    ...partials(
      pod({
        containers: [logs, {
          name: MAIN,
          env: [{ name: "TZ", value: "UTC" }],
          envFrom: [tuning, kafka],
        }],
        volumes: [{ name: "data", emptyDir: {} }],
        tolerations: [{ key: "spot" }],
      }),
      {
        taskManager: pod({
          containers: [
            { name: "logs", args: ["-q"], resources: { requests: { cpu: 0.1 } } },
            { name: MAIN, env: [{ name: "ID", valueFrom }] },
          ],
          volumes: [{ name: "data", hostPath: { path: "/ssd" } }],
          tolerations: [{ key: "ssd" }],
        }),
      },
    ),
  });
  const flink = (id) => ({
    name: MAIN,
    env: [{ name: "ID", ...id }, STAGED, { name: "TZ", value: "UTC" }],
    envFrom: [kafka, tuning],
  });
  assert.equal(spec.podTemplate, undefined);
  assert.deepEqual(spec.jobManager.podTemplate.spec, {
    containers: [flink({ value: "1" }), logs],
    volumes: [{ name: "data", emptyDir: {} }],
    tolerations: [{ key: "spot" }],
  });
  assert.deepEqual(spec.taskManager.podTemplate.spec, {
    containers: [flink({ valueFrom }), {
      ...logs,
      args: ["-q"],
      resources: { requests: { cpu: "100m" } },
    }],
    volumes: [{ name: "data", hostPath: { path: "/ssd" } }],
    tolerations: [{ key: "spot" }, { key: "ssd" }],
  });
});

Deno.test("null removes a value, and $patch an entry of a list", async () => {
  const spec = await specOf(partials(
    {
      ingress: { template: "a.example.com" },
      flinkConfiguration: { "metrics.a": 1, "metrics.b": 2, "restart-strategy": "none", kept: 3 },
      ...pod({
        nodeSelector: { pool: "a", job: "b" },
        containers: [{ name: "logs" }, { name: MAIN, tty: true }],
      }),
    },
    {
      ingress: null,
      flinkConfiguration: { metrics: null, "restart-strategy": { type: null } },
      jobManager: { resource: { cpu: null } },
      ...pod({
        nodeSelector: { job: null },
        containers: [
          { name: "logs", $patch: "delete" },
          { name: "absent", $patch: "delete" },
          { name: MAIN, tty: null, env: [{ name: "STAGED_JARS", $patch: "delete" }] },
        ],
      }),
    },
  ));
  assert.equal(spec.ingress, undefined);
  assert.deepEqual(spec.flinkConfiguration, { kept: "3" });
  assert.deepEqual(spec.jobManager, {
    resource: { memory: "4Gi" },
    ...pod({ nodeSelector: { pool: "a" }, containers: [{ name: MAIN }] }),
  });
});

Deno.test("a heading with nothing under it removes nothing", async () => {
  const defaults = { flinkConfiguration: { a: "b" } };
  const blank = {
    flinkConfiguration: null,
    job: null,
    podTemplate: null,
    taskManager: { podTemplate: { spec: null } },
  };
  for (const own of [null, blank]) {
    assert.deepEqual(await specOf(partials(defaults, own)), await specOf(partials(defaults)));
  }
});

Deno.test("the last place that gives a parallelism or replicas decides both", async () => {
  const scale = (parallelism, replicas) => ({ job: { parallelism }, taskManager: { replicas } });
  const rows = [
    [partials(scale(6)), 6, undefined],
    [partials(scale(6), scale(undefined, 2)), undefined, 2],
    [partials(scale(undefined, 2), scale(6)), 6, undefined],
    [partials({}, scale(6, 2)), 6, 2],
    [
      partials({ flinkConfiguration: { "taskmanager.numberOfTaskSlots": 3 } }, {}, {
        parallelism: 6,
        taskManager: { replicas: 2 },
      }),
      6,
      undefined,
    ],
  ];
  for (const [input, ...expected] of rows) {
    const { job, taskManager } = await specOf(input);
    assert.deepEqual([job.parallelism, taskManager.replicas], expected);
  }
  assertMentions(
    (await render(partials({}, scale(6, 2)))).warnings,
    "spec.job.parallelism",
    "no effect",
  );
});

Deno.test("a default that replaces a job's field is an error, which can be ignored", async () => {
  const input = partials(
    {
      image: "other",
      taskManager: { replicas: 3 },
      flinkConfiguration: { "state.backend.type": "a" },
    },
    { job: { entryClass: "Orders", args: ["new"] } },
    { parallelism: 2, args: ["old"], flinkProperties: { "state.backend": "b" } },
  );
  assert.equal((await specOf({ ...input, ignore: ["flink/ignored-field"] })).image, "other");
  const { errors, warnings } = await render(input);
  assert.equal(errors.length, 3, errors.join("\n"));
  assertMentions(errors, ": spec.image:", "setting defaultFlinkDeployment.spec.image");
  assertMentions(
    errors,
    ": spec.parallelism:",
    "defaultFlinkDeployment.spec.taskManager.replicas",
  );
  assertMentions(warnings, ": spec.args:", "spec.flinkDeployment.spec.job.args");
  assertMentions(errors, ': spec.flinkProperties["state.backend"]:', '["state.backend.type"]');
});

Deno.test("no default changes a job's metadata, or keeps it from stopping", async () => {
  const wave = "argocd.argoproj.io/sync-wave";
  const { one } = await render({
    target,
    metadata: { labels: { team: "a" }, annotations: { [wave]: "2" } },
    job: { control: "job-cancel" },
    defaultFlinkDeployment: {
      metadata: {
        labels: { team: "none", tier: "b" },
        annotations: { [wave]: "1", "config.kubernetes.io/local-config": "true" },
      },
      spec: { job: { state: "running" } },
    },
  });
  const { metadata, spec } = one(target);
  assert.deepEqual(metadata.labels, { team: "a", tier: "b" });
  assert.equal(metadata.annotations[wave], "2");
  assert.equal(metadata.annotations["config.kubernetes.io/local-config"], undefined);
  assert.equal(spec.job.state, "suspended");
});

Deno.test("TLS hosts are real ones", async () => {
  const useTls = (hostFormat) => ({
    target,
    base: { jobManager: { ingress: { hostFormat, useTls: true } } },
  });
  const rows = [
    [useTls("{{name}}.{{namespace}}.example.com"), ["orders.streams.example.com"]],
    [useTls("https://{{NAME}}.example.com:8443/ui"), ["orders.example.com"]],
    [useTls("/{{namespace}}/{{name}}"), undefined],
    [{ ...useTls("a.example.com"), ...partials({ ingress: { template: "b.example.com" } }) }, [
      "b.example.com",
    ]],
    [partials({ ingress: { template: "/", tls: [{ hosts: ["{{name}}.io", "*.io"] }] } }), [
      "orders.io",
      "*.io",
    ]],
    [{ ...useTls("{{namespace}}.io"), metadata: { namespace: null }, defaultNamespace: "live" }, [
      "live.io",
    ]],
  ];
  for (const [input, hosts] of rows) {
    assert.deepEqual((await specOf(input)).ingress.tls[0].hosts, hosts);
  }
  const { errors } = await render({ ...useTls("{{namespace}}.io"), metadata: { namespace: null } });
  assertMentions(errors, "ingress.useTls", "defaultNamespace");
});

Deno.test("the JSON Schemas cover both", () => {
  const isValid = new Ajv({ strictTypes: false }).compile(
    JSON.parse(writeJsonSchema([...SCHEMAS.values()])),
  );
  const inBoth = (spec) => [
    isValid(flinkJob({ mainClass: undefined, flinkDeployment: { spec } })),
    isValid(precastConfig({ flink: { defaultFlinkDeployment: { spec } } })),
  ];
  const good = {
    ingress: null,
    flinkConfiguration: { a: { b: [1] } },
    ...main({ env: [{ name: "A", $patch: "delete" }] }),
  };
  assert.deepEqual(inBoth(good), [true, true]);
  for (
    const bad of [
      { job: { upgradeMode: "last" } },
      { modes: "native" },
      { restartNonce: "1" },
      main({ envs: [] }),
    ]
  ) {
    assert.deepEqual(inBoth(bad), [false, false], JSON.stringify(bad));
  }
});

const IN_JOB = ": spec.flinkDeployment.spec.";
const IN_SETTINGS = "defaultFlinkDeployment.spec.";

testErrors([
  [
    partials({}, { job: { upgrademode: "savepoint" } }),
    `${IN_JOB}job.upgrademode`,
    'did you mean "upgradeMode"',
  ],
  [partials({ mode: "reactive" }), `${IN_SETTINGS}mode`, '"standalone"'],
  [
    partials({}, pod({ nodeSelectors: {} })),
    `${IN_JOB}podTemplate.spec.nodeSelectors`,
    "unknown field",
  ],
  [partials({}, main({ env: [{ name: "N", value: 1 }] })), "containers[0].env[0].value", "quotes"],
  [partials({}, main({ resources: { limits: { memory: "64m" } } })), "limits.memory", "write 64Mi"],
  [
    partials({}, { taskManager: { resource: { ephemeralStorage: "500m" } } }),
    "ephemeralStorage",
    "write 500Mi",
  ],
  [partials({}, pod({ volumes: [{ $patch: "replace" }] })), 'volumes[0]["$patch"]', '"delete"'],
  [
    partials({}, { podTemplate: { metadata: { labels: { a: "b c" } } } }),
    `${IN_JOB}podTemplate.metadata.labels.a`,
  ],
  [
    { target, job: { flinkDeployment: { metadata: { name: "other" } } } },
    "metadata.name",
    "unknown field",
  ],
  [
    partials({ job: { upgradeMode: "last-state" } }),
    `setting ${IN_SETTINGS}job.upgradeMode`,
    "checkpoints.dir",
  ],
  [
    partials({ jobManager: { replicas: 1 } }, { jobManager: { replicas: 2 } }),
    `${IN_JOB}jobManager.replicas`,
    "high availability",
  ],
  [
    partials({ taskManager: { resource: { memory: "1.5Gi" } } }),
    `${IN_SETTINGS}taskManager.resource.memory`,
    "1536m",
  ],
  [partials({}, { flinkConfiguration: { a: "{{.B}}" } }), `${IN_JOB}flinkConfiguration.a`],
  [partials({}, { ingress: { className: "nginx" } }), "ingress", "required"],
  [partials({}, { job: { jarURI: "/job.jar" } }), `${IN_JOB}job.jarURI`, "scheme"],
  [
    partials({}, { job: { parallelism: 2 }, flinkConfiguration: { "parallelism.default": 3 } }),
    `${IN_JOB}flinkConfiguration["parallelism.default"]`,
    "spec.flinkDeployment.spec.job.parallelism",
  ],
  [{ job: { flinkDeployment: { spec: {} } } }, "spec.flinkDeployment", "flink.target"],
  [{ defaultFlinkDeployment: { spec: {} } }, "spec.flink.defaultFlinkDeployment", "flink.target"],
]);
