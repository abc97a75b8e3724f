import assert from "node:assert/strict";
import { newItem, NOWHERE } from "../../src/engine/item.ts";
import { CONFIG_MAP, SECRET } from "../../src/kube/kinds.ts";
import { referenceFields, referenceFinder } from "../../src/kube/references.ts";
import { parseYaml } from "../../src/yaml/read.ts";
import { ROOT } from "../support/process.ts";

const resource = (text) => newItem(parseYaml(text), NOWHERE);
const found = (rows, object) =>
  referenceFinder(rows)(object).map(({ kind, name, path }) =>
    `${kind} ${name} at ${path.join(".")}`
  );

const PROMETHEUS = resource(`apiVersion: monitoring.coreos.com/v1
kind: Prometheus
metadata: {name: main, labels: {serviceAccount: no-reference}}
spec:
  configMaps: [rules, targets]
  remoteWrite: [{tls: {secret: first}}, {tls: {secret: second}}]
  hadoopConfig: {configMapName: hadoop}
  volumes: [{configMap: {name: mounted}}, {secret: {secretName: keys}}]
`);

Deno.test("each reader follows its own rows of the table", () => {
  const mounted = "ConfigMap mounted at spec.volumes.0.configMap.name";
  assert.deepEqual(found(referenceFields("snapshot"), PROMETHEUS), [mounted]);
  assert.deepEqual(found(referenceFields("graph"), PROMETHEUS), [
    "ConfigMap hadoop at spec.hadoopConfig.configMapName",
    mounted,
    "Secret keys at spec.volumes.1.secret.secretName",
  ]);
});

Deno.test("a row for one kind starts at the top, passes through lists, and may end at one", () => {
  const referrer = { group: "monitoring.coreos.com", kind: "Prometheus" };
  const rows = [
    { referrer, target: CONFIG_MAP, path: "spec/configMaps" },
    { referrer, target: SECRET, path: "spec/remoteWrite/tls/secret" },
    { referrer, target: SECRET, path: "tls/secret" },
    { referrer: { ...referrer, kind: "Alertmanager" }, target: SECRET, path: "spec/configMaps" },
  ];
  assert.deepEqual(found(rows, PROMETHEUS), [
    "ConfigMap rules at spec.configMaps.0",
    "ConfigMap targets at spec.configMaps.1",
    "Secret first at spec.remoteWrite.0.tls.secret",
    "Secret second at spec.remoteWrite.1.tls.secret",
  ]);
});

/** Fields of sources, which a function reads itself or which only a controller does. */
const ONLY_FOR_KUSTOMIZE = [
  "artifactRepositoryRef/configMap",
  "bindings/resource",
  "controller_client_cert/configMapName",
  "dependsOn/synthesizer",
  "image/pullSecrets",
  "spec/dependsOn",
  "spec/extraEnvVarsCM",
  "spec/extraEnvVarsSecret",
];

Deno.test("name-references.yaml and the table have the same fields", () => {
  const file = parseYaml(Deno.readTextFileSync(`${ROOT}/deploy/kustomize/name-references.yaml`));
  const specs = file.nameReference.flatMap(({ kind, fieldSpecs }) =>
    fieldSpecs.map(({ path }) => ({ kind, path }))
  );
  const rows = referenceFields("kustomize").filter(({ inText }) => !inText);
  const agree = (spec, row) =>
    spec.kind === row.target.kind && spec.path.endsWith(`/${row.path.replaceAll("*/", "")}`);

  assert.deepEqual(rows.filter((row) => !specs.some((spec) => agree(spec, row))), []);
  const others = specs.filter((spec) => !rows.some((row) => agree(spec, row)));
  assert.deepEqual(
    [...new Set(others.map(({ path }) => path.split("/").slice(-2).join("/")))].sort(),
    ONLY_FOR_KUSTOMIZE,
  );
});
