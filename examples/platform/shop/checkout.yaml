apiVersion: v1
kind: ConfigMap
metadata:
  name: checkout
  namespace: shop
data:
  CURRENCY: EUR
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: checkout
  namespace: shop
  annotations:
    precast.dev/snapshot: "true" # roll the Pods whenever a ConfigMap of theirs changes
spec:
  replicas: 3 # one per zone
  selector:
    matchLabels: {app: checkout}
  template:
    metadata:
      labels: {app: checkout}
    spec:
      containers:
      - name: checkout
        image: registry.example.com/shop/checkout:4.2.0
        ports:
        - {name: http, containerPort: 3000}
        envFrom:
        - configMapRef:
            name: checkout
