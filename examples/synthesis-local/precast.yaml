apiVersion: precast.dev/v1alpha1
kind: Precast
metadata:
  name: settings
  annotations:
    config.kubernetes.io/local-config: "true"
    config.kubernetes.io/function: "exec: {path: precast, args: [--allow-exec]}"
spec:
  functions: [synthesis]
  synthesis:
    run: local
