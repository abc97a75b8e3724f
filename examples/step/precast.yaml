apiVersion: precast.dev/v1alpha1
kind: Precast
metadata:
  name: settings
  annotations:
    config.kubernetes.io/local-config: "true"
    config.kubernetes.io/function: "exec: {path: precast}"
spec:
  functions: [step]
  step:
    # Bare Pods would not come back after a node drain.
    workload: StatefulSet
    rbac: true
    # The backlog at the evening peak. Raise it before a sale.
    pending:
      orders-price: 3000
