apiVersion: v1
kind: ConfigMap
metadata:
  name: db-sizing
  namespace: shop
data:
  replicas: "2"
  storage: 50Gi # a change here renames every Pod that reads it
---
apiVersion: eno.azure.io/v1
kind: Composition
metadata:
  name: orders-db
  namespace: shop
spec:
  synthesizer:
    name: postgres
  bindings:
    - key: sizing
      resource:
        name: db-sizing
        namespace: shop
  synthesisEnv:
    - name: BACKUP_DAYS
      value: "14"
---
apiVersion: v1
kind: Pod
metadata:
  name: synthesis-orders-db-850bd26f50
  namespace: shop
  labels:
    team: data
    app.kubernetes.io/managed-by: eno
    eno.azure.io/composition-name: orders-db
    eno.azure.io/composition-namespace: shop
    eno.azure.io/synthesis-uuid: "850bd26f-5086-855a-85f6-19850d96b182"
  annotations:
    precast.dev/generated-by: synthesis
    precast.dev/source: Composition.eno.azure.io/orders-db
spec:
  serviceAccountName: eno-synthesis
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
      value: shop
    - name: SYNTHESIS_UUID
      value: "850bd26f-5086-855a-85f6-19850d96b182"
    - name: IMAGE
      value: registry.example.com/synthesizers/postgres:1.4.0
    - name: BACKUP_DAYS
      value: "14"
    resources:
      requests:
        cpu: 100m
        memory: 128Mi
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
  tolerations:
  - key: dedicated
    operator: Equal
    value: platform
    effect: NoSchedule
---
apiVersion: eno.azure.io/v1
kind: Composition
metadata:
  name: storefront-postgres
  namespace: shop
  annotations:
    precast.dev/generated-by: synthesis
    precast.dev/source: Symphony.eno.azure.io/storefront
spec:
  synthesizer:
    name: postgres
  bindings:
  - key: sizing
    resource:
      name: db-sizing
      namespace: shop
  synthesisEnv:
  - name: REGION
    value: westeurope
---
apiVersion: v1
kind: Pod
metadata:
  name: synthesis-storefront-postgres-502b910bd0
  namespace: shop
  labels:
    team: data
    app.kubernetes.io/managed-by: eno
    eno.azure.io/composition-name: storefront-postgres
    eno.azure.io/composition-namespace: shop
    eno.azure.io/synthesis-uuid: "502b910b-d066-87fb-8992-2d5d0921112f"
  annotations:
    precast.dev/generated-by: synthesis
    precast.dev/source: Composition.eno.azure.io/storefront-postgres
spec:
  serviceAccountName: eno-synthesis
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
      value: storefront-postgres
    - name: COMPOSITION_NAMESPACE
      value: shop
    - name: SYNTHESIS_UUID
      value: "502b910b-d066-87fb-8992-2d5d0921112f"
    - name: IMAGE
      value: registry.example.com/synthesizers/postgres:1.4.0
    - name: REGION
      value: westeurope
    resources:
      requests:
        cpu: 100m
        memory: 128Mi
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
  tolerations:
  - key: dedicated
    operator: Equal
    value: platform
    effect: NoSchedule
---
apiVersion: eno.azure.io/v1
kind: Composition
metadata:
  name: storefront-redis
  namespace: shop
  annotations:
    precast.dev/generated-by: synthesis
    precast.dev/source: Symphony.eno.azure.io/storefront
spec:
  synthesizer:
    name: redis
  synthesisEnv:
  - name: REGION
    value: westeurope
  dependsOn:
  - name: storefront-postgres
    namespace: shop
---
apiVersion: v1
kind: Pod
metadata:
  name: synthesis-storefront-redis-086cdd4b4e
  namespace: shop
  labels:
    app.kubernetes.io/managed-by: eno
    eno.azure.io/composition-name: storefront-redis
    eno.azure.io/composition-namespace: shop
    eno.azure.io/synthesis-uuid: "086cdd4b-4e72-87f5-8f28-6118d214275f"
  annotations:
    precast.dev/generated-by: synthesis
    precast.dev/source: Composition.eno.azure.io/storefront-redis
spec:
  serviceAccountName: eno-synthesis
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
    image: registry.example.com/synthesizers/redis:2.1.0
    command:
    - /eno/executor
    env:
    - name: COMPOSITION_NAME
      value: storefront-redis
    - name: COMPOSITION_NAMESPACE
      value: shop
    - name: SYNTHESIS_UUID
      value: "086cdd4b-4e72-87f5-8f28-6118d214275f"
    - name: IMAGE
      value: registry.example.com/synthesizers/redis:2.1.0
    - name: REGION
      value: westeurope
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
  tolerations:
  - key: dedicated
    operator: Equal
    value: platform
    effect: NoSchedule
---
# Synthesizers are cluster-scoped, and belong to the platform team.
apiVersion: eno.azure.io/v1
kind: Synthesizer
metadata:
  name: postgres
spec:
  image: registry.example.com/synthesizers/postgres:1.4.0
  execTimeout: 30s # the chart is slow to template
  refs:
    - key: sizing
      resource:
        version: v1
        kind: ConfigMap
  podOverrides:
    labels:
      team: data
    resources:
      requests:
        cpu: 100m
        memory: 128Mi
---
apiVersion: eno.azure.io/v1
kind: Synthesizer
metadata:
  name: redis
spec:
  image: registry.example.com/synthesizers/redis:2.1.0
