apiVersion: v1
kind: Namespace
metadata:
  name: shop
  labels:
    aperture-injection: enabled # every workload here gets the agent
---
apiVersion: v1
kind: Namespace
metadata:
  name: ci
---
apiVersion: v1
kind: Namespace
metadata:
  name: streams
---
apiVersion: v1
kind: Namespace
metadata:
  name: data
---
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
apiVersion: v1
kind: ConfigMap
metadata:
  name: act-am5ggkijkybwsfuy
  namespace: ci
  annotations:
    argocd.argoproj.io/sync-options: Prune=false
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    kustomize.toolkit.fluxcd.io/prune: disabled
    cli-utils.sigs.k8s.io/on-remove: keep
    precast.dev/snapshot-of: scripts
    precast.dev/generated-by: snapshot
    precast.dev/source: WorkflowTemplate.argoproj.io/smoke-test
immutable: true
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
  annotations:
    precast.dev/pins: '{"act-am5ggkijkybwsfuy":"scripts"}'
    precast.dev/snapshot-name: tpl-lfanwanfwbph4zf4
spec:
  entrypoint: main
  volumes:
  - name: scripts
    configMap:
      name: act-am5ggkijkybwsfuy
      defaultMode: 0555
  templates:
  - name: main
    container:
      image: alpine:3.20
      command: [sh, /scripts/smoke.sh]
      volumeMounts:
      - {name: scripts, mountPath: /scripts}
---
apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata:
  name: tpl-lfanwanfwbph4zf4
  namespace: ci
  annotations:
    delivery.quorate.dev/template: smoke-test
    argocd.argoproj.io/sync-options: Prune=false
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    kustomize.toolkit.fluxcd.io/prune: disabled
    cli-utils.sigs.k8s.io/on-remove: keep
    precast.dev/snapshot-of: smoke-test
    precast.dev/generated-by: snapshot
    precast.dev/source: WorkflowTemplate.argoproj.io/smoke-test
spec:
  entrypoint: main
  volumes:
  - name: scripts
    configMap:
      name: act-am5ggkijkybwsfuy
      defaultMode: 365
  templates:
  - name: main
    container:
      image: alpine:3.20
      command:
      - sh
      - /scripts/smoke.sh
      volumeMounts:
      - name: scripts
        mountPath: /scripts
---
apiVersion: argoproj.io/v1alpha1
kind: CronWorkflow
metadata:
  name: hourly
  namespace: ci
spec:
  schedules: ["0 * * * *"]
  workflowSpec:
    workflowTemplateRef:
      name: smoke-test
---
apiVersion: eno.azure.io/v1
kind: Synthesizer
metadata:
  name: postgres
spec:
  image: registry.example.com/synthesizers/postgres:1.4.0
---
apiVersion: eno.azure.io/v1
kind: Composition
metadata:
  name: orders-db
  namespace: data
spec:
  synthesizer:
    name: postgres
---
apiVersion: v1
kind: Pod
metadata:
  name: synthesis-orders-db-c7f9647bd2
  namespace: data
  labels:
    app.kubernetes.io/managed-by: eno
    eno.azure.io/composition-name: orders-db
    eno.azure.io/composition-namespace: data
    eno.azure.io/synthesis-uuid: c7f9647b-d28d-8156-8672-1a19642999e8
  annotations:
    precast.dev/generated-by: synthesis
    precast.dev/source: Composition.eno.azure.io/orders-db
spec:
  restartPolicy: OnFailure
  initContainers:
  - name: synth-installer
    image: registry.example.com/eno/controller:v0.1.30
    command:
    - /eno-controller
    - install-executor
    volumeMounts:
    - name: sharedfs
      mountPath: /eno
  containers:
  - name: executor
    image: registry.example.com/synthesizers/postgres:1.4.0
    command:
    - /eno/executor
    env:
    - name: COMPOSITION_NAME
      value: orders-db
    - name: COMPOSITION_NAMESPACE
      value: data
    - name: SYNTHESIS_UUID
      value: c7f9647b-d28d-8156-8672-1a19642999e8
    - name: IMAGE
      value: registry.example.com/synthesizers/postgres:1.4.0
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop:
        - ALL
      readOnlyRootFilesystem: true
      runAsGroup: 65532
      runAsNonRoot: true
      runAsUser: 65532
      seccompProfile:
        type: RuntimeDefault
    volumeMounts:
    - name: sharedfs
      mountPath: /eno
  volumes:
  - name: sharedfs
    emptyDir:
      medium: Memory
  affinity:
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 100
        podAffinityTerm:
          labelSelector:
            matchLabels:
              app.kubernetes.io/managed-by: eno
          topologyKey: kubernetes.io/hostname
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: aperture-agent
  namespace: shop
  labels:
    app.kubernetes.io/name: aperture
    app.kubernetes.io/instance: edge
    app.kubernetes.io/component: aperture-agent
    app.kubernetes.io/managed-by: precast
  annotations:
    precast.dev/generated-by: agent
    precast.dev/source: Agent.fluxninja.com/edge
data:
  aperture-agent.yaml: |
    {
      "etcd": {
        "endpoints": [
          "http://controller-etcd.aperture-controller:2379"
        ]
      },
      "fluxninja": {
        "installation_mode": "KUBERNETES_SIDECAR"
      },
      "prometheus": {
        "address": "http://controller-prometheus.aperture-controller:80"
      }
    }
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: checkout
  namespace: shop
data:
  CURRENCY: EUR
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: checkout
  namespace: shop
  annotations:
    precast.dev/snapshot: "true" # roll the Pods whenever a ConfigMap of theirs changes
    precast.dev/agent-injected: '{"created":true,"digest":"bf8dccca6408","env":["NODE_NAME","APERTURE_AGENT_AGENT_INFO_AGENT_GROUP","APERTURE_AGENT_SERVICE_DISCOVERY_KUBERNETES_POD_NAME","APERTURE_AGENT_SERVICE_DISCOVERY_KUBERNETES_ENABLED"],"fields":["image","imagePullPolicy","livenessProbe","readinessProbe"],"names":["aperture-agent"],"ports":["server","dist-cache","memberlist","otel-debug","otel-health","otel-pprof","otel-zpages"],"volumeMounts":["/etc/aperture/aperture-agent/config"],"volumes":["aperture-agent-config"]}'
    precast.dev/checksum-inputs: '{"ConfigMap/aperture-agent":{"digest":"0d02e55526055e55"},"ConfigMap/checkout":{"digest":"17c05695b55764f0"}}'
spec:
  replicas: 3 # one per zone
  selector:
    matchLabels: {app: checkout}
  template:
    metadata:
      labels: {app: checkout}
      annotations:
        precast.dev/agent-config-checksum: ab6e9e3ec99e4a4ec66a760d408f77d948d7140363ea7004774c9fe0751deda8
        precast.dev/configmap-checksum: "1fae29f571ec59eb00eb1db9df10c5940d76f24e3b1534e87b9c7201ca256ddd"
    spec:
      containers:
      - name: checkout
        image: registry.example.com/shop/checkout:4.2.0
        ports:
        - {name: http, containerPort: 3000}
        envFrom:
        - configMapRef:
            name: checkout
      - name: aperture-agent
        image: docker.io/fluxninja/aperture-agent:2.1.0
        imagePullPolicy: IfNotPresent
        livenessProbe:
          httpGet:
            path: /v1/status/system/liveness
            port: server
            scheme: HTTP
          initialDelaySeconds: 15
          periodSeconds: 15
          timeoutSeconds: 5
          failureThreshold: 6
          successThreshold: 1
        readinessProbe:
          httpGet:
            path: /v1/status/system/readiness
            port: server
            scheme: HTTP
          initialDelaySeconds: 15
          periodSeconds: 15
          timeoutSeconds: 5
          failureThreshold: 6
          successThreshold: 1
        ports:
        - name: server
          containerPort: 8080
          protocol: TCP
        - name: dist-cache
          containerPort: 3320
          protocol: TCP
        - name: memberlist
          containerPort: 3322
          protocol: TCP
        - name: otel-debug
          containerPort: 8888
          protocol: TCP
        - name: otel-health
          containerPort: 13133
          protocol: TCP
        - name: otel-pprof
          containerPort: 1777
          protocol: TCP
        - name: otel-zpages
          containerPort: 55679
          protocol: TCP
        env:
        - name: NODE_NAME
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: spec.nodeName
        - name: APERTURE_AGENT_AGENT_INFO_AGENT_GROUP
          value: default
        - name: APERTURE_AGENT_SERVICE_DISCOVERY_KUBERNETES_POD_NAME
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.name
        - name: APERTURE_AGENT_SERVICE_DISCOVERY_KUBERNETES_ENABLED
          value: "false"
        volumeMounts:
        - name: aperture-agent-config
          mountPath: /etc/aperture/aperture-agent/config
      volumes:
      - name: aperture-agent-config
        configMap:
          name: aperture-agent
          defaultMode: 420
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: pipeline
  namespace: streams
  annotations:
    precast.dev/generated-by: step
    precast.dev/source: Pipeline.dataflow.argoproj.io/large-orders
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: dataflow-pipeline
  namespace: streams
  annotations:
    precast.dev/generated-by: step
    precast.dev/source: Pipeline.dataflow.argoproj.io/large-orders
rules:
- apiGroups:
  - ""
  resources:
  - secrets
  resourceNames:
  - dataflow-kafka-default
  verbs:
  - get
- apiGroups:
  - dataflow.argoproj.io
  resources:
  - steps/status
  resourceNames:
  - large-orders-audit
  - large-orders-pick
  verbs:
  - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: dataflow-pipeline
  namespace: streams
  annotations:
    precast.dev/generated-by: step
    precast.dev/source: Pipeline.dataflow.argoproj.io/large-orders
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: dataflow-pipeline
subjects:
- kind: ServiceAccount
  name: pipeline
  namespace: streams
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: large-orders-pick
  namespace: streams
  labels:
    dataflow.argoproj.io/pipeline-name: large-orders
    dataflow.argoproj.io/step-name: pick
  annotations:
    precast.dev/generated-by: step
    precast.dev/source: Pipeline.dataflow.argoproj.io/large-orders
spec:
  replicas: 1
  serviceName: large-orders-pick
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      dataflow.argoproj.io/pipeline-name: large-orders
      dataflow.argoproj.io/step-name: pick
  template:
    metadata:
      labels:
        dataflow.argoproj.io/pipeline-name: large-orders
        dataflow.argoproj.io/step-name: pick
      annotations:
        dataflow.argoproj.io/hash: ZWOWG5SrGLSgKi7rsFCLszQHU8uePQWMbjE3hnAnQZg=
        dataflow.argoproj.io/kill-cmd.main: '["/var/run/argo-dataflow/kill","1"]'
        dataflow.argoproj.io/kill-cmd.sidecar: '["/var/run/argo-dataflow/kill","1"]'
        kubectl.kubernetes.io/default-container: main
        prometheus.io/port: "3569"
        prometheus.io/scrape: "true"
    spec:
      serviceAccountName: pipeline
      restartPolicy: Always
      securityContext:
        runAsNonRoot: true
        runAsUser: 9653
      initContainers:
      - name: init
        image: quay.io/argoproj/dataflow-runner:v0.0.30
        args:
        - init
        env:
        - name: ARGO_DATAFLOW_PIPELINE_NAME
          value: large-orders
        - name: ARGO_DATAFLOW_NAMESPACE
          value: streams
        - name: ARGO_DATAFLOW_REPLICA
          valueFrom:
            fieldRef:
              fieldPath: "metadata.labels['apps.kubernetes.io/pod-index']"
        - name: ARGO_DATAFLOW_STEP_SPEC
          value: '{"name":"pick","filter":"object(msg).total \u003e 500","sources":[{"name":"default","kafka":{"name":"default","topic":"orders","parallel":1}}],"sinks":[{"name":"default","kafka":{"name":"default","topic":"large-orders","parallel":1}}],"restartPolicy":"OnFailure","serviceAccountName":"pipeline"}'
        - name: ARGO_DATAFLOW_STEP_STATUS
          value: '{"phase":"","reason":"","message":"","replicas":0,"lastScaledAt":null,"sourceStatuses":null,"sinkStatuses":null}'
        - name: ARGO_DATAFLOW_UPDATE_INTERVAL
          value: "30s"
        - name: ARGO_DATAFLOW_BEARER_TOKEN
          valueFrom:
            secretKeyRef:
              name: dataflow-bearer-token
              key: token
        resources:
          limits:
            cpu: 50m
            memory: 256Mi
          requests:
            cpu: 50m
            memory: 64Mi
        volumeMounts:
        - name: var-run-argo-dataflow
          mountPath: /var/run/argo-dataflow
      containers:
      - name: sidecar
        image: quay.io/argoproj/dataflow-runner:v0.0.30
        args:
        - sidecar
        env:
        - name: ARGO_DATAFLOW_PIPELINE_NAME
          value: large-orders
        - name: ARGO_DATAFLOW_NAMESPACE
          value: streams
        - name: ARGO_DATAFLOW_REPLICA
          valueFrom:
            fieldRef:
              fieldPath: "metadata.labels['apps.kubernetes.io/pod-index']"
        - name: ARGO_DATAFLOW_STEP_SPEC
          value: '{"name":"pick","filter":"object(msg).total \u003e 500","sources":[{"name":"default","kafka":{"name":"default","topic":"orders","parallel":1}}],"sinks":[{"name":"default","kafka":{"name":"default","topic":"large-orders","parallel":1}}],"restartPolicy":"OnFailure","serviceAccountName":"pipeline"}'
        - name: ARGO_DATAFLOW_STEP_STATUS
          value: '{"phase":"","reason":"","message":"","replicas":0,"lastScaledAt":null,"sourceStatuses":null,"sinkStatuses":null}'
        - name: ARGO_DATAFLOW_UPDATE_INTERVAL
          value: "30s"
        - name: ARGO_DATAFLOW_BEARER_TOKEN
          valueFrom:
            secretKeyRef:
              name: dataflow-bearer-token
              key: token
        resources:
          limits:
            cpu: 50m
            memory: 256Mi
          requests:
            cpu: 50m
            memory: 64Mi
        volumeMounts:
        - name: var-run-argo-dataflow
          mountPath: /var/run/argo-dataflow
        ports:
        - containerPort: 3569
        lifecycle:
          preStop:
            httpGet:
              path: /pre-stop
              port: 3569
      - name: main
        image: quay.io/argoproj/dataflow-runner:v0.0.30
        args:
        - filter
        - "object(msg).total > 500"
        resources:
          limits:
            cpu: 50m
            memory: 256Mi
          requests:
            cpu: 50m
            memory: 64Mi
        volumeMounts:
        - name: var-run-argo-dataflow
          mountPath: /var/run/argo-dataflow
        lifecycle:
          preStop:
            exec:
              command:
              - /var/run/argo-dataflow/prestop
      volumes:
      - name: var-run-argo-dataflow
        emptyDir: {}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: large-orders-audit
  namespace: streams
  labels:
    dataflow.argoproj.io/pipeline-name: large-orders
    dataflow.argoproj.io/step-name: audit
  annotations:
    precast.dev/generated-by: step
    precast.dev/source: Pipeline.dataflow.argoproj.io/large-orders
spec:
  replicas: 1
  serviceName: large-orders-audit
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      dataflow.argoproj.io/pipeline-name: large-orders
      dataflow.argoproj.io/step-name: audit
  template:
    metadata:
      labels:
        dataflow.argoproj.io/pipeline-name: large-orders
        dataflow.argoproj.io/step-name: audit
      annotations:
        dataflow.argoproj.io/hash: bmkm63kWy0mjZgd6SMlI/yeHSe+nPzceR6I6pxS9c+c=
        dataflow.argoproj.io/kill-cmd.main: '["/var/run/argo-dataflow/kill","1"]'
        dataflow.argoproj.io/kill-cmd.sidecar: '["/var/run/argo-dataflow/kill","1"]'
        kubectl.kubernetes.io/default-container: main
        prometheus.io/port: "3569"
        prometheus.io/scrape: "true"
    spec:
      serviceAccountName: pipeline
      restartPolicy: Always
      securityContext:
        runAsNonRoot: true
        runAsUser: 9653
      initContainers:
      - name: init
        image: quay.io/argoproj/dataflow-runner:v0.0.30
        args:
        - init
        env:
        - name: ARGO_DATAFLOW_PIPELINE_NAME
          value: large-orders
        - name: ARGO_DATAFLOW_NAMESPACE
          value: streams
        - name: ARGO_DATAFLOW_REPLICA
          valueFrom:
            fieldRef:
              fieldPath: "metadata.labels['apps.kubernetes.io/pod-index']"
        - name: ARGO_DATAFLOW_STEP_SPEC
          value: '{"name":"audit","cat":{},"sources":[{"name":"default","kafka":{"name":"default","topic":"large-orders","parallel":1}}],"sinks":[{"name":"default","log":{}}],"restartPolicy":"OnFailure","serviceAccountName":"pipeline"}'
        - name: ARGO_DATAFLOW_STEP_STATUS
          value: '{"phase":"","reason":"","message":"","replicas":0,"lastScaledAt":null,"sourceStatuses":null,"sinkStatuses":null}'
        - name: ARGO_DATAFLOW_UPDATE_INTERVAL
          value: "30s"
        - name: ARGO_DATAFLOW_BEARER_TOKEN
          valueFrom:
            secretKeyRef:
              name: dataflow-bearer-token
              key: token
        resources:
          limits:
            cpu: 50m
            memory: 256Mi
          requests:
            cpu: 50m
            memory: 64Mi
        volumeMounts:
        - name: var-run-argo-dataflow
          mountPath: /var/run/argo-dataflow
      containers:
      - name: sidecar
        image: quay.io/argoproj/dataflow-runner:v0.0.30
        args:
        - sidecar
        env:
        - name: ARGO_DATAFLOW_PIPELINE_NAME
          value: large-orders
        - name: ARGO_DATAFLOW_NAMESPACE
          value: streams
        - name: ARGO_DATAFLOW_REPLICA
          valueFrom:
            fieldRef:
              fieldPath: "metadata.labels['apps.kubernetes.io/pod-index']"
        - name: ARGO_DATAFLOW_STEP_SPEC
          value: '{"name":"audit","cat":{},"sources":[{"name":"default","kafka":{"name":"default","topic":"large-orders","parallel":1}}],"sinks":[{"name":"default","log":{}}],"restartPolicy":"OnFailure","serviceAccountName":"pipeline"}'
        - name: ARGO_DATAFLOW_STEP_STATUS
          value: '{"phase":"","reason":"","message":"","replicas":0,"lastScaledAt":null,"sourceStatuses":null,"sinkStatuses":null}'
        - name: ARGO_DATAFLOW_UPDATE_INTERVAL
          value: "30s"
        - name: ARGO_DATAFLOW_BEARER_TOKEN
          valueFrom:
            secretKeyRef:
              name: dataflow-bearer-token
              key: token
        resources:
          limits:
            cpu: 50m
            memory: 256Mi
          requests:
            cpu: 50m
            memory: 64Mi
        volumeMounts:
        - name: var-run-argo-dataflow
          mountPath: /var/run/argo-dataflow
        ports:
        - containerPort: 3569
        lifecycle:
          preStop:
            httpGet:
              path: /pre-stop
              port: 3569
      - name: main
        image: quay.io/argoproj/dataflow-runner:v0.0.30
        args:
        - cat
        resources:
          limits:
            cpu: 50m
            memory: 256Mi
          requests:
            cpu: 50m
            memory: 64Mi
        volumeMounts:
        - name: var-run-argo-dataflow
          mountPath: /var/run/argo-dataflow
        lifecycle:
          preStop:
            exec:
              command:
              - /var/run/argo-dataflow/prestop
      volumes:
      - name: var-run-argo-dataflow
        emptyDir: {}
---
apiVersion: flinkoperator.k8s.io/v1beta1
kind: FlinkCluster
metadata:
  name: revenue
  namespace: streams
  annotations:
    precast.dev/generated-by: flink
    precast.dev/source: FlinkJob.precast.dev/revenue
spec:
  flinkVersion: "1.20"
  image:
    name: flink:1.20
  serviceAccountName: default
  flinkProperties:
    state.checkpoints.dir: gs://example-state/streams/revenue
  envVars:
  - name: STAGED_JARS
    value: gs://example-jars/revenue-3.1.0.jar
  jobManager:
    resources:
      requests:
        cpu: "4"
      limits:
        memory: 4Gi
  taskManager:
    replicas: 2
    resources:
      requests:
        cpu: "2"
      limits:
        memory: 8Gi
  job:
    jarFile: gs://example-jars/revenue-3.1.0.jar
    className: com.example.RevenueByHour
