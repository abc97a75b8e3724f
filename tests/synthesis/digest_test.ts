import assert from "node:assert/strict";
import * as z from "zod/mini";
import { synthesis } from "../../src/functions/synthesis/mod.ts";
import { validateDnsSubdomain } from "../../src/kube/names.ts";
import { boundTo, composition, configMap, podOf, render, synthesizer } from "./fixtures.ts";

const uuidOf = (pod) => pod.metadata.labels["eno.azure.io/synthesis-uuid"];

Deno.test("the name and the UUID come from one digest", async () => {
  const pod = await podOf([synthesizer(), composition()]);
  assert.match(pod.metadata.name, /^synthesis-orders-[0-9a-f]{10}$/);
  assert.match(uuidOf(pod), /^[0-9a-f]{8}-[0-9a-f]{4}-8[0-9a-f]{3}-8[0-9a-f]{3}-[0-9a-f]{12}$/);
  assert.equal(uuidOf(pod).replace("-", "").slice(0, 10), pod.metadata.name.slice(-10));
  assert.equal(pod.spec.containers[0].env[2].value, uuidOf(pod));
});

Deno.test("a long name is cut to a valid one", async () => {
  for (const name of ["a".repeat(63), `${"a".repeat(41)}.b`, `${"a".repeat(40)}--b`]) {
    const { metadata } = await podOf([synthesizer(), composition({}, { name })]);
    assert.ok(metadata.name.length <= 63);
    assert.equal(validateDnsSubdomain(metadata.name), undefined);
  }
});

Deno.test("whatever shapes the synthesis changes the name", async () => {
  const base = boundTo([configMap("a")]);
  const live = (uuid) => base.with(1, { ...base[1], status: { inFlightSynthesis: { uuid } } });
  const pods = await Promise.all([
    podOf(base),
    podOf(base, { executorImage: "eno:2" }),
    podOf(base, { podNamespace: "eno" }),
    podOf(live("one")),
    podOf(live("two")),
    podOf(boundTo([configMap("b")])),
    podOf(boundTo([configMap("a", { size: "2" })])),
    podOf(boundTo([configMap("a", undefined, { labels: { a: "b" } })])),
    podOf(boundTo([configMap("a", undefined, { annotations: { a: "b" } })])),
    podOf(boundTo([configMap("a")], { command: ["other"] })),
    podOf(boundTo([configMap("a")], { image: "other" })),
  ]);
  assert.equal(new Set(pods.map(({ metadata }) => metadata.name)).size, pods.length);
});

Deno.test("key order, bookkeeping and what a server adds do not change the name", async () => {
  const exported = ({ metadata, ...item }) => ({
    status: { observedGeneration: 3 },
    ...item,
    metadata: {
      annotations: {
        "precast.dev/anything": "x",
        "config.kubernetes.io/origin": "x",
        "internal.config.kubernetes.io/path": "x.yaml",
        "kubectl.kubernetes.io/last-applied-configuration": "{}",
      },
      labels: {},
      finalizers: null,
      creationTimestamp: "2025-01-01T00:00:00Z",
      generation: 3,
      managedFields: [{ manager: "kubectl" }],
      resourceVersion: "12",
      uid: "1234",
      ...metadata,
    },
  });
  const clean = await podOf(boundTo([configMap("a", { x: "1", y: "2" })]));
  const items = boundTo([configMap("a", { y: "2", x: "1" })], { command: ["synthesize"] });
  assert.equal((await podOf(items.map(exported))).metadata.name, clean.metadata.name);
});

Deno.test("a later function's edit of an input does not change the name", async () => {
  const setting = (size) => (context) => {
    const input = context.resources.find(({ kind }) => kind === "ConfigMap");
    context.edit(input, (object) => ({ ...object, data: { size } }));
  };
  const later = {
    name: "later",
    settings: z.object(),
    kinds: [],
    undo: setting("1"),
    run: setting("2"),
  };
  const options = {
    functions: [synthesis, later],
    command: undefined,
    spec: { functions: ["synthesis", "later"] },
  };
  const first = await render(boundTo([configMap("a")]), {}, options);
  assert.equal(first.one("ConfigMap").data.size, "2");
  assert.deepEqual(await podOf(first.items, {}, options), first.one("Pod"));
});
