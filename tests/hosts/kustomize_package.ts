// A base and an overlay that use all five functions, each of which names other objects.
import assert from "node:assert/strict";
import { writeYaml } from "../../src/yaml/write.ts";
import { ROOT } from "../support/process.ts";

const SOURCES = `
apiVersion: v1
kind: ServiceAccount
metadata: {name: pipeline}
---
apiVersion: v1
kind: Secret
metadata: {name: dataflow-bearer-token}
---
apiVersion: dataflow.argoproj.io/v1alpha1
kind: Pipeline
metadata: {name: clicks}
spec:
  steps:
  - name: count
    container:
      image: count:1
      env: [{name: MODE, valueFrom: {configMapKeyRef: {name: flags, key: mode}}}]
---
apiVersion: precast.dev/v1alpha1
kind: FlinkJob
metadata:
  name: totals
  annotations: {config.kubernetes.io/local-config: "true"}
spec: {mainClass: Totals, jarFiles: ["local:///totals.jar"], image: "flink:1.20", flinkVersion: "1.20"}
---
apiVersion: eno.azure.io/v1
kind: Synthesizer
metadata: {name: postgres}
spec:
  image: postgres-synthesizer:1
  refs: [{key: flags, resource: {version: v1, kind: ConfigMap}}]
---
apiVersion: eno.azure.io/v1
kind: Symphony
metadata: {name: orders}
spec:
  bindings: [{key: flags, resource: {name: flags}}]
  variations: [{synthesizer: {name: postgres}}]
---
apiVersion: fluxninja.com/v1alpha1
kind: Agent
metadata: {name: aperture}
spec: {sidecar: {enabled: true}, extraEnvVarsCM: flags}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  annotations: {precast.dev/snapshot: "true"}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: web, image: "web:1", envFrom: [{configMapRef: {name: flags}}]}]
---
apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata: {name: library}
spec:
  serviceAccountName: pipeline
  templates:
  - name: test
    container: {image: "test:1", envFrom: [{configMapRef: {name: flags}}]}
---
apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata: {name: build}
spec:
  volumes: [{name: flags, configMap: {name: flags}}]
  templates:
  - name: main
    steps: [[{name: test, templateRef: {name: library, template: test}}]]
---
apiVersion: argoproj.io/v1alpha1
kind: CronWorkflow
metadata: {name: nightly}
spec:
  schedules: ["0 3 * * *"]
  workflowSpec: {workflowTemplateRef: {name: build}}
`;

const FLAGS = "{apiVersion: v1, kind: ConfigMap, metadata: {name: flags}, data: {mode: plain}}\n";

export const settings = (spec) =>
  writeYaml({
    apiVersion: "precast.dev/v1alpha1",
    kind: "Precast",
    metadata: {
      name: "settings",
      annotations: { "config.kubernetes.io/function": "exec: {path: precast}" },
    },
    spec,
  });

const settingsFor = (target) =>
  settings({
    functions: ["step", "flink", "synthesis", "agent", "snapshot"],
    flink: {
      target,
      defaultFlinkCluster: {
        spec: { serviceAccountName: "pipeline", envFrom: [{ configMapRef: { name: "flags" } }] },
      },
    },
    synthesis: { executorImage: "eno:1", podServiceAccount: "pipeline" },
    snapshot: { pin: true, pinSources: false, onMissing: "error", workloadMode: "copy" },
  });

/** Each layer is given as the words for what it uses: namespace, prefix, generator and precast. */
export function layered(base, overlay, options = {}) {
  const { hasReferences = true, target = "FlinkCluster", namespace } = options;
  const placed = (text) =>
    namespace
      ? text.replace(
        /(metadata|resource): \{name: (?!postgres)/g,
        `$1: {namespace: ${namespace}, name: `,
      )
        .replace(/^metadata:\n/gm, `$&  namespace: ${namespace}\n`)
      : text;
  const layer = (name, uses, generator, rest) =>
    writeYaml({
      ...rest,
      namespace: uses.includes("namespace") ? `${name}-space` : undefined,
      namePrefix: uses.includes("prefix") ? `${name[0]}-` : undefined,
      configMapGenerator: uses.includes("generator")
        ? [{ name: "flags", namespace, literals: [`mode=${name}`], ...generator }]
        : undefined,
      transformers: uses.includes("precast") ? ["precast.yaml"] : undefined,
    });
  return {
    "base/sources.yaml": placed(SOURCES),
    "base/flags.yaml": placed(FLAGS),
    "base/name-references.yaml": Deno.readTextFileSync(
      `${ROOT}/deploy/kustomize/name-references.yaml`,
    ),
    "base/kustomization.yaml": layer("base", base, {}, {
      resources: ["sources.yaml", ...base.includes("generator") ? [] : ["flags.yaml"]],
      configurations: hasReferences ? ["name-references.yaml"] : undefined,
    }),
    "overlay/kustomization.yaml": layer("overlay", overlay, { behavior: "merge" }, {
      resources: ["../base"],
    }),
    ...base.includes("precast") && { "base/precast.yaml": settingsFor(target) },
    ...overlay.includes("precast") && { "overlay/precast.yaml": settingsFor(target) },
  };
}

/** Each reference as `Kind/name`, found in the JSON text so as to share nothing with the source. */
const REFERENCES = {
  ConfigMap: /"(?:configMap|configMapRef|configMapKeyRef|resource)":\{[^{}]*?"name":"([^"]+)"/g,
  Secret: /"secret(?:Key)?Ref":\{[^{}]*?"name":"([^"]+)"/g,
  ServiceAccount: /"serviceAccount(?:Name)?":"([^"]+)"/g,
  WorkflowTemplate: /"(?:workflowT|t)emplateRef":\{[^{}]*?"name":"([^"]+)"/g,
  Synthesizer: /"synthesizer":\{"name":"([^"]+)"/g,
  Composition: /"name":"COMPOSITION_NAME","value":"([^"]+)"/g,
};

/** The references that name no object of the output, as `Kind name -> Kind name`. */
export function dangling(objects) {
  const key = (kind, namespace, name) => `${kind}/${kind === "Synthesizer" || namespace}/${name}`;
  const present = new Set(
    objects.map(({ kind, metadata }) => key(kind, metadata.namespace, metadata.name)),
  );
  const references = objects.flatMap((from) =>
    Object.entries(REFERENCES).flatMap(([kind, pattern]) =>
      [...JSON.stringify(from.spec ?? {}).matchAll(pattern)].map(([, name]) => ({
        from,
        kind,
        name,
      }))
    )
  );
  assert.deepEqual(new Set(references.map(({ kind }) => kind)), new Set(Object.keys(REFERENCES)));
  return references
    .filter(({ from, kind, name }) => !present.has(key(kind, from.metadata.namespace, name)))
    .map(({ from, kind, name }) => `${from.kind} ${from.metadata.name} -> ${kind} ${name}`);
}

/** What `generatedCounts` gives for the package, where a generator makes its ConfigMap. */
export const GENERATED = { step: 1, flink: 1, synthesis: 2, agent: 1, snapshot: 3 };

/** How many objects each function has generated. */
export function generatedCounts(objects) {
  const makers = objects.flatMap(({ metadata }) =>
    metadata.annotations?.["precast.dev/generated-by"] ?? []
  );
  return Object.fromEntries(
    Object.entries(Object.groupBy(makers, String)).map(([name, made]) => [name, made.length]),
  );
}
