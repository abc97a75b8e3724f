# An example. It is no part of the component.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: platform
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://git.example.com/platform/precast.git
    targetRevision: main
    path: examples/platform
    plugin:
      # With the plugin named, losing the settings is an error rather than a sync without precast.
      name: precast
      parameters:
        - name: strict
          string: "true"
  destination:
    server: https://kubernetes.default.svc
    namespace: shop
  syncPolicy:
    automated:
      prune: true
    syncOptions:
      - CreateNamespace=true
