import assert from "node:assert/strict";
import { newItem, NOWHERE } from "../../src/engine/item.ts";
import { CONFIG_MAP, SECRET } from "../../src/kube/kinds.ts";
import { CONFIG_MAP_FIELDS, REFERENCE_FIELDS, referenceFinder } from "../../src/kube/references.ts";
import { parseYaml } from "../../src/yaml/read.ts";
import { ROOT } from "../support/process.ts";

const resource = (text) => newItem(parseYaml(text), NOWHERE);
const found = (fields, object) =>
  referenceFinder(fields)(object).map(({ kind, name, path }) =>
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

Deno.test("a finder follows the field specs that it is made of", () => {
  const mounted = "ConfigMap mounted at spec.volumes.0.configMap.name";
  assert.deepEqual(found(CONFIG_MAP_FIELDS, PROMETHEUS), [mounted]);
  assert.deepEqual(found(REFERENCE_FIELDS, PROMETHEUS), [
    "ConfigMap hadoop at spec.hadoopConfig.configMapName",
    mounted,
    "Secret keys at spec.volumes.1.secret.secretName",
  ]);
});

Deno.test("a field spec for one kind starts at the top, passes through lists, and may end at one", () => {
  const referrer = { group: "monitoring.coreos.com", kind: "Prometheus" };
  const fields = [
    { referrer, target: CONFIG_MAP, path: "spec/configMaps" },
    { referrer, target: SECRET, path: "spec/remoteWrite/tls/secret" },
    { referrer, target: SECRET, path: "tls/secret" },
    { referrer: { ...referrer, kind: "Alertmanager" }, target: SECRET, path: "spec/configMaps" },
  ];
  assert.deepEqual(found(fields, PROMETHEUS), [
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
  const fields = REFERENCE_FIELDS.filter(({ target }) => target.kind !== "Role");
  const agree = (spec, field) =>
    spec.kind === field.target.kind && spec.path.endsWith(`/${field.path.replaceAll("*/", "")}`);

  assert.deepEqual(fields.filter((field) => !specs.some((spec) => agree(spec, field))), []);
  const others = specs.filter((spec) => !fields.some((field) => agree(spec, field)));
  assert.deepEqual(
    [...new Set(others.map(({ path }) => path.split("/").slice(-2).join("/")))].sort(),
    ONLY_FOR_KUSTOMIZE,
  );
});
