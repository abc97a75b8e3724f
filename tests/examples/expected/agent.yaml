apiVersion: v1
kind: Namespace
metadata:
  name: shop
  labels:
    aperture-injection: enabled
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
    precast.dev/source: Agent.fluxninja.com/aperture-system/edge
data:
  aperture-agent.yaml: |
    {
      "etcd": {
        "endpoints": [
          "http://controller-etcd.aperture-system:2379"
        ]
      },
      "fluxninja": {
        "installation_mode": "KUBERNETES_SIDECAR"
      },
      "prometheus": {
        "address": "http://controller-prometheus-server.aperture-system:80"
      },
      "server": {
        "listener": {
          "addr": ":8089"
        }
      }
    }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: checkout
  namespace: shop
  annotations:
    precast.dev/agent-injected: '{"auto":true,"digest":"f879d8b337af","env":["NODE_NAME","APERTURE_AGENT_AGENT_INFO_AGENT_GROUP","APERTURE_AGENT_SERVICE_DISCOVERY_KUBERNETES_POD_NAME","APERTURE_AGENT_SERVICE_DISCOVERY_KUBERNETES_ENABLED"],"fields":["image","imagePullPolicy","livenessProbe","readinessProbe","resources.requests"],"names":["aperture-agent"],"ports":["server","dist-cache","memberlist","otel-debug","otel-health","otel-pprof","otel-zpages"],"volumeMounts":["/etc/aperture/aperture-agent/config"],"volumes":["aperture-agent-config"]}'
spec:
  replicas: 3
  selector:
    matchLabels: {app: checkout}
  template:
    metadata:
      labels: {app: checkout}
      annotations:
        # Payments have their own rate limits.
        sidecar.fluxninja.com/agent-group: payments
        precast.dev/agent-config-checksum: "7ef5600d06bf82cfab0affd2e6f0e9e8c6818c33efecf571114a76612916ea1b"
    spec:
      containers:
        - name: checkout
          image: registry.example.com/shop/checkout:4.2.0
          ports:
            - {name: http, containerPort: 8080}
        # A stub: precast fills in all that it leaves out.
        - name: aperture-agent
          image: docker.io/fluxninja/aperture-agent:2.1.0
          resources:
            limits: {memory: 512Mi} # 256Mi was not enough in the last sale
            requests:
              cpu: 50m
              memory: 128Mi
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
            containerPort: 8089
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
            value: payments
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
apiVersion: apps/v1
kind: Deployment
metadata:
  name: cache
  namespace: shop
spec:
  selector:
    matchLabels: {app: cache}
  template:
    metadata:
      labels: {app: cache}
      annotations:
        # Only checkout calls it, and checkout is already limited.
        sidecar.fluxninja.com/injection: "false"
    spec:
      containers:
        - name: redis
          image: redis:7.4
          ports:
            - {name: redis, containerPort: 6379}
---
# The warehouse API has a quota, which the agent enforces. It runs here as a native sidecar, so
# each Job still finishes.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: stock-sync
  namespace: shop
  annotations:
    precast.dev/agent-injected: '{"created":true,"digest":"dfce0450dab1","env":["NODE_NAME","APERTURE_AGENT_AGENT_INFO_AGENT_GROUP","APERTURE_AGENT_SERVICE_DISCOVERY_KUBERNETES_POD_NAME","APERTURE_AGENT_SERVICE_DISCOVERY_KUBERNETES_ENABLED"],"fields":["image","imagePullPolicy","livenessProbe","readinessProbe","resources.limits","resources.requests","restartPolicy"],"names":["aperture-agent"],"ports":["server","dist-cache","memberlist","otel-debug","otel-health","otel-pprof","otel-zpages"],"volumeMounts":["/etc/aperture/aperture-agent/config"],"volumes":["aperture-agent-config"]}'
spec:
  schedule: "*/15 * * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: OnFailure
          containers:
            - name: sync
              image: registry.example.com/shop/stock-sync:1.8.3
          volumes:
          - name: aperture-agent-config
            configMap:
              name: aperture-agent
              defaultMode: 420
          initContainers:
          - name: aperture-agent
            image: docker.io/fluxninja/aperture-agent:2.1.0
            imagePullPolicy: IfNotPresent
            restartPolicy: Always
            resources:
              limits:
                memory: 256Mi
              requests:
                cpu: 50m
                memory: 128Mi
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
              containerPort: 8089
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
