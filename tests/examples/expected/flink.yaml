# A job manager starts its own task managers.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: flink
  namespace: streams
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: flink
  namespace: streams
rules:
  - apiGroups: [""]
    resources: [pods, configmaps]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [apps]
    resources: [deployments, deployments/finalizers]
    verbs: [get, list, watch, create, update, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: flink
  namespace: streams
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: flink
subjects:
  - kind: ServiceAccount
    name: flink
    namespace: streams
---
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata:
  name: fraud-scores
  namespace: streams
  labels:
    team: risk
  annotations:
    precast.dev/generated-by: flink
    precast.dev/source: FlinkJob.precast.dev/fraud-scores
spec:
  flinkVersion: v1_20
  image: registry.example.com/streams/flink:1.20.1
  serviceAccount: flink
  flinkConfiguration:
    execution.checkpointing.dir: gs://example-flink/checkpoints/streams/fraud-scores
    execution.checkpointing.interval: "60s"
    taskmanager.numberOfTaskSlots: "2"
    state.backend.type: rocksdb
    web.submit.enable: "false"
    io.tmp.dirs: /tmp
    state.savepoints.dir: gs://example-flink/savepoints
  jobManager:
    resource:
      cpu: 0.5
      memory: 2Gi
    podTemplate:
      metadata:
        labels:
          team: risk
      spec:
        containers:
        - name: flink-main-container
          env:
          - name: STAGED_JARS
            value: gs://example-jars/fraud-scores-1.12.2.jar
          envFrom:
          - secretRef:
              name: card-issuer
  taskManager:
    replicas: 3
    resource:
      cpu: 4
      memory: 8Gi
    podTemplate:
      metadata:
        labels:
          team: risk
      spec:
        containers:
        - name: flink-main-container
          env:
          - name: STAGED_JARS
            value: gs://example-jars/fraud-scores-1.12.2.jar
          envFrom:
          - secretRef:
              name: card-issuer
          volumeMounts:
          - name: pvc-tm
            mountPath: /tmp
        volumes:
        - name: pvc-tm
          ephemeral:
            volumeClaimTemplate:
              spec:
                accessModes:
                - ReadWriteOnce
                resources:
                  requests:
                    storage: 200Gi
                storageClassName: pd-ssd
  job:
    jarURI: gs://example-jars/fraud-scores-1.12.2.jar
    entryClass: com.example.fraud.Scores
    state: running
    upgradeMode: savepoint
---
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata:
  name: order-totals
  namespace: streams
  labels:
    team: checkout
  annotations:
    precast.dev/generated-by: flink
    precast.dev/source: FlinkJob.precast.dev/order-totals
spec:
  flinkVersion: v1_20
  image: registry.example.com/streams/flink:1.20.1
  serviceAccount: flink
  flinkConfiguration:
    execution.checkpointing.dir: gs://example-flink/checkpoints/streams/order-totals
    execution.checkpointing.interval: "60s"
    taskmanager.numberOfTaskSlots: "2"
    web.submit.enable: "false"
    state.savepoints.dir: gs://example-flink/savepoints
  jobManager:
    resource:
      cpu: 0.5
      memory: 2Gi
    podTemplate:
      metadata:
        labels:
          team: checkout
      spec:
        containers:
        - name: flink-main-container
          env:
          - name: STAGED_JARS
            value: gs://example-jars/order-totals-3.4.0.jar
  taskManager:
    resource:
      cpu: 2
      memory: 4Gi
    podTemplate:
      metadata:
        labels:
          team: checkout
      spec:
        containers:
        - name: flink-main-container
          env:
          - name: STAGED_JARS
            value: gs://example-jars/order-totals-3.4.0.jar
  job:
    jarURI: gs://example-jars/order-totals-3.4.0.jar
    entryClass: com.example.orders.Totals
    args:
    - --topic
    - orders
    state: running
    upgradeMode: savepoint
    parallelism: 4
