apiVersion: dataflow.argoproj.io/v1alpha1
kind: Pipeline
metadata:
  name: large-orders
  namespace: streams
spec:
  steps:
  - name: pick
    filter: object(msg).total > 500
    sources:
    - kafka: {topic: orders}
    sinks:
    - kafka: {topic: large-orders}
  - name: audit
    cat: {}
    sources:
    - kafka: {topic: large-orders}
    sinks:
    - log: {}
