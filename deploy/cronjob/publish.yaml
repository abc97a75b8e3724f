apiVersion: v1
kind: ServiceAccount
metadata:
  name: precast-publish
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: precast-publish
rules:
- apiGroups: [argoproj.io]
  resources: [workflowtemplates, clusterworkflowtemplates]
  verbs: [list, get, create, patch]
- apiGroups: [""]
  resources: [configmaps]
  verbs: [list, get, create]
- apiGroups: [argoproj.io]
  resources: [workflows]
  verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: precast-publish
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: precast-publish
subjects:
- kind: ServiceAccount
  name: precast-publish
  namespace: precast
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: precast-publish
spec:
  schedule: "* * * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 0 # the next run takes up where this one stopped
      activeDeadlineSeconds: 900
      template:
        spec:
          serviceAccountName: precast-publish
          restartPolicy: Never
          securityContext:
            runAsNonRoot: true
            runAsUser: 999
            seccompProfile:
              type: RuntimeDefault
          containers:
          - name: publish
            image: precast # set your own under "images"
            args:
            - publish
            - --all-namespaces
            # Add the settings that you render with, as in --set=snapshot.naming=source
            resources:
              requests:
                cpu: 100m
                memory: 256Mi
            securityContext:
              allowPrivilegeEscalation: false
              readOnlyRootFilesystem: true
              capabilities:
                drop: [ALL]
