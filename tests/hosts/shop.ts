// A package with work for every function, written with the habits that a render must not disturb.
import { kptfile } from "../support/kpt.ts";

export const PRECAST_MUTATOR = "{exec: precast, configPath: precast.yaml}";

export function settings(spec) {
  return `apiVersion: precast.dev/v1alpha1
kind: Precast
metadata:
  name: settings
  annotations:
    config.kubernetes.io/local-config: "true"
spec: ${spec}
`;
}

export function pipeline(name, replicas) {
  return `apiVersion: dataflow.argoproj.io/v1alpha1
kind: Pipeline
metadata:
  name: ${name}
  namespace: shop
spec:
  steps:
  - name: copy
    cat: {}
    replicas: ${replicas}
`;
}

export const SHOP = {
  "Kptfile": kptfile(PRECAST_MUTATOR),
  "precast.yaml": settings(`
  functions: [step, flink, synthesis, agent, snapshot]
  synthesis: {executorImage: example.com/eno:1}
  snapshot: {pin: true, pinSources: false}`),
  "agent.yaml": `apiVersion: fluxninja.com/v1alpha1
kind: Agent
metadata:
  name: edge
  namespace: shop
spec:
  sidecar: {enabled: true}
  image:
    tag: 2.1.0
  extraEnvVars:
  - {name: GOGC, value: "50"}
`,
  "web/deployment.yaml": `# The storefront.
kind: Deployment
apiVersion: apps/v1
metadata:
  name: web # kpt-set: \${name}
  namespace: shop
  labels: &labels
    app: web
  annotations:
    owner: 'front'
spec:
  selector:
    matchLabels: *labels
  template:
    metadata:
      labels: *labels
    spec:
      enableServiceLinks: no
      terminationGracePeriodSeconds: 9007199254740993
      containers:
      # The only container.
      - name: web
        image: "web:1.0"
        args: [--port, "3000"]
        resources: {limits: {cpu: 1.0}}
      volumes:
      - name: keys # read by the group too
        secret: {secretName: keys, defaultMode: 0440}
---
apiVersion: v1
kind: Service
metadata: {name: web, namespace: shop}
spec:
  ports: [{port: 80, targetPort: 3000}] # not 8080
`,
  "ci/build.yaml": `apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata:
  name: build
  namespace: shop
spec:
  volumes:
  - name: scripts
    configMap: {name: scripts}
`,
  "ci/scripts.yaml": `apiVersion: v1
kind: ConfigMap
metadata:
  name: scripts
  namespace: shop
data:
  job.sh: |
    make build
`,
  "ci/nightly.yaml": `apiVersion: argoproj.io/v1alpha1
kind: CronWorkflow
metadata:
  name: nightly
  namespace: shop
spec:
  schedules: ["0 2 * * *"] # after the backup
  suspend: no
  workflowSpec:
    workflowTemplateRef:
      name: 'build' # see build.yaml
`,
  "data/flow.yaml": pipeline("flow", 3),
  "data/job.yaml": `apiVersion: precast.dev/v1alpha1
kind: FlinkJob
metadata:
  name: totals
  namespace: shop
spec:
  mainClass: com.example.Totals
  jarFiles: [gs://jars/totals.jar]
  image: flink:1.20
  flinkVersion: "1.20"
`,
  "data/db.yaml": `apiVersion: eno.azure.io/v1
kind: Synthesizer
metadata:
  name: postgres
spec:
  image: example.com/postgres-synth:1
---
apiVersion: eno.azure.io/v1
kind: Symphony
metadata:
  name: db
  namespace: shop
spec:
  variations:
  - synthesizer: {name: postgres}
`,
  "limits.json":
    '{"apiVersion": "v1", "kind": "LimitRange", "metadata": {"name": "limits", "namespace": "shop"}}\n',
};

/** A generated Pod gets the agent only if it asks. */
export const INJECTED_PIPELINE = `${pipeline("flow", 1)}    metadata:
      annotations: {sidecar.fluxninja.com/injection: "true"}
`.replace("cat: {}", "container: {image: copy, in: {fifo: true}}");
