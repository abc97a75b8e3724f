apiVersion: v1
kind: ConfigMap
metadata:
  name: conf
  namespace: shop
data:
  level: info
  job.sql: select 1
---
apiVersion: v1
kind: Secret
metadata:
  name: db
  namespace: shop
stringData:
  password: hunter2
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: shop
spec:
  template:
    spec:
      containers:
      - name: web
        env:
        - name: LEVEL
          valueFrom:
            configMapKeyRef: {name: conf, key: level}
        envFrom:
        - secretRef: {name: db}
---
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata:
  name: totals
  namespace: shop
  annotations:
    precast.dev/snapshot: "true"
spec:
  podTemplate:
    spec:
      containers:
      - name: flink-main-container
        envFrom:
        - configMapRef: {name: conf}
        - secretRef: {name: db}
---
apiVersion: monitoring.coreos.com/v1
kind: Prometheus
metadata:
  name: main
  namespace: shop
spec:
  configMaps: [conf]
