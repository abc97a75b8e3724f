// The well-known kinds beyond Kubernetes' own. What each controller does is taken from its source.
import assert from "node:assert/strict";
import { recommend } from "../../src/functions/snapshot/recommend.ts";
import { judgeRollout } from "../../src/review/effects/rolling.ts";
import { flinkJob } from "../flink/support.ts";
import { assertMentions, run } from "../support/run.ts";
import { ALL, checksum, CONFIG_MAPS, COPIES, object, snapshot } from "./fixtures.ts";
import { byEnvFrom, conf, container, effects, mount, template, toItems, volume } from "./pods.ts";

const POD = template(byEnvFrom());
const make = (apiVersion, kind, spec) => object(apiVersion, kind, "web", { spec });
const kruise = (kind, spec = {}) =>
  make("apps.kruise.io/v1beta1", kind, { template: POD, ...spec });
const knative = (name?) =>
  make("serving.knative.dev/v1", "Service", {
    template: { ...POD, metadata: { ...POD.metadata, ...name && { name } } },
  });
const openShift = (triggers?) =>
  make("apps.openshift.io/v1", "DeploymentConfig", { template: POD, triggers });
const scaledJob = (rollout?) =>
  make("keda.sh/v1alpha1", "ScaledJob", { jobTargetRef: { template: POD }, rollout });
const flinkDeployment = (spec) => make("flink.apache.org/v1beta1", "FlinkDeployment", spec);
const flinkCluster = (spec) => make("flinkoperator.k8s.io/v1beta1", "FlinkCluster", spec);

const IF_POSSIBLE = { updateStrategy: { type: "InPlaceIfPossible" } };

/** Each with the effect of an edit when it is not selected, and when it is. */
const CASES = [
  [knative(), "stale", "rolls"],
  [knative("web-v1"), "stale", "stale"],
  [openShift(), "stale", "rolls"],
  [openShift([{ type: "ImageChange" }]), "stale", "stale"],
  [scaledJob(), "next-run", "rolls"],
  [scaledJob({ strategy: "gradual" }), "next-run", "next-run"],
  [kruise("CloneSet"), "stale", "rolls"],
  [kruise("CloneSet", IF_POSSIBLE), "stale", "rolls"],
  [kruise("CloneSet", { updateStrategy: { type: "InPlaceOnly" } }), "stale", "stale"],
  [kruise("CloneSet", { replicas: 4, updateStrategy: { partition: "50%" } }), "stale", "stale"],
  [
    kruise("StatefulSet", { updateStrategy: { rollingUpdate: { paused: true } } }),
    "stale",
    "stale",
  ],
  [
    kruise("DaemonSet", { updateStrategy: { rollingUpdate: IF_POSSIBLE.updateStrategy } }),
    "stale",
    "rolls",
  ],
  [
    kruise("UnitedDeployment", {
      template: { cloneSetTemplate: { spec: { template: POD, ...IF_POSSIBLE } } },
    }),
    "stale",
    "rolls",
  ],
  [
    kruise("AdvancedCronJob", { template: { jobTemplate: { spec: { template: POD } } } }),
    "next-run",
    "next-run",
  ],
  [kruise("BroadcastJob"), "stale", "stale"],
  [flinkDeployment({ podTemplate: POD }), "stale", "rolls"],
  [
    flinkDeployment({
      podTemplate: { spec: { volumes: [volume()] } },
      taskManager: {
        podTemplate: { spec: { containers: [container({ volumeMounts: [mount()] })] } },
      },
    }),
    "refreshed",
    "rolls",
  ],
  [
    flinkDeployment({ flinkConfiguration: { "kubernetes.hadoop.conf.config-map.name": "conf" } }),
    "refreshed",
    "rolls",
  ],
  [flinkCluster({ envFrom: POD.spec.containers[0].envFrom }), "stale", "rolls"],
  [flinkCluster({ hadoopConfig: { configMapName: "conf" } }), "refreshed", "rolls"],
];

Deno.test("each kind is selected, rolls where its controller allows, and can be undone", async () => {
  for (const [written, unselected, selected] of CASES) {
    const [old, current] = ["1", "2"].map((a) =>
      JSON.parse(JSON.stringify([conf({ a }), written]))
    );
    const title = JSON.stringify(written);
    assert.deepEqual(effects(old, current), [`${unselected} a`], title);
    for (const settings of [ALL, COPIES]) {
      const [before, after] = [await snapshot(old, settings), await snapshot(current, settings)];
      assert.deepEqual(effects(before.items, after.items), [`${selected} a`], title);
      assert.deepEqual((await snapshot(after.items, settings)).items, after.items, title);
      const [, undone] = (await snapshot(after.items, {})).items.filter(({ immutable }) =>
        !immutable
      );
      assert.deepEqual(undone, current[1], title);
    }
  }
});

Deno.test("a workload whose update would be refused, or restart nothing, is warned about", async () => {
  for (
    const web of [
      knative("web-v1"),
      kruise("CloneSet", { updateStrategy: { type: "InPlaceOnly" } }),
    ]
  ) {
    const { items, warnings } = await snapshot([conf({ a: "1" }), web]);
    assert.deepEqual(items[1], web);
    assertMentions(warnings, "ConfigMap/conf", "[snapshot/cannot-roll]");
  }
});

Deno.test("pods that are updated in place get the checksum as a variable too", async () => {
  const web = (await snapshot([conf({ a: "1" }), kruise("CloneSet", IF_POSSIBLE)])).one("CloneSet");
  assert.deepEqual(web.spec.template.spec.containers[0].env, [
    { name: "PRECAST_CONFIGMAP_CHECKSUM", value: checksum(web, CONFIG_MAPS) },
  ]);
});

Deno.test("a change that a controller makes without new pods does not roll", () => {
  const verdict = (make, before, after) => judgeRollout(...toItems([make(before), make(after)]));
  const labelled = (app) =>
    kruise("CloneSet", { ...IF_POSSIBLE, template: template(POD.spec, app) });
  const autoscaler = (enabled) => ({ flinkConfiguration: { job: { autoscaler: { enabled } } } });
  assert.equal(verdict(labelled, "a", "b"), "no");
  assert.equal(verdict(flinkDeployment, { image: "1" }, { image: "2" }), "yes");
  assert.equal(
    verdict(flinkDeployment, {}, { flinkConfiguration: { "state.backend": "a" } }),
    "yes",
  );
  assert.equal(verdict(flinkDeployment, {}, autoscaler(true)), "no");
  assert.equal(verdict(flinkDeployment, { job: {} }, { job: { upgradeMode: "savepoint" } }), "no");
  assert.equal(verdict(flinkCluster, { job: {} }, { job: { savepointGeneration: 2 } }), "no");
  assert.equal(verdict(flinkCluster, { job: {} }, { job: { jarFile: "new.jar" } }), "yes");
});

Deno.test("what flink writes rolls, and init sees that coming", async () => {
  const { envFrom } = POD.spec.containers[0];
  const job = flinkJob({ flinkCluster: { spec: { envFrom } } }, { namespace: "default" });
  for (const target of ["FlinkCluster", "FlinkDeployment"]) {
    const spec = { functions: ["flink", "snapshot"], flink: { target }, snapshot: ALL };
    const render = async (items) => (await run(undefined, items, { spec, view: "full" })).items;
    const [before, after] = [
      await render([conf({ a: "1" }), job]),
      await render([conf({ a: "2" }), job]),
    ];
    assert.deepEqual(effects(before, after), ["rolls a"]);
    assert.deepEqual(await render(before.with(0, conf({ a: "2" }))), after);
  }
  assert.ok(recommend(toItems([conf({ a: "1" }), job]), "salt"));
  assert.equal(recommend(toItems([job]), "salt"), undefined);
});

Deno.test("a FlinkDeployment reads the Secrets that its options name", () => {
  const secret = (n) => object("v1", "Secret", "db", { stringData: { a: n, b: n } });
  const edit = (kubernetes) => {
    const web = flinkDeployment({ flinkConfiguration: { kubernetes } });
    return effects([secret("1"), web], [secret("2"), web]);
  };
  assert.deepEqual(edit({ secrets: "tls:/tls, db:/db" }), ["refreshed a,b"]);
  const secretKeyRef = "env:TLS,secret:tls,key:b;env:DB,secret:db,key:a";
  assert.deepEqual(edit({ env: { secretKeyRef } }), ["stale a"]);
});
