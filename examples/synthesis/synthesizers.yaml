# Synthesizers are cluster-scoped, and belong to the platform team.
apiVersion: eno.azure.io/v1
kind: Synthesizer
metadata:
  name: postgres
spec:
  image: registry.example.com/synthesizers/postgres:1.4.0
  execTimeout: 30s # the chart is slow to template
  refs:
    - key: sizing
      resource:
        version: v1
        kind: ConfigMap
  podOverrides:
    labels:
      team: data
    resources:
      requests:
        cpu: 100m
        memory: 128Mi
---
apiVersion: eno.azure.io/v1
kind: Synthesizer
metadata:
  name: redis
spec:
  image: registry.example.com/synthesizers/redis:2.1.0
