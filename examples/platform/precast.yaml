apiVersion: precast.dev/v1alpha1
kind: Precast
metadata:
  name: settings
  annotations:
    config.kubernetes.io/local-config: "true"
    config.kubernetes.io/function: "exec: {path: precast}"
spec:
  functions: [step, flink, synthesis, agent, snapshot]
  step:
    workload: StatefulSet
    rbac: true
  flink:
    flinkPropertiesOverride:
      state.checkpoints.dir: gs://example-state/{{.Namespace}}/{{.ClusterName}}
  synthesis:
    executorImage: registry.example.com/eno/controller:v0.1.30
