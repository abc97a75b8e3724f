apiVersion: eno.azure.io/v1
kind: Synthesizer
metadata:
  name: postgres
spec:
  image: registry.example.com/synthesizers/postgres:1.4.0
---
apiVersion: eno.azure.io/v1
kind: Composition
metadata:
  name: orders-db
  namespace: data
spec:
  synthesizer:
    name: postgres
