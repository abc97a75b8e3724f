# Publishes every minute and prunes every three, in all namespaces. See docs/cluster.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: precast
resources:
- namespace.yaml
- publish.yaml
- ../argocd/prune
