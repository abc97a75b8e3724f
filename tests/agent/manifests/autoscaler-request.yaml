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
  name: cart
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
          requests:
            cpu: 200m
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: cart
  namespace: ci
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: cart
  maxReplicas: 9
  metrics:
  - type: Resource
    resource:
      name: cpu
      target:
        type: Utilization
        averageUtilization: 60
