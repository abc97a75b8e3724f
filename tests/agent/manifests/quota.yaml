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
apiVersion: v1
kind: ResourceQuota
metadata:
  name: cap
  namespace: ci
spec:
  hard:
    limits.memory: 4Gi
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: feed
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
        resources:
          limits:
            memory: 200Mi
