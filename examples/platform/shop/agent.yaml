apiVersion: fluxninja.com/v1alpha1
kind: Agent
metadata:
  name: edge
  namespace: shop
spec:
  sidecar:
    enabled: true
  image:
    tag: 2.1.0
  config:
    etcd:
      endpoints: [http://controller-etcd.aperture-controller:2379]
    prometheus:
      address: http://controller-prometheus.aperture-controller:80
