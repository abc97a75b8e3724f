apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- scripts.yaml
- notify.yaml
- build.yaml
- nightly.yaml
transformers:
- precast.yaml
