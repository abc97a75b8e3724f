# What kpt fn render with commit bee6201 made of sources.yaml. Never render it again.
apiVersion: v1
kind: ConfigMap
metadata:
  name: conf
  namespace: shop
  annotations:
    precast.dev/snapshot-name: conf-eocirdkqjcui3iun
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
  annotations:
    precast.dev/pins: '{"conf-eocirdkqjcui3iun":"conf"}'
    precast.dev/checksum-inputs: '{"Secret/db":{"digest":"ba3b27ff42274af9"}}'
spec:
  template:
    spec:
      containers:
      - name: web
        env:
        - name: LEVEL
          valueFrom:
            configMapKeyRef: {name: conf-eocirdkqjcui3iun, key: level}
        envFrom:
        - secretRef: {name: db}
    metadata:
      annotations:
        precast.dev/secret-checksum: bbe8dfefc39cc3a17d04f0a8cdc9e02a5562739ac508c6b12343029a276fb7c4
---
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata:
  name: totals
  namespace: shop
  annotations:
    precast.dev/snapshot: "true"
    precast.dev/pins: '{"conf-eocirdkqjcui3iun":"conf"}'
    precast.dev/checksum-inputs: '{"Secret/db":{"digest":"ba3b27ff42274af9"}}'
spec:
  podTemplate:
    spec:
      containers:
      - name: flink-main-container
        envFrom:
        - configMapRef: {name: conf-eocirdkqjcui3iun}
        - secretRef: {name: db}
    metadata:
      annotations:
        precast.dev/secret-checksum: bbe8dfefc39cc3a17d04f0a8cdc9e02a5562739ac508c6b12343029a276fb7c4
---
apiVersion: monitoring.coreos.com/v1
kind: Prometheus
metadata:
  name: main
  namespace: shop
  annotations:
    precast.dev/references: spec/configMaps
    precast.dev/pins: '{"conf-eocirdkqjcui3iun":"conf"}'
spec:
  configMaps: [conf-eocirdkqjcui3iun]
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: conf-eocirdkqjcui3iun
  namespace: shop
  annotations:
    argocd.argoproj.io/sync-options: Prune=false
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    kustomize.toolkit.fluxcd.io/prune: disabled
    cli-utils.sigs.k8s.io/on-remove: keep
    precast.dev/snapshot-of: conf
    precast.dev/used-by: FlinkDeployment.flink.apache.org,Prometheus.monitoring.coreos.com
    precast.dev/generated-by: snapshot
    precast.dev/source: ConfigMap/conf
immutable: true
data:
  level: info
  job.sql: select 1
