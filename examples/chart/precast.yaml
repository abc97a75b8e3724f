apiVersion: precast.dev/v1alpha1
kind: Precast
metadata:
  name: settings
spec:
  functions: [snapshot]
  snapshot:
    workloadSelector: {} # every workload
