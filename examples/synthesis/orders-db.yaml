apiVersion: v1
kind: ConfigMap
metadata:
  name: db-sizing
  namespace: shop
data:
  replicas: "2"
  storage: 50Gi # a change here renames every Pod that reads it
---
apiVersion: eno.azure.io/v1
kind: Composition
metadata:
  name: orders-db
  namespace: shop
spec:
  synthesizer:
    name: postgres
  bindings:
    - key: sizing
      resource:
        name: db-sizing
        namespace: shop
  synthesisEnv:
    - name: BACKUP_DAYS
      value: "14"
