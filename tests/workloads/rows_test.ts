import assert from "node:assert/strict";
import { assertMentions } from "../support/run.ts";
import {
  annotated,
  configMap,
  deployment,
  LOCAL,
  object,
  prometheus,
  ROW,
  snapshot,
} from "./fixtures.ts";

const withRows = (...references) => ({ workloadSelector: {}, workloadMode: "copy", references });
const COPY = /^rules-\w{16}$/;

Deno.test("a row passes through lists, and ends at a name, a list or a map with a name", async () => {
  const spec = {
    configMaps: ["rules", "absent"],
    groups: [{ files: [{ from: "rules" }] }],
    valuesFrom: [
      { kind: "ConfigMap", name: "rules" },
      { kind: "Secret", name: "rules" },
      { name: "rules", namespace: "other" },
    ],
    configMapRef: { name: "rules" },
    title: "rules",
  };
  const paths = [
    "spec/configMaps",
    "/spec/groups[]/files/from",
    "spec/valuesFrom",
    "spec/configMapRef/name",
  ];
  const result = await snapshot(
    [configMap("rules"), { ...prometheus(), spec }],
    withRows(...paths.map((path) => ({ ...ROW, version: "v1", path }))),
  );
  const copy = result.all("ConfigMap").find(({ immutable }) => immutable).metadata;
  assert.equal(copy.annotations["precast.dev/used-by"], "Prometheus.monitoring.coreos.com");
  assert.deepEqual(result.one("Prometheus").spec, {
    ...spec,
    configMaps: [copy.name, "absent"],
    groups: [{ files: [{ from: copy.name }] }],
    valuesFrom: spec.valuesFrom.with(0, { kind: "ConfigMap", name: copy.name }),
    configMapRef: { name: copy.name },
  });
  assert.equal(result.warnings.length, 1);
  assertMentions(result.warnings, "spec.configMaps[1]", "ConfigMap default/absent");
});

Deno.test("a row can lead to an annotation of a built-in kind", async () => {
  const web = deployment("web");
  web.spec.template.metadata.annotations = { "vault.hashicorp.com/agent-configmap": "rules" };
  const path = "spec/template/metadata/annotations/vault.hashicorp.com\\/agent-configmap";
  const result = await snapshot([configMap("rules"), web], withRows({ kind: "Deployment", path }));
  assert.match(Object.values(result.one("Deployment").spec.template.metadata.annotations)[0], COPY);
});

Deno.test("a row holds for its own group, and for objects that are selected", async () => {
  const sources = [configMap("rules"), prometheus("rules")];
  for (
    const settings of [
      withRows({ ...ROW, group: "example.com" }),
      { references: [ROW] },
      { references: [ROW], workloadSelector: { matchLabels: { app: "other" } } },
    ]
  ) assert.deepEqual((await snapshot(sources, settings)).items, sources);
  const optedIn = annotated(prometheus("rules"), { "precast.dev/snapshot": "true" });
  const result = await snapshot([configMap("rules"), optedIn], {
    references: [ROW],
    workloadMode: "copy",
  });
  assert.match(result.one("Prometheus").spec.configMaps[0], COPY);
});

Deno.test("a pin whose ConfigMap is out of sight outlives its row, and is undone later", async () => {
  const sources = [annotated(configMap("rules"), LOCAL), prometheus("rules")];
  const { items: [rules, ...applied] } = await snapshot(sources, withRows(ROW));
  assert.deepEqual((await snapshot(applied, withRows(ROW))).items, applied);
  assert.deepEqual((await snapshot(applied, {})).items, applied);
  assert.deepEqual((await snapshot([rules, ...applied], {})).items, sources);
});

Deno.test("a copy that is named by hand through a row stays", async () => {
  const { items: [, copy] } = await snapshot(
    [configMap("rules"), prometheus("rules")],
    withRows(ROW),
  );
  const held = [configMap("rules", "debug"), copy, prometheus(copy.metadata.name)];
  assert.deepEqual(
    (await snapshot(held, withRows(ROW))).one("ConfigMap", copy.metadata.name),
    copy,
  );
});

Deno.test("a kind with no pod template needs copies, and without them is an error", async () => {
  const settings = { workloadSelector: {}, references: [ROW] };
  const { errors } = await snapshot([configMap("rules"), prometheus("rules")], settings);
  assertMentions(errors, "ConfigMap/rules", "workloadMode to copy", "[snapshot/no-pod-template]");
});

Deno.test("a row that could find nothing is refused", async () => {
  const faults = [
    [{ path: "spec.configMaps" }, "path: must be keys with slashes between"],
    [{ path: "spec/items/0/name" }, "lists need no index"],
    [{ path: "" }, "path: must be keys"],
    [{ kind: "prometheuses" }, "kind: must be a kind"],
    [{ kind: "ConfigMap" }, "cannot be ConfigMap"],
    [{ group: "monitoring.coreos.com/v1" }, "group: "],
  ];
  for (const [fault, message] of faults) {
    const { errors } = await snapshot(
      [object("v1", "Namespace", "a")],
      withRows({ ...ROW, ...fault }),
    );
    assertMentions(errors, "references[0]", message);
  }
});
