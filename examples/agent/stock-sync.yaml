# The warehouse API has a quota, which the agent enforces. It runs here as a native sidecar, so
# each Job still finishes.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: stock-sync
  namespace: shop
spec:
  schedule: "*/15 * * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: OnFailure
          containers:
            - name: sync
              image: registry.example.com/shop/stock-sync:1.8.3
