apiVersion: v1
kind: ConfigMap
metadata:
  name: scripts
  namespace: ci
data:
  smoke.sh: |
    set -eu
    wget -q -O /dev/null http://checkout.shop:3000/healthz
---
apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata:
  name: smoke-test
  namespace: ci
spec:
  entrypoint: main
  volumes:
  - name: scripts
    configMap:
      name: scripts
      defaultMode: 0555
  templates:
  - name: main
    container:
      image: alpine:3.20
      command: [sh, /scripts/smoke.sh]
      volumeMounts:
      - {name: scripts, mountPath: /scripts}
