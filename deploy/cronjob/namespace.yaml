apiVersion: v1
kind: Namespace
metadata:
  name: precast
  labels:
    pod-security.kubernetes.io/enforce: restricted
