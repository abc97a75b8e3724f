apiVersion: v1
kind: Namespace
metadata:
  name: shop
  labels:
    aperture-injection: enabled # every workload here gets the agent
---
apiVersion: v1
kind: Namespace
metadata:
  name: ci
---
apiVersion: v1
kind: Namespace
metadata:
  name: streams
---
apiVersion: v1
kind: Namespace
metadata:
  name: data
