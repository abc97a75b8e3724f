import assert from "node:assert/strict";
import { assertMentions } from "../support/run.ts";
import {
  container,
  copy,
  D,
  envOf,
  namesOf,
  pipeline,
  podOf,
  render,
  stepObject,
} from "./support.ts";

const containersOf = ({ spec }) => [...spec.initContainers, ...spec.containers];
const STATEFUL = { workload: "StatefulSet" };

Deno.test("sources stay, marked local-config, and other kinds are left alone", async () => {
  const tekton = { apiVersion: "tekton.dev/v1", kind: "Pipeline", metadata: { name: "ci" } };
  const sources = [pipeline([copy()]), stepObject(copy(), { name: "returns-copy" })];
  const { items, warnings } = await render([...sources, tekton]);
  const local = items.filter(({ metadata }) =>
    metadata.annotations?.["config.kubernetes.io/local-config"] === "true"
  );
  assert.deepEqual(namesOf(local), ["Pipeline/orders", "Step/returns-copy"]);
  assert.deepEqual(items.at(-1), tekton);
  assert.deepEqual(warnings, []);
});

Deno.test("an exported Pipeline gives the clean one's Pods", async () => {
  const exported = pipeline([copy()], {
    uid: "1",
    labels: { team: "a" },
    annotations: { "kubectl.kubernetes.io/last-applied-configuration": "{}" },
    managedFields: [{ manager: "kubectl" }],
  });
  const { one } = await render([{ ...exported, status: { phase: "Running", conditions: [] } }]);
  assert.deepEqual(one("Pod"), await podOf(copy()));
});

Deno.test("a Step's pipeline is its label, or else its name without the step's", async () => {
  const pipelineOf = async (metadata) =>
    envOf((await render([stepObject(copy(), metadata)])).one("Pod"), "PIPELINE_NAME").value;
  assert.equal(await pipelineOf({ labels: { [`${D}/pipeline-name`]: "sales" } }), "sales");
  assert.equal(await pipelineOf({ name: "a-copy-copy" }), "a-copy");
  assert.equal(await pipelineOf({ name: "copy" }), "copy");
});

Deno.test("replicas follow the backlog, within the bounds", async () => {
  const count = async (scale, pending, settings?) => {
    const status = { sourceStatuses: { a: { pending }, b: {} } };
    return (await render([stepObject(copy({ scale }), { status })], settings)).all("Pod").length;
  };
  const scale = { minReplicas: 1, maxReplicas: 4, replicaRatio: 100 };
  assert.equal(await count(scale, 0), 1);
  assert.equal(await count(scale, 299), 2);
  assert.equal(await count(scale, 2n ** 64n - 1n), 4);
  assert.equal(await count(scale, 299, { pending: { "orders-copy": 0 } }), 1);
  assert.equal(await count({ minReplicas: 2 }, 999), 2);
  assert.equal(await count({ minReplicas: -1 }, 999), 0);
});

Deno.test("a StatefulSet has any count, 0 included", async () => {
  for (const replicas of [0, 1001]) {
    const { one } = await render([pipeline([copy({ replicas })])], STATEFUL);
    assert.equal(one("StatefulSet").spec.replicas, replicas);
  }
});

Deno.test("resources replace those of the containers that they name", async () => {
  const resources = {
    init: {},
    main: { requests: { cpu: 0.5 }, limits: { memory: "1024Mi" } },
  };
  const [plain, sized] = [await podOf(copy()), await podOf(copy(), { resources })];
  const [init, sidecar, main] = containersOf(sized);
  assert.deepEqual(init.resources, {});
  assert.deepEqual(sidecar, containersOf(plain)[1]);
  assert.deepEqual(main.resources, { requests: { cpu: "500m" }, limits: { memory: "1Gi" } });
  assert.deepEqual(sized.metadata, plain.metadata);
});

Deno.test("pull secrets are names or references", async () => {
  const pod = await podOf(copy(), { imagePullSecrets: ["quay", { name: "shop" }] });
  assert.deepEqual(pod.spec.imagePullSecrets, [{ name: "quay" }, { name: "shop" }]);
  assert.equal("imagePullSecrets" in (await podOf(copy())).spec, false);
});

Deno.test("the runner's settings reach the containers", async () => {
  const pod = await podOf({ name: "copy", handler: { runtime: "java16", code: "" } }, {
    imageFormat: "mirror/%s:1",
    runnerImage: "runner:2",
    pullPolicy: "Never",
    updateInterval: "90s",
    bearerTokenSecret: { key: "k" },
  });
  assert.deepEqual(
    containersOf(pod).map(({ image, imagePullPolicy }) => `${image} ${imagePullPolicy}`),
    ["runner:2 Never", "runner:2 Never", "mirror/dataflow-java16:1 Never"],
  );
  assert.equal(envOf(pod, "UPDATE_INTERVAL").value, "1m30s");
  assert.deepEqual(envOf(pod, "BEARER_TOKEN").valueFrom, {
    secretKeyRef: { name: "dataflow-bearer-token", key: "k" },
  });
});

async function assertWarnings(step, settings, ...expected) {
  const { warnings } = await render([pipeline([step])], settings);
  assert.equal(warnings.length, expected.length, warnings.join("\n"));
  for (const words of expected) assertMentions(warnings, words);
}

Deno.test("scaling to 0 warns, but asking for 0 does not", async () => {
  await assertWarnings(copy({ scale: { minReplicas: 0 } }), {}, /scale: step "copy".*wake/);
  await assertWarnings(copy({ replicas: 0, scale: { minReplicas: 0 } }), {});
});

Deno.test("a terminator warns", () =>
  assertWarnings(copy({ terminator: true }), {}, /terminator: step "copy".*no effect/));

Deno.test("a step that stays Pods under workload StatefulSet warns", async () => {
  await assertWarnings(container({}, { restartPolicy: "Never" }), STATEFUL, "stays bare Pods");
  await assertWarnings(copy({ terminator: true }), STATEFUL, "stays bare Pods", "no effect");
});

Deno.test("a StatefulSet that may run to its end again and again warns", async () => {
  await assertWarnings(container(), STATEFUL, "resend");
  await assertWarnings({ git: { image: "i", url: "u" } }, STATEFUL, "resend");
  await assertWarnings(container({}, { sources: [{ http: {} }] }), STATEFUL);
  await assertWarnings(copy(), STATEFUL);
  await assertWarnings(container(), {});
});

Deno.test("a backlog for no step warns", async () => {
  await assertWarnings(copy(), { pending: { "order-copy": 1 } }, 'did you mean "orders-copy"');
  await assertWarnings(copy(), { pending: { constructor: 1 } }, "no step has this full name");
});

Deno.test("output gains its source's sync wave, and shared access the earliest", async () => {
  const WAVE = "argocd.argoproj.io/sync-wave";
  const sources = (...waves) =>
    waves.map((wave, i) =>
      pipeline([copy({ sources: [{ http: {} }] })], {
        name: `p${i}`,
        annotations: wave && { [WAVE]: wave, team: "shop" },
      })
    );
  for (const workload of ["Pod", "StatefulSet"]) {
    const outputOf = async (...waves) =>
      (await render(sources(...waves), { workload, rbac: true })).items
        .filter(({ kind }) => kind !== "Pipeline");
    const plain = await outputOf(undefined, undefined);
    assert.equal(plain.length, 7);
    for (const { metadata } of plain) {
      metadata.annotations[WAVE] = metadata.name.startsWith("p0") ? "2" : "-1";
    }
    assert.deepEqual(await outputOf("2", "-1"), plain);
  }
});
