apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - agent.yaml
  - namespace.yaml
  - services.yaml
  - stock-sync.yaml
transformers:
  - precast.yaml
