# Adds the precast plugin and its pruner to an installation of Argo CD. See docs/argocd.md.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [prune]
configMapGenerator:
  - name: precast-plugin
    files: [plugin.yaml]
patches:
  - path: repo-server.yaml
    target: { group: apps, kind: Deployment, name: argocd-repo-server }
