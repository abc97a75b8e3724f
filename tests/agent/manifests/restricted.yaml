apiVersion: v1
kind: Namespace
metadata:
  name: ci
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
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
  name: pay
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
        securityContext:
          runAsNonRoot: true
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          seccompProfile:
            type: RuntimeDefault
