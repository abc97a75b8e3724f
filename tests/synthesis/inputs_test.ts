import assert from "node:assert/strict";
import { assertMentions } from "../support/run.ts";
import {
  binding,
  boundTo,
  composition,
  configMap,
  podOf,
  ref,
  render,
  synthesizer,
} from "./fixtures.ts";

const pair = (refs, bindings = []) => [synthesizer({ refs }), composition({ bindings })];

Deno.test("every unbound ref is an error, unless it is optional", async () => {
  const { errors } = await render(pair([ref("a"), ref("b"), ref("c", {}, { optional: true })]));
  assertMentions(errors, "shop/orders", 'ref "a"', "binding");
  assertMentions(errors, "shop/orders", 'ref "b"', "binding");
  assert.equal(errors.length, 2);
});

Deno.test("the last binding of a key is used", async () => {
  await podOf([...pair([ref("a")], [binding("a", "gone"), binding("a", "x")]), configMap("x")]);
});

Deno.test("a binding beats the ref's own name, with a warning", async () => {
  const refs = [ref("a", { name: "own", namespace: "shop" })];
  const { warnings } = await render([...pair(refs, [binding("a", "x")]), configMap("x")]);
  assertMentions(warnings, "bindings[0]", "shop/own", "uses the binding, ConfigMap shop/x");
  assert.equal(warnings.length, 1);
});

Deno.test("an object of another namespace, group or version is not found", async () => {
  const others = [
    configMap("a", {}, { namespace: "other" }),
    { ...configMap("a"), apiVersion: "example.com/v1" },
    { ...configMap("a"), apiVersion: "v2" },
  ];
  for (const other of others) {
    const { warnings, all } = await render([...pair([ref("a")], [binding("a")]), other]);
    assertMentions(warnings, "ConfigMap shop/a", 'ref "a"', "must exist in the cluster");
    assert.equal(all("Pod").length, 1);
  }
});

Deno.test("a ref with no version matches any", async () => {
  const refs = [ref("a", { version: undefined })];
  await podOf([...pair(refs, [binding("a")]), { ...configMap("a"), apiVersion: "v2" }]);
});

Deno.test("an object with no namespace matches none, or the Composition's", async () => {
  const inside = (namespace) => [
    ...pair([ref("a")], [{ key: "a", resource: { name: "a", namespace } }]),
    configMap("a", {}, { namespace: undefined }),
  ];
  await podOf(inside("shop"));
  await podOf(inside(undefined));
  await podOf(inside("eu"), { defaultNamespace: "eu" });
  assertMentions((await render(inside("eu"))).warnings, "not among the inputs");
});

Deno.test("a binding that lacks its object's namespace is told so", async () => {
  const items = [...pair([ref("a")], [{ key: "a", resource: { name: "a" } }]), configMap("a")];
  assertMentions((await render(items)).warnings, "give its namespace");
});

const atRevisions = (...revisions) =>
  boundTo(
    revisions.map((revision, i) =>
      configMap(`in${i}`, {}, { annotations: { "eno.azure.io/revision": revision } })
    ),
  );

Deno.test("inputs out of lockstep are an error that names their keys", async () => {
  const { errors } = await render(atRevisions("7", "0", "8"));
  assertMentions(errors, "shop/orders", "eno.azure.io/revision", '"in0" has 7, "in2" has 8');
});

Deno.test("only non-zero integers are revisions", async () => {
  await podOf(atRevisions("7", "+07", "0", "v8", "8.5", "", undefined));
});

Deno.test("what kustomize has renamed is found, with a warning that Eno will not", async () => {
  const renamed = ({ metadata, ...item }) => ({
    ...item,
    metadata: {
      ...metadata,
      name: `eu-${metadata.name}`,
      annotations: { "internal.config.kubernetes.io/previousNames": metadata.name },
    },
  });
  const { warnings, one } = await render(boundTo([configMap("a")]).map(renamed));
  assertMentions(warnings, "spec.synthesizer.name", "Synthesizer eu-postgres");
  assertMentions(warnings, "spec.bindings[0]", "ConfigMap shop/eu-a");
  assert.match(one("Pod").metadata.name, /^synthesis-eu-orders-/);
});
