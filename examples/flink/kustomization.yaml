apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - access.yaml
  - fraud-scores.yaml
  - order-totals.yaml
transformers:
  - precast.yaml
