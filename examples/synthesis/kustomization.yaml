apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - orders-db.yaml
  - storefront.yaml
  - synthesizers.yaml
transformers:
  - precast.yaml
