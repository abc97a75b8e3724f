apiVersion: precast.dev/v1alpha1
kind: Precast
metadata:
  name: settings
  annotations:
    config.kubernetes.io/local-config: "true"
    config.kubernetes.io/function: "exec: {path: precast}"
spec:
  functions: [synthesis]
  synthesis:
    # Keep in step with the Eno release that the cluster runs.
    executorImage: registry.example.com/eno/controller:v0.1.30
    podServiceAccount: eno-synthesis
    taintTolerationKey: dedicated
    taintTolerationValue: platform
