import assert from "node:assert/strict";
import { assertMentions } from "../support/run.ts";
import {
  agent,
  APP,
  assertRefused,
  GROUP,
  INJECTION,
  listing,
  LOCAL_CONFIG,
  namespace,
  render,
  sidecarOf,
  STUB,
  workload,
} from "./fixtures.ts";

const asking = (wish, more?) => workload({ annotations: { [INJECTION]: wish }, ...more });
const within = (namespace) => workload({ metadata: { namespace } });
const generated = { metadata: { annotations: { "precast.dev/generated-by": "step" } } };
const local = { metadata: { annotations: { [LOCAL_CONFIG]: "true" } } };

for (
  const [about, isInjected, items, settings] of [
    ["opting out beats the list", false, [listing("shop"), asking("false")]],
    ["only an exact false opts out", true, [listing("shop"), asking("False")]],
    ["a generated workload", false, [listing("shop"), workload(generated)]],
    ["a generated workload that asks", true, [listing("shop"), asking("true", generated)]],
    ["a local-config workload", false, [listing("shop"), workload(local)]],
    ["the list beats the label", true, [listing("shop"), namespace("shop", "no"), workload()]],
    ["a labelled Namespace", true, [listing("a"), namespace("shop", "enabled"), workload()]],
    ["no label beats asking", false, [agent(), namespace("shop"), asking("true")]],
    ["asking, in an unknown namespace", true, [listing("a"), asking("true")]],
    ["an unknown namespace, with a list", false, [listing("a"), workload()]],
    ["an unknown namespace, with no list", true, [agent(), workload()]],
    ["no namespace, with a list", true, [listing("a"), within(undefined)]],
    ["a default namespace", false, [listing("a"), within(undefined)], { defaultNamespace: "b" }],
    ["unknownNamespace: inject", true, [listing("a"), workload()], { unknownNamespace: "inject" }],
    ["unknownNamespace: skip", false, [agent(), within(undefined)], { unknownNamespace: "skip" }],
    ["kube-system", false, [agent(), within("kube-system")], { unknownNamespace: "inject" }],
    ["kube-system, listed", true, [listing("kube-system"), within("kube-system")]],
    ["hostNetwork: inject", true, [agent(), workload({ hostNetwork: true })], {
      hostNetwork: "inject",
    }],
    ["an unselected host-network pod", false, [listing("a"), workload({ hostNetwork: true })]],
  ]
) {
  Deno.test(`${about}: ${isInjected ? "injected" : "left alone"}`, async () => {
    const { one, warnings } = await render(items, settings);
    assert.equal(sidecarOf(one("Deployment")) !== undefined, isInjected);
    assert.deepEqual(warnings, []);
  });
}

Deno.test("objects with no pod of their own are left alone", async () => {
  const rollout = { ...workload({ kind: "Rollout" }), spec: { workloadRef: { name: "web" } } };
  const foreign = { ...workload({ kind: "Job" }), apiVersion: "batch.volcano.sh/v1alpha1" };
  const { items } = await render([agent(), rollout, foreign]);
  assert.deepEqual(items.slice(1), [rollout, foreign]);
});

Deno.test("a host-network pod is skipped with the reason", async () => {
  const { warnings, all } = await render([agent(), asking("true", { hostNetwork: true })]);
  assertMentions(warnings, "shop/web", "spec.template.spec.hostNetwork", "hostNetwork: inject");
  assert.deepEqual(all("ConfigMap"), []);
});

Deno.test("annotations on the workload in place of its template give a warning", async () => {
  const metadata = { annotations: { [INJECTION]: "false", [GROUP]: "a" } };
  const { warnings, one } = await render([agent(), workload({ metadata })]);
  for (const key of [INJECTION, GROUP]) assertMentions(warnings, key, "spec.template.metadata");
  assert.ok(sidecarOf(one("Deployment")));
  assert.deepEqual((await render([agent(), workload({ kind: "Pod", metadata })])).warnings, []);
});

Deno.test("an unquoted false is an error, not an injection", async () => {
  assertMentions((await render([agent(), asking(false)])).errors, INJECTION, "quotes");
});

Deno.test("a stub that will get no image is an error, unless no Agent is in use", async () => {
  const stubbed = (image) => asking("false", { containers: [APP, { ...STUB, image }] });
  for (const image of [undefined, "", "auto"]) {
    await assertRefused([agent(), stubbed(image)], "agent/stub-without-image", "containers[1]");
  }
  assertMentions((await render([stubbed("auto")], {}, "full")).warnings, "no image");
  assert.deepEqual((await render([agent(), stubbed("agent:1")])).warnings, []);
});
