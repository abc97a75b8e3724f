apiVersion: precast.dev/v1alpha1
kind: FlinkJob
metadata:
  name: fraud-scores
  namespace: streams
  labels:
    team: risk
spec:
  mainClass: com.example.fraud.Scores
  jarFiles:
    - gs://example-jars/fraud-scores-1.12.2.jar
  flinkProperties:
    # Ninety days of card history do not fit in memory.
    state.backend.type: rocksdb
  taskManager:
    replicas: 3
    resource:
      memory: 8Gi
      persistentVolume: {type: PD_SSD, size: 200Gi}
  # Only this job may call the card issuer.
  flinkCluster:
    spec:
      envFrom:
        - secretRef: {name: card-issuer}
