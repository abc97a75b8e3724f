// A Pod template in a partial FlinkDeployment. Field names are checked down to a container's.
import * as z from "zod/mini";
import type { Fields } from "../../../data/mod.ts";
import {
  annotationMap,
  anyValue,
  described,
  labelMap,
  nonEmptyText,
  openObject,
} from "../../../kube/mod.ts";
import { words } from "../values.ts";
import { port, PULL_POLICIES, resourceRequirements } from "./cluster.ts";

const OTHER_POD_FIELDS = `activeDeadlineSeconds affinity automountServiceAccountToken dnsConfig
  dnsPolicy enableServiceLinks ephemeralContainers hostIPC hostNetwork hostPID hostUsers hostname
  nodeName os overhead preemptionPolicy priority priorityClassName readinessGates resourceClaims
  resources restartPolicy runtimeClassName schedulerName schedulingGates securityContext
  serviceAccount serviceAccountName setHostnameAsFQDN shareProcessNamespace subdomain
  terminationGracePeriodSeconds`;

const OTHER_CONTAINER_FIELDS = `lifecycle livenessProbe readinessProbe resizePolicy restartPolicy
  securityContext startupProbe stdin stdinOnce terminationMessagePath terminationMessagePolicy tty
  volumeDevices workingDir`;

type Removable<T> = z.ZodMiniOptional<z.ZodMiniType<T | undefined>>;

/** Tells editors that the field may be null. A render takes nulls out before it parses. */
export function removable<T>(schema: z.ZodMiniType<T>): Removable<T> {
  return z.optional(z.pipe(z.nullable(schema), z.transform((value) => value ?? undefined)));
}

function unchecked(fields: string): Record<string, z.ZodMiniOptional<typeof anyValue>> {
  return Object.fromEntries(words(fields).map((name) => [name, z.optional(anyValue)]));
}

export function podTemplateSchema(): z.ZodMiniType<Fields> {
  const text = removable(z.string());
  const texts = removable(z.array(z.string()));
  const $patch = described("Takes this entry out of the list.", z.optional(z.literal("delete")));
  const entries = (shape: z.core.$ZodShape = {}) =>
    removable(z.array(openObject({ ...shape, $patch })));
  const name = nonEmptyText;
  const containers = removable(z.array(z.strictObject({
    name,
    image: text,
    imagePullPolicy: removable(z.enum(PULL_POLICIES)),
    command: texts,
    args: texts,
    env: entries({ name, value: text }),
    envFrom: entries(),
    ports: entries({ name: text, containerPort: port }),
    resources: removable(resourceRequirements),
    volumeMounts: entries({ name: text, mountPath: nonEmptyText }),
    ...unchecked(OTHER_CONTAINER_FIELDS),
    $patch,
  })));
  return z.strictObject({
    // Older manifests write a template as a whole Pod.
    apiVersion: text,
    kind: text,
    metadata: removable(z.strictObject({
      name: text,
      namespace: text,
      labels: removable(labelMap),
      annotations: removable(annotationMap),
      finalizers: texts,
    })),
    spec: removable(z.strictObject({
      initContainers: containers,
      containers,
      volumes: entries({ name }),
      imagePullSecrets: entries({ name }),
      nodeSelector: removable(labelMap),
      tolerations: entries(),
      hostAliases: entries({ ip: nonEmptyText }),
      topologySpreadConstraints: entries({ topologyKey: nonEmptyText }),
      ...unchecked(OTHER_POD_FIELDS),
    })),
  });
}
