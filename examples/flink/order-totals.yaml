apiVersion: precast.dev/v1alpha1
kind: FlinkJob
metadata:
  name: order-totals
  namespace: streams
  labels:
    team: checkout
spec:
  mainClass: com.example.orders.Totals
  jarFiles:
    - gs://example-jars/order-totals-3.4.0.jar
  args: [--topic, orders]
  parallelism: 4 # one for each partition of the topic
  taskManager:
    resource:
      cpu: 2
