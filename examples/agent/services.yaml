apiVersion: apps/v1
kind: Deployment
metadata:
  name: checkout
  namespace: shop
spec:
  replicas: 3
  selector:
    matchLabels: {app: checkout}
  template:
    metadata:
      labels: {app: checkout}
      annotations:
        # Payments have their own rate limits.
        sidecar.fluxninja.com/agent-group: payments
    spec:
      containers:
        - name: checkout
          image: registry.example.com/shop/checkout:4.2.0
          ports:
            - {name: http, containerPort: 8080}
        # A stub: precast fills in all that it leaves out.
        - name: aperture-agent
          image: auto
          resources:
            limits: {memory: 512Mi} # 256Mi was not enough in the last sale
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: cache
  namespace: shop
spec:
  selector:
    matchLabels: {app: cache}
  template:
    metadata:
      labels: {app: cache}
      annotations:
        # Only checkout calls it, and checkout is already limited.
        sidecar.fluxninja.com/injection: "false"
    spec:
      containers:
        - name: redis
          image: redis:7.4
          ports:
            - {name: redis, containerPort: 6379}
