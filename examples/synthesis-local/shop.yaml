apiVersion: v1
kind: ConfigMap
metadata:
  name: plan
  namespace: shop
  annotations:
    # Only the Synthesizer reads it, so the cluster need not have it.
    config.kubernetes.io/local-config: "true"
data:
  cpu: "12" # raised for the winter sale
  memory: 48Gi
---
apiVersion: eno.azure.io/v1
kind: Composition
metadata:
  name: tenant
  namespace: shop
spec:
  synthesizer:
    name: tenant
  bindings:
    - key: plan
      resource:
        name: plan
        namespace: shop
  synthesisEnv:
    - name: TEAM
      value: $(COMPOSITION_NAMESPACE)-developers
