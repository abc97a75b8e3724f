apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata:
  name: notify-dxaplozs5mvfn37v
  namespace: ci
  labels:
    precast.dev/snapshot-of: notify
  annotations:
    delivery.quorate.dev/template: notify
    argocd.argoproj.io/sync-options: Prune=false
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    kustomize.toolkit.fluxcd.io/prune: disabled
    cli-utils.sigs.k8s.io/on-remove: keep
    precast.dev/snapshot-of: notify
    precast.dev/generated-by: snapshot
    precast.dev/source: WorkflowTemplate.argoproj.io/notify
spec:
  templates:
  - name: chat
    http:
      method: POST
      url: http://chat-relay.ci.svc/builds
      body: "{{workflow.name}}: {{workflow.status}}"
  workflowMetadata:
    labels:
      precast.dev/snapshot-of: notify
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: scripts-3ln4htaeieiyhe6z
  namespace: ci
  labels:
    precast.dev/snapshot-of: scripts
  annotations:
    argocd.argoproj.io/sync-options: Prune=false
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    kustomize.toolkit.fluxcd.io/prune: disabled
    cli-utils.sigs.k8s.io/on-remove: keep
    precast.dev/snapshot-of: scripts
    precast.dev/generated-by: snapshot
    precast.dev/source: ConfigMap/scripts
immutable: true
data:
  job.sh: |
    set -eu
    git clone --depth 1 "$1" /tmp/src
    make -C /tmp/src test
---
apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata:
  name: build
  namespace: ci
  annotations:
    precast.dev/pins: '{"notify-dxaplozs5mvfn37v":"notify","scripts-3ln4htaeieiyhe6z":"scripts"}'
    precast.dev/snapshot-name: build-3qj7gyeei5l73lkg
spec:
  entrypoint: test
  hooks:
    exit:
      templateRef:
        name: notify-dxaplozs5mvfn37v
        template: chat
  volumes:
  - name: scripts
    configMap:
      name: scripts-3ln4htaeieiyhe6z
  templates:
  - name: test
    container:
      image: golang:1.24
      command: [sh, /scripts/job.sh, "https://git.example.com/shop/api.git"]
      volumeMounts:
      - name: scripts
        mountPath: /scripts
---
apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata:
  name: build-3qj7gyeei5l73lkg
  namespace: ci
  labels:
    precast.dev/snapshot-of: build
  annotations:
    delivery.quorate.dev/template: build
    argocd.argoproj.io/sync-options: Prune=false
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    kustomize.toolkit.fluxcd.io/prune: disabled
    cli-utils.sigs.k8s.io/on-remove: keep
    precast.dev/snapshot-of: build
    precast.dev/generated-by: snapshot
    precast.dev/source: WorkflowTemplate.argoproj.io/build
spec:
  entrypoint: test
  hooks:
    exit:
      templateRef:
        name: notify-dxaplozs5mvfn37v
        template: chat
  volumes:
  - name: scripts
    configMap:
      name: scripts-3ln4htaeieiyhe6z
  templates:
  - name: test
    container:
      image: golang:1.24
      command:
      - sh
      - /scripts/job.sh
      - https://git.example.com/shop/api.git
      volumeMounts:
      - name: scripts
        mountPath: /scripts
  workflowMetadata:
    labels:
      precast.dev/snapshot-of: build
---
apiVersion: argoproj.io/v1alpha1
kind: CronWorkflow
metadata:
  name: nightly
  namespace: ci
spec:
  schedules: ["0 2 * * *"] # after the dependency mirror has synced
  workflowSpec:
    workflowTemplateRef:
      name: build
---
# Shared by every pipeline, so a change here gives each of them a new version.
apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata:
  name: notify
  namespace: ci
  annotations:
    precast.dev/snapshot-name: notify-dxaplozs5mvfn37v
spec:
  templates:
  - name: chat
    http:
      method: POST
      url: http://chat-relay.ci.svc/builds
      body: "{{workflow.name}}: {{workflow.status}}"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: scripts
  namespace: ci
  annotations:
    precast.dev/snapshot-name: scripts-3ln4htaeieiyhe6z
data:
  job.sh: |
    set -eu
    git clone --depth 1 "$1" /tmp/src
    make -C /tmp/src test
