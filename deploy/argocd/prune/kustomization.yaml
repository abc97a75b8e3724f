# Runs `precast prune --yes` on all namespaces. The kustomization above it gives it a namespace.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [cronjob.yaml]
