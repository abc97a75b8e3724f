# A default cluster with every field that a FlinkDeployment can take.
image: {pullPolicy: IfNotPresent, pullSecrets: [{name: registry}]}
serviceAccountName: flink
flinkProperties: {state.checkpoints.dir: "gs://checkpoints"}
logConfig: {logback-console.xml: <configuration/>}
envVars: [{name: TZ, value: UTC}]
envFrom: [{secretRef: {name: kafka}}]
hadoopConfig: {configMapName: hadoop}
gcpConfig: {serviceAccount: {secretName: gcp, keyFile: key.json, mountPath: /etc/gcp/}}
jobManager:
  replicas: 1
  accessScope: Headless
  ingress:
    hostFormat: "{{ $clusterName }}.example.com"
    annotations: {auth: sso}
    useTls: true
    tlsSecretName: wildcard
  resources: {requests: {cpu: 400m}, limits: {cpu: 1, memory: 2G}}
  volumes: [{name: jars, emptyDir: {}}]
  initContainers:
    - {name: wait, image: busybox, env: [{name: TZ, value: CET}]}
taskManager:
  resources:
    requests: {memory: 1.5Gi}
    limits: {cpu: 2, ephemeral-storage: 1Gi}
  podLabels: {tier: worker}
  podAnnotations: {scrape: true}
  nodeSelector: {pool: flink}
  affinity: {podAntiAffinity: {}}
  tolerations: [{operator: Exists}]
  securityContext: {fsGroup: 9999}
  hostAliases: [{ip: 192.0.2.1, hostnames: [kafka]}]
  extraPorts: [{name: metrics, containerPort: 9249}]
  livenessProbe: {tcpSocket: {port: 6122}}
  readinessProbe: {exec: {command: ["true"]}}
  sidecars: [{name: logs, image: shipper}]
  volumeMounts: [{name: state, mountPath: /state}]
  volumeClaimTemplates:
    - metadata: {name: state, namespace: other, labels: {backup: daily}}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
job:
  jarFile: /jars/job.jar
  mode: Application
  restartPolicy: Never
  takeSavepointOnUpdate: true
  fromSavepoint: gs://savepoints/7
  allowNonRestoredState: false
  savepointsDir: gs://savepoints
  autoSavepointSeconds: 600
  volumes: [{name: jars, emptyDir: {}}]
  volumeMounts: [{name: jars, mountPath: /jars}]
  initContainers:
    - name: fetch
      image: fetcher
      volumeMounts: [{name: jars, mountPath: /etc/hadoop/conf}]
