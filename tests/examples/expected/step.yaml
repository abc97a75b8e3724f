apiVersion: v1
kind: ServiceAccount
metadata:
  name: pipeline
  namespace: shop
  annotations:
    precast.dev/generated-by: step
    precast.dev/source: Pipeline.dataflow.argoproj.io/orders
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: dataflow-pipeline
  namespace: shop
  annotations:
    precast.dev/generated-by: step
    precast.dev/source: Pipeline.dataflow.argoproj.io/orders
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
  - orders-intake
  - orders-price
  verbs:
  - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: dataflow-pipeline
  namespace: shop
  annotations:
    precast.dev/generated-by: step
    precast.dev/source: Pipeline.dataflow.argoproj.io/orders
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: dataflow-pipeline
subjects:
- kind: ServiceAccount
  name: pipeline
  namespace: shop
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: orders-intake
  namespace: shop
  labels:
    dataflow.argoproj.io/pipeline-name: orders
    dataflow.argoproj.io/step-name: intake
  annotations:
    precast.dev/generated-by: step
    precast.dev/source: Pipeline.dataflow.argoproj.io/orders
spec:
  replicas: 2
  serviceName: orders-intake
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      dataflow.argoproj.io/pipeline-name: orders
      dataflow.argoproj.io/step-name: intake
  template:
    metadata:
      labels:
        dataflow.argoproj.io/pipeline-name: orders
        dataflow.argoproj.io/step-name: intake
      annotations:
        dataflow.argoproj.io/hash: Tg51nA6GI9/zag562apdyRMYMgevGrcaDdtQYaLeasM=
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
          value: orders
        - name: ARGO_DATAFLOW_NAMESPACE
          value: shop
        - name: ARGO_DATAFLOW_REPLICA
          valueFrom:
            fieldRef:
              fieldPath: "metadata.labels['apps.kubernetes.io/pod-index']"
        - name: ARGO_DATAFLOW_STEP_SPEC
          value: '{"name":"intake","filter":"not (string(msg) contains \"synthetic\")","replicas":2,"sources":[{"name":"default","http":{}}],"sinks":[{"name":"default","kafka":{"name":"default","topic":"orders-received","parallel":1}}],"restartPolicy":"OnFailure","serviceAccountName":"pipeline"}'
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
          value: orders
        - name: ARGO_DATAFLOW_NAMESPACE
          value: shop
        - name: ARGO_DATAFLOW_REPLICA
          valueFrom:
            fieldRef:
              fieldPath: "metadata.labels['apps.kubernetes.io/pod-index']"
        - name: ARGO_DATAFLOW_STEP_SPEC
          value: '{"name":"intake","filter":"not (string(msg) contains \"synthetic\")","replicas":2,"sources":[{"name":"default","http":{}}],"sinks":[{"name":"default","kafka":{"name":"default","topic":"orders-received","parallel":1}}],"restartPolicy":"OnFailure","serviceAccountName":"pipeline"}'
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
        - 'not (string(msg) contains "synthetic")'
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
apiVersion: v1
kind: Service
metadata:
  name: orders-intake
  namespace: shop
  annotations:
    precast.dev/generated-by: step
    precast.dev/source: Pipeline.dataflow.argoproj.io/orders
spec:
  ports:
  - port: 80
    targetPort: 3569
  selector:
    dataflow.argoproj.io/pipeline-name: orders
    dataflow.argoproj.io/step-name: intake
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: orders-price
  namespace: shop
  labels:
    dataflow.argoproj.io/pipeline-name: orders
    dataflow.argoproj.io/step-name: price
  annotations:
    precast.dev/generated-by: step
    precast.dev/source: Pipeline.dataflow.argoproj.io/orders
spec:
  replicas: 3
  serviceName: orders-price
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      dataflow.argoproj.io/pipeline-name: orders
      dataflow.argoproj.io/step-name: price
  template:
    metadata:
      labels:
        dataflow.argoproj.io/pipeline-name: orders
        dataflow.argoproj.io/step-name: price
      annotations:
        dataflow.argoproj.io/hash: "70xZv6pCZ3NORABzjuSVBE8ZtDw5No+0WL1YmD2egMM="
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
          value: orders
        - name: ARGO_DATAFLOW_NAMESPACE
          value: shop
        - name: ARGO_DATAFLOW_REPLICA
          valueFrom:
            fieldRef:
              fieldPath: "metadata.labels['apps.kubernetes.io/pod-index']"
        - name: ARGO_DATAFLOW_STEP_SPEC
          value: '{"name":"price","container":{"image":"registry.example.com/shop/pricer:2.4.1","volumeMounts":[{"name":"price-list","readOnly":true,"mountPath":"/etc/pricer"}],"in":{"http":{}}},"scale":{"minReplicas":1,"maxReplicas":6,"replicaRatio":1000},"sources":[{"name":"default","kafka":{"name":"default","topic":"orders-received","parallel":1}}],"sinks":[{"name":"default","kafka":{"name":"default","topic":"orders-priced","parallel":1}}],"restartPolicy":"OnFailure","volumes":[{"name":"price-list","configMap":{"name":"price-list"}}],"serviceAccountName":"pipeline"}'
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
          value: orders
        - name: ARGO_DATAFLOW_NAMESPACE
          value: shop
        - name: ARGO_DATAFLOW_REPLICA
          valueFrom:
            fieldRef:
              fieldPath: "metadata.labels['apps.kubernetes.io/pod-index']"
        - name: ARGO_DATAFLOW_STEP_SPEC
          value: '{"name":"price","container":{"image":"registry.example.com/shop/pricer:2.4.1","volumeMounts":[{"name":"price-list","readOnly":true,"mountPath":"/etc/pricer"}],"in":{"http":{}}},"scale":{"minReplicas":1,"maxReplicas":6,"replicaRatio":1000},"sources":[{"name":"default","kafka":{"name":"default","topic":"orders-received","parallel":1}}],"sinks":[{"name":"default","kafka":{"name":"default","topic":"orders-priced","parallel":1}}],"restartPolicy":"OnFailure","volumes":[{"name":"price-list","configMap":{"name":"price-list"}}],"serviceAccountName":"pipeline"}'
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
        image: registry.example.com/shop/pricer:2.4.1
        resources:
          limits:
            cpu: 50m
            memory: 256Mi
          requests:
            cpu: 50m
            memory: 64Mi
        volumeMounts:
        - name: price-list
          readOnly: true
          mountPath: /etc/pricer
        - name: var-run-argo-dataflow
          mountPath: /var/run/argo-dataflow
        lifecycle:
          preStop:
            exec:
              command:
              - /var/run/argo-dataflow/prestop
      volumes:
      - name: price-list
        configMap:
          name: price-list
      - name: var-run-argo-dataflow
        emptyDir: {}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: price-list
  namespace: shop
data:
  # In cents, before tax.
  shipping.csv: |
    standard,490
    express,1290
