// What becomes of the work that Eno's reconciler would do on a Synthesizer's objects.
import assert from "node:assert/strict";
import { assertMentions } from "../support/run.ts";
import {
  applied,
  composition,
  names,
  render,
  renderLocally,
  symphony,
  synthesizer,
} from "./fixtures.ts";

const WAVE = "argocd.argoproj.io/sync-wave";
const GROUP = "eno.azure.io/readiness-group";

const API_VERSIONS = { Deployment: "apps/v1", CustomResourceDefinition: "apiextensions.k8s.io/v1" };
const object = (kind, name, annotations?) => ({
  apiVersion: API_VERSIONS[kind] ?? "v1",
  kind,
  metadata: { name, annotations },
});

const synthesize = (items, source = composition(), spec = {}) =>
  renderLocally([synthesizer({ command: ["printf", "%s", JSON.stringify({ items })] }), source], {
    spec,
  });

const waves = (items) => applied(items).map(({ metadata }) => metadata.annotations?.[WAVE]);

Deno.test("Namespaces and CRDs come first, and the rest keep their order", async () => {
  const kinds = ["Deployment", "Namespace", "ConfigMap", "CustomResourceDefinition"];
  const { items } = await synthesize(kinds.map((kind, i) => object(kind, `n${i}`)));
  assert.deepEqual(names(applied(items)), ["n1", "n3", "n0", "n2"]);
});

Deno.test("a CRD with an object of its kind gets a note for kubectl", async () => {
  const spec = { group: "example.com", names: { kind: "Widget" } };
  const crd = { ...object("CustomResourceDefinition", "widgets.example.com"), spec };
  const widget = { ...object("Widget", "a"), apiVersion: "example.com/v1" };
  assertMentions((await synthesize([widget, crd])).infos, "Widget.example.com", "twice");
  assert.deepEqual((await synthesize([crd])).infos, []);
  assert.deepEqual(
    (await synthesize([widget, crd], composition(), { appliedBy: "flux" })).infos,
    [],
  );
});

Deno.test("the status and Eno's own metadata are taken off", async () => {
  const item = { ...object("Pod", "a", { "eno.azure.io/input-key": "k", a: "b" }), status: {} };
  Object.assign(item.metadata, { labels: { "eno.azure.io/x": "y" }, creationTimestamp: null });
  const { one, warnings } = await synthesize([item]);
  const { metadata: { annotations, ...metadata }, ...rest } = one("Pod");
  assert.deepEqual([metadata, rest], [{ name: "a" }, { apiVersion: "v1", kind: "Pod" }]);
  assert.deepEqual(Object.keys(annotations).filter((key) => !key.startsWith("precast")), ["a"]);
  assert.deepEqual(warnings, []);
});

Deno.test("each thing that an object asks of Eno is a warning", async () => {
  const asked = ["readiness", "readiness-up", "readiness-group", "overrides"];
  for (const key of asked.map((name) => `eno.azure.io/${name}`)) {
    const { warnings, one } = await synthesize([object("Pod", "a", { [key]: "1" })]);
    assertMentions(warnings, 'Pod "a"', key, "[synthesis/reconciler-only]");
    assert.equal(one("Pod").metadata.annotations[key], undefined);
  }
});

Deno.test("so is each thing that a Composition asks, in a local run only", async () => {
  const annotated = (name, value) =>
    composition({}, { annotations: { [`eno.azure.io/${name}`]: value } });
  const cases = {
    "deletion-strategy": annotated("deletion-strategy", "foreground"),
    "ignore-side-effects": annotated("ignore-side-effects", "true"),
    "spec.dependsOn": composition({ dependsOn: [{ name: "db", namespace: "shop" }] }),
  };
  for (const [word, source] of Object.entries(cases)) {
    assertMentions((await synthesize([], source)).warnings, "shop/orders", word, "under Eno");
    assert.deepEqual((await render([synthesizer(), source])).warnings, []);
  }
  assert.deepEqual((await synthesize([], annotated("replace", "false"))).warnings, []);
});

Deno.test("an annotation that keeps Eno from changing an object is an error", async () => {
  const safeguards = {
    "disable-reconciliation": "true",
    "disable-updates": "true",
    "deletion-strategy": "orphan",
  };
  for (const [name, value] of Object.entries(safeguards)) {
    const annotations = { [`eno.azure.io/${name}`]: value };
    for (
      const [items, source] of [
        [[object("Secret", "a", annotations)], composition()],
        [[object("Secret", "a")], composition({}, { annotations })],
      ]
    ) {
      assertMentions((await synthesize(items, source)).errors, name, "[synthesis/reconciler-only]");
      const overruled = await synthesize(items, source, { ignore: ["synthesis/reconciler-only"] });
      assert.deepEqual(names(applied(overruled.items)), ["a"]);
    }
  }
});

Deno.test("with Argo CD, readiness groups are waves from that of the Composition", async () => {
  const items = [
    object("Namespace", "new"),
    object("Deployment", "db", { [GROUP]: "-2" }),
    object("Deployment", "web"),
    object("ConfigMap", "late", { [GROUP]: "3" }),
  ];
  const argocd = { appliedBy: "argocd" };
  const plain = await synthesize(items, composition(), argocd);
  assert.deepEqual([waves(plain.items), plain.warnings], [["-2", "-2", undefined, "3"], []]);
  assert.ok(!JSON.stringify(applied(plain.items)).includes(GROUP));
  const later = await synthesize(items, composition({}, { annotations: { [WAVE]: "10" } }), argocd);
  assert.deepEqual(waves(later.items), ["8", "8", "10", "13"]);

  for (const annotations of [{ [GROUP]: "soon" }, { [GROUP]: "1", [WAVE]: "7" }]) {
    const result = await synthesize([object("Pod", "a", annotations)], composition(), argocd);
    assert.deepEqual(waves(result.items), [annotations[WAVE]]);
    assertMentions(result.warnings, GROUP);
  }
});

Deno.test("output gains its source's wave and no other annotation, and keeps its name", async () => {
  const annotations = { [WAVE]: "-3", team: "shop" };
  for (const source of [composition, symphony]) {
    for (const workload of ["Pod", "Job"]) {
      const [plain, inWave] = await Promise.all(
        [{}, { annotations }].map(async (metadata) =>
          (await render([synthesizer(), source({}, metadata)], { workload })).one(workload)
        ),
      );
      plain.metadata.annotations[WAVE] = "-3";
      assert.deepEqual(inWave, plain);
    }
    const items = [object("Pod", "a"), object("Pod", "b", { [WAVE]: "1" })];
    assert.deepEqual(waves((await synthesize(items, source({}, { annotations }))).items), [
      "-3",
      "1",
    ]);
  }
});
