import assert from "node:assert/strict";
import { assertMentions } from "../support/run.ts";
import { composition, podOf, render, symphony, synthesizer, variation } from "./fixtures.ts";

const REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";
const PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution";
const term = (key) => ({ matchExpressions: [{ key, operator: "Exists" }] });
const withAffinity = (affinity) => [synthesizer({ podOverrides: { affinity } }), composition()];
const envOf = (length) => Array.from({ length }, (_, i) => ({ name: `V${i}` }));

Deno.test("the Composition and its Synthesizer pass through unchanged", async () => {
  const sources = [synthesizer(), composition()];
  assert.deepEqual((await render(sources)).items.slice(0, 2), sources);
});

Deno.test("fields that do not shape the Pod are accepted", async () => {
  const refs = [{ key: "a", resource: { kind: "Secret" }, defer: true, optional: true }];
  const pod = await podOf([
    synthesizer({ refs }, { namespace: "ignored" }),
    composition({
      synthesizer: { name: "postgres", labelSelector: { matchLabels: { a: "b" } } },
      dependsOn: [{ name: "network", namespace: "shop" }],
    }, { annotations: { "eno.azure.io/force-resynthesis": "1" } }),
  ]);
  assert.deepEqual(pod, await podOf([synthesizer(), composition()]));
});

Deno.test("a Composition with no namespace counts as in default, with a warning", async () => {
  const items = [synthesizer(), composition({}, { namespace: undefined })];
  const label = "eno.azure.io/composition-namespace";
  const { warnings, one } = await render(items);
  assertMentions(warnings, "Composition orders", "metadata.namespace", "defaultNamespace");
  assert.equal(one("Pod").metadata.labels[label], "default");

  const { metadata } = await podOf(items, { defaultNamespace: "eu" });
  assert.deepEqual([metadata.namespace, metadata.labels[label]], [undefined, "eu"]);
  const placed = await podOf(items, { defaultNamespace: "eu", podNamespace: "eno" });
  assert.equal(placed.metadata.namespace, "eno");
});

Deno.test("a Composition that is being deleted or was canceled gives no Pod", async () => {
  const time = "2025-01-01T00:00:00Z";
  const cases = {
    deletionTimestamp: composition({}, { deletionTimestamp: time }),
    canceled: { ...composition(), status: { inFlightSynthesis: { uuid: "a", canceled: time } } },
  };
  for (const [field, item] of Object.entries(cases)) {
    const { items, warnings } = await render([item], { executorImage: undefined });
    assert.deepEqual(items, [item]);
    assertMentions(warnings, field, "no Pod");
  }
});

Deno.test("a Job's deadline is podTimeout, rounded up to seconds", async () => {
  const items = [synthesizer({ podTimeout: "1h2m3.5s" }), composition()];
  const { one } = await render(items, { workload: "Job" });
  assert.equal(one("Job").spec.activeDeadlineSeconds, 3724);
});

Deno.test("a value without its key does nothing", async () => {
  const items = [synthesizer(), composition()];
  const settings = { taintTolerationValue: "a", nodeAffinityValue: "b" };
  assert.deepEqual(await podOf(items, settings), await podOf(items));
});

Deno.test("overrides of the identifying labels are ignored, with a warning each", async () => {
  const labels = { "eno.azure.io/synthesis-uuid": "mine", constructor: "kept" };
  const { warnings, one } = await render(
    [synthesizer({ podOverrides: { labels } }), composition()],
    { podLabelOverrides: { "app.kubernetes.io/managed-by": "Helm" } },
  );
  assertMentions(warnings, "Synthesizer postgres", "synthesis-uuid", "ignored");
  assertMentions(warnings, "podLabelOverrides", "managed-by", "ignored");
  const actual = one("Pod").metadata.labels;
  assert.deepEqual([actual["app.kubernetes.io/managed-by"], actual.constructor], ["eno", "kept"]);
  assert.notEqual(actual["eno.azure.io/synthesis-uuid"], "mine");
});

Deno.test("built-in variables are dropped and repeats are kept, with warnings", async () => {
  const synthesisEnv = [{ name: "IMAGE" }, { name: "A", value: "1" }, { name: "A", value: "" }];
  const { warnings, one } = await render([synthesizer(), composition({ synthesisEnv })]);
  assertMentions(warnings, "synthesisEnv[0]", "IMAGE", "dropped");
  assertMentions(warnings, "synthesisEnv[2]", "repeated");
  const { env } = one("Pod").spec.containers[0];
  assert.deepEqual(env.slice(4), [{ name: "A", value: "1" }, { name: "A" }]);
});

Deno.test("required node terms on both sides are ORed, with a warning", async () => {
  const items = withAffinity({ nodeAffinity: { [REQUIRED]: { nodeSelectorTerms: [term("b")] } } });
  const { warnings, one } = await render(items, { nodeAffinityKey: "a" });
  assertMentions(warnings, "nodeAffinityKey", "only one side");
  assert.deepEqual(one("Pod").spec.affinity.nodeAffinity, {
    [REQUIRED]: { nodeSelectorTerms: [term("a"), term("b")] },
  });
});

Deno.test("a required part with no terms is left out", async () => {
  const preferred = { [PREFERRED]: [{ weight: 1, preference: term("b") }] };
  const items = withAffinity({ nodeAffinity: { [REQUIRED]: {}, ...preferred } });
  assert.deepEqual((await podOf(items)).spec.affinity.nodeAffinity, preferred);
});

Deno.test("the setting's node term survives an empty affinity", async () => {
  for (const affinity of [{}, { nodeAffinity: {} }]) {
    const { spec } = await podOf(withAffinity(affinity), { nodeAffinityKey: "a" });
    assert.deepEqual(spec.affinity.nodeAffinity[REQUIRED].nodeSelectorTerms, [term("a")]);
  }
});

const overriding = (podOverrides) => synthesizer({ podOverrides });

const FAULTS = [
  [composition({ synthesizer: { labelSelector: {} } }), "spec.synthesizer.name", "required"],
  [composition({ synthesizer: { name: "mysql" } }), "orders", '"mysql"', "not among"],
  [composition({}, { name: "a".repeat(64) }), "metadata.name", "63"],
  [composition({}, { name: "Orders" }), "metadata.name", "lower-case"],
  [composition({ binding: [] }), "spec.binding", '"bindings"'],
  [composition({ bindings: {} }), "spec.bindings", "a list"],
  [composition({ bindings: [{ resource: { name: "a" } }] }), "bindings[0].key", "required"],
  [composition({ bindings: [{ key: "a", resource: {} }] }), "resource.name", "required"],
  [composition({ synthesisEnv: envOf(501) }), "spec.synthesisEnv", "500"],
  [composition({ synthesisEnv: [{ name: "A".repeat(101) }] }), "[0].name", "100"],
  [composition({ synthesisEnv: [{ name: "A=B" }] }), "[0].name", '"="'],
  [composition({ synthesisEnv: [{ name: "A", value: 1 }] }), "[0].value", "quotes"],
  [symphony({ synthesisEnv: envOf(51) }), "spec.synthesisEnv", "50"],
  [symphony({ variations: [variation("a", { synthesisEnv: envOf(26) })] }), "variations[0]", "25"],
  [synthesizer({ image: undefined }), "spec.image", "required"],
  [synthesizer({ command: "run" }), "spec.command", "a list"],
  [synthesizer({ execTimeout: "1d" }), "spec.execTimeout", "duration"],
  [synthesizer({ execTimeout: "-1s" }), "spec.execTimeout", "negative"],
  [synthesizer({ podTimeout: "5s" }), "execTimeout (10s)", "podTimeout (5s)"],
  [synthesizer({ refs: [{ key: "a", resource: {} }] }), "refs[0].resource.kind", "required"],
  [overriding({ resources: { claims: [{ name: "gpu" }] } }), "resources.claims", "cannot"],
  [overriding({ resources: { limits: { cpu: "lots" } } }), "limits.cpu", "quantity"],
  [overriding({ labels: { team: "a b" } }), "labels.team", "letters"],
  [overriding({ affinity: { nodeAfinity: {} } }), "nodeAfinity", '"nodeAffinity"'],
];

for (const [item, ...words] of FAULTS) {
  Deno.test(`a faulty ${item.kind} is refused: ${words.join(", ")}`, async () => {
    const other = item.kind === "Synthesizer" ? composition() : synthesizer();
    const { errors, items } = await render([item, other]);
    assertMentions(errors, item.kind, ...words);
    assert.deepEqual([errors.length, items], [1, []]);
  });
}

Deno.test("two Synthesizers of one name must agree", async () => {
  const twin = (spec) => [synthesizer(), synthesizer(spec, { namespace: "a" }), composition()];
  await podOf(twin({}));
  assertMentions((await render(twin({ image: "other" }))).errors, "different", '"postgres"');
});

Deno.test("a missing executorImage is reported once", async () => {
  const items = [synthesizer(), composition(), composition({}, { name: "carts" })];
  const { errors } = await render(items, { executorImage: "" });
  assertMentions(errors, "spec.synthesis.executorImage", "required");
  assert.equal(errors.length, 1);
});
