apiVersion: precast.dev/v1alpha1
kind: FlinkJob
metadata:
  name: revenue
  namespace: streams
spec:
  image: flink:1.20
  flinkVersion: "1.20"
  mainClass: com.example.RevenueByHour
  jarFiles: [gs://example-jars/revenue-3.1.0.jar]
  taskManager:
    replicas: 2
    resource: {cpu: 2, memory: 8Gi}
