// A partial FlinkCluster, as `defaultFlinkCluster` and a job's `flinkCluster` give one. The fields
// that precast reads are typed here; all others are kept as written.
import * as z from "zod/mini";
import {
  anyFields,
  anyValue,
  built,
  deferred,
  nonEmptyText,
  openObject,
  stringMap,
} from "../../../kube/mod.ts";
import { amountMap, byteAmount, propertyMap, textMap } from "./forms.ts";

const text = z.optional(z.string());
const flag = z.optional(z.boolean());
const integer = z.optional(z.int32());
const map = z.optional(anyFields);

function listOf<Item extends z.ZodMiniType>(item: Item): z.ZodMiniOptional<z.ZodMiniArray<Item>> {
  return z.optional(z.array(item));
}

export const ROLES = ["jobManager", "taskManager"] as const;
export type Role = typeof ROLES[number];

export const PULL_POLICIES = ["Always", "Never", "IfNotPresent"] as const;

const named = deferred(() => openObject({ name: nonEmptyText }));
const envVar = deferred(() => openObject({ name: nonEmptyText, value: text }));
const mount = deferred(() => openObject({ name: nonEmptyText, mountPath: nonEmptyText }));
export const port = deferred(() => z.int().check(z.minimum(1), z.maximum(65535)));

// The canonical form also fixes `cpu: 0.5`, which the CRDs refuse: they take integers and strings.
export const resourceRequirements = deferred(() => {
  const amounts = z.optional(amountMap);
  return openObject({ requests: amounts, limits: amounts });
});

const container = deferred(() =>
  openObject({
    name: nonEmptyText,
    image: text,
    command: listOf(z.string()),
    args: listOf(z.string()),
    env: listOf(envVar),
    resources: z.optional(resourceRequirements),
    volumeMounts: listOf(mount),
  })
);

const claim = deferred(() =>
  openObject({
    metadata: openObject({
      name: nonEmptyText,
      labels: z.optional(stringMap),
      annotations: z.optional(stringMap),
    }),
    spec: map,
  })
);

/** The Pod fields that both roles and the job submitter have. */
const pod = deferred(() =>
  openObject({
    resources: z.optional(resourceRequirements),
    podLabels: z.optional(textMap),
    podAnnotations: z.optional(textMap),
    nodeSelector: z.optional(textMap),
    affinity: map,
    tolerations: listOf(anyFields),
    securityContext: map,
    hostAliases: listOf(anyFields),
    initContainers: listOf(container),
    volumes: listOf(named),
    volumeMounts: listOf(mount),
  })
);

const role = deferred(() =>
  openObject({
    replicas: integer,
    ...built(pod).shape,
    volumeClaimTemplates: listOf(claim),
    sidecars: listOf(container),
    ports: z.optional(z.record(z.string(), port)),
    extraPorts: listOf(openObject({ name: text, containerPort: port })),
    livenessProbe: map,
    readinessProbe: map,
    memoryProcessRatio: integer,
    memoryOffHeapRatio: integer,
    memoryOffHeapMin: z.optional(byteAmount),
  })
);

const jobManager = deferred(() =>
  openObject({
    ...built(role).shape,
    accessScope: z.optional(z.enum(["Cluster", "VPC", "External", "NodePort", "Headless"])),
    ingress: z.optional(openObject({
      hostFormat: text,
      annotations: z.optional(stringMap),
      useTls: flag,
      tlsSecretName: text,
    })),
  })
);

const job = deferred(() =>
  openObject({
    jarFile: text,
    className: text,
    args: listOf(z.string()),
    pyFile: text,
    pyModule: text,
    mode: z.optional(z.enum(["Detached", "Blocking", "Application"])),
    parallelism: integer,
    fromSavepoint: text,
    allowNonRestoredState: flag,
    savepointsDir: text,
    savepointGeneration: integer,
    autoSavepointSeconds: integer,
    takeSavepointOnUpdate: flag,
    restartPolicy: text,
    maxStateAgeToRestoreSeconds: z.optional(z.int32().check(z.minimum(0))),
    cancelRequested: flag,
    ...built(pod).shape,
  })
);

const spec = deferred(() =>
  openObject({
    flinkVersion: text,
    image: z.optional(openObject({
      name: text,
      pullPolicy: z.optional(z.enum(PULL_POLICIES)),
      pullSecrets: listOf(named),
    })),
    serviceAccountName: text,
    flinkProperties: z.optional(propertyMap),
    logConfig: z.optional(textMap),
    envVars: listOf(envVar),
    envFrom: listOf(anyFields),
    hadoopConfig: z.optional(openObject({ configMapName: text, mountPath: text })),
    gcpConfig: z.optional(openObject({
      serviceAccount: z.optional(openObject({ secretName: text, keyFile: text, mountPath: text })),
    })),
    jobManager: z.optional(jobManager),
    taskManager: z.optional(role),
    job: z.optional(job),
  })
);

export const partialCluster = deferred(() =>
  z.strictObject({
    apiVersion: text,
    kind: text,
    metadata: z.optional(
      openObject({ labels: z.optional(stringMap), annotations: z.optional(stringMap) }),
    ),
    spec: z.optional(spec),
    status: z.optional(anyValue),
  })
);

export type PartialCluster = z.output<typeof partialCluster>;
export type ClusterSpec = z.output<typeof spec>;
export type RoleSpec = z.output<typeof role>;
export type JobManagerSpec = z.output<typeof jobManager>;
export type JobSpec = z.output<typeof job>;
export type Container = z.output<typeof container>;
export type Claim = z.output<typeof claim>;
export type EnvVar = z.output<typeof envVar>;
export type Mount = z.output<typeof mount>;
export type Volume = z.output<typeof named>;
