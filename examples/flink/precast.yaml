apiVersion: precast.dev/v1alpha1
kind: Precast
metadata:
  name: settings
  annotations:
    config.kubernetes.io/local-config: "true"
    config.kubernetes.io/function: "exec: {path: precast}"
spec:
  functions: [flink]
  flink:
    # Leave this out to get FlinkClusters, for Spotify's operator.
    target: FlinkDeployment
    defaultFlinkCluster:
      spec:
        flinkVersion: "1.20"
        image:
          name: registry.example.com/streams/flink:1.20.1
        serviceAccountName: flink
        flinkProperties:
          # One directory for each job and environment.
          execution.checkpointing.dir: gs://example-flink/checkpoints/{{.Namespace}}/{{.ClusterName}}
          execution.checkpointing.interval: 60s
          taskmanager.numberOfTaskSlots: 2
        jobManager:
          resources:
            requests: {cpu: 500m}
            limits: {memory: 2Gi}
        job:
          savepointsDir: gs://example-flink/savepoints
    # Jobs reach the cluster through Git, never through the web UI.
    flinkPropertiesOverride:
      web.submit.enable: false
