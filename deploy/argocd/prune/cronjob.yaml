apiVersion: v1
kind: ServiceAccount
metadata:
  name: precast-prune
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: precast-prune
rules:
# Snapshots and copies. A patch releases one from Argo CD's tracking.
- apiGroups: [argoproj.io]
  resources: [workflowtemplates, clusterworkflowtemplates]
  verbs: [list, patch, delete]
- apiGroups: [""]
  resources: [configmaps]
  verbs: [list, patch, delete]
# What each Application still wants.
- apiGroups: [argoproj.io]
  resources: [applications]
  verbs: [list]
# All that can use a snapshot or a copy. If one of these lists is refused, nothing is deleted.
- apiGroups: [argoproj.io]
  resources: [workflows, cronworkflows, workfloweventbindings, sensors, rollouts]
  verbs: [list]
- apiGroups: [""]
  resources: [pods]
  verbs: [list]
- apiGroups: [apps]
  resources: [deployments, statefulsets, daemonsets, replicasets, controllerrevisions]
  verbs: [list]
- apiGroups: [batch]
  resources: [jobs, cronjobs]
  verbs: [list]
# Other kinds that precast pins copies into. Add your custom ones, or their copies are never deleted.
- apiGroups: [""]
  resources: [replicationcontrollers]
  verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: precast-prune
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: precast-prune
subjects:
- kind: ServiceAccount
  name: precast-prune
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: precast-prune
spec:
  # Until it has run, a superseded version is a prune task in each of Argo CD's syncs.
  schedule: "*/3 * * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 0 # the next run takes up where this one stopped
      activeDeadlineSeconds: 900
      template:
        spec:
          serviceAccountName: precast-prune
          restartPolicy: Never
          securityContext:
            runAsNonRoot: true
            runAsUser: 999
            seccompProfile:
              type: RuntimeDefault
          containers:
          - name: prune
            image: precast # set your own under "images"
            args:
            - prune
            - --all-namespaces
            - --yes
            resources:
              requests:
                cpu: 100m
                memory: 256Mi
            securityContext:
              allowPrivilegeEscalation: false
              readOnlyRootFilesystem: true
              capabilities:
                drop: [ALL]
