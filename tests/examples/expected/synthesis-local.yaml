apiVersion: v1
kind: ResourceQuota
metadata:
  name: tenant
  namespace: shop
  annotations:
    precast.dev/generated-by: synthesis
    precast.dev/source: Composition.eno.azure.io/tenant
spec:
  hard:
    requests.cpu: "12"
    requests.memory: 48Gi
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: tenant
  namespace: shop
  annotations:
    precast.dev/generated-by: synthesis
    precast.dev/source: Composition.eno.azure.io/tenant
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: edit
subjects:
- apiGroup: rbac.authorization.k8s.io
  kind: Group
  name: shop-developers
