# Owned by the platform team. A change here reaches every injected workload on the next render.
apiVersion: fluxninja.com/v1alpha1
kind: Agent
metadata:
  name: edge
  namespace: aperture-system
spec:
  sidecar:
    enabled: true
  image:
    tag: 2.1.0
  resources:
    requests: {cpu: 50m, memory: 128Mi}
    limits: {memory: 256Mi}
  config:
    server:
      listener:
        addr: ":8089" # checkout has 8080
    etcd:
      endpoints: ["http://controller-etcd.aperture-system:2379"]
    prometheus:
      address: http://controller-prometheus-server.aperture-system:80
