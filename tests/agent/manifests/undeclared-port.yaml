apiVersion: fluxninja.com/v1alpha1
kind: Agent
metadata:
  name: edge
  namespace: ap
spec:
  sidecar:
    enabled: true
    enableNamespacesByDefault:
    - ci
  image:
    tag: 2.1.0
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: site
  namespace: ci
spec:
  selector:
    matchLabels:
      app: x
  template:
    metadata:
      labels:
        app: x
    spec:
      containers:
      - name: app
        image: app:1
        readinessProbe:
          httpGet:
            port: 8080
            path: /
