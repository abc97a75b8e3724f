// What injection needs to know of a selected workload's pod. The rest is not checked.
import * as z from "zod/mini";
import type { Fields } from "../../../data/mod.ts";
import type { Context } from "../../../engine/mod.ts";
import { deferred, type Workload } from "../../../kube/mod.ts";
import { AGENT_GROUP } from "../annotations.ts";
import type { Settings } from "../settings.ts";
import { agentGroup } from "../spec/schema.ts";
import { containerPath, findStub, type Stub } from "../workload.ts";

const text = z.optional(z.string());
const map = z.optional(z.object({}));
const named = z.object({ name: text });
const namedList = z.optional(z.array(named));

const ports = z.optional(z.array(z.object({ name: text, containerPort: z.int(), protocol: text })));
const container = z.object({ name: text, restartPolicy: text, ports });

const template = z.object({
  metadata: z.optional(z.object({
    annotations: z.optional(z.object({ [AGENT_GROUP]: z.optional(agentGroup) })),
  })),
  spec: z.object({
    containers: z.array(container),
    initContainers: z.optional(z.array(container)),
    hostNetwork: z.optional(z.boolean()),
    restartPolicy: text,
    securityContext: z.optional(
      // Either may be a variable that Flux fills in later.
      z.object({
        runAsUser: z.optional(z.union([z.int(), z.string()])),
        runAsNonRoot: z.optional(z.union([z.boolean(), z.string()])),
      }),
    ),
    serviceAccountName: text,
    serviceAccount: text,
    imagePullSecrets: namedList,
    volumes: namedList,
  }),
});

const stubContainer = deferred(() =>
  z.object({
    image: text,
    resources: z.optional(z.object({ limits: map, requests: map })),
    ports,
    env: namedList,
    envFrom: z.optional(
      z.array(z.object({ configMapRef: z.optional(named), secretRef: z.optional(named) })),
    ),
    volumeMounts: z.optional(z.array(z.object({ name: text, mountPath: text }))),
  })
);

type Port = NonNullable<z.output<typeof ports>>[number];

/** The checked fields of a pod. Edits start from the object itself, which has all that the user wrote. */
export interface Pod {
  readonly spec: z.output<typeof template>["spec"];
  readonly group: string | undefined;
  /** The user's part of the agent's container. */
  readonly stub: (Stub & { readonly ports: readonly Port[] }) | undefined;
  /** Whether the user placed that container. If not, `stub` is what they added to precast's. */
  readonly hasStub: boolean;
  /** Whether it is meant to end, which an ordinary sidecar would prevent. */
  readonly finishes: boolean;
  /** Whether the agent is to be an init container that keeps running. */
  readonly isNative: boolean;
}

/** A workload to inject. */
export interface Target {
  readonly workload: Workload;
  readonly pod: Pod;
  /** Its pod spec before injection. */
  readonly written: Fields;
  /** Its own, or else the default one. */
  readonly namespace: string | undefined;
}

/** Reports all faults, and returns undefined if there are any. */
export function readPod(
  context: Context<Settings>,
  workload: Workload,
  additions: Stub | undefined,
): Pod | undefined {
  const { resource } = workload;
  const parsed = context.parse(resource, template, workload.pod);
  const written = context.attempt(resource, () => findStub(workload));
  const stub = written ?? additions;
  const parsedStub = stub &&
    context.parseValue(resource, stubContainer, stub.container, containerPath(workload, stub));
  if (!parsed || (stub && !parsedStub)) return undefined;

  const { metadata, spec } = parsed;
  const { nativeSidecar } = context.settings;
  const finishes = resource.group === "batch" || spec.restartPolicy === "Never" ||
    spec.restartPolicy === "OnFailure";
  return {
    spec,
    group: metadata?.annotations?.[AGENT_GROUP],
    stub: stub && { ...stub, ports: parsedStub?.ports ?? [] },
    hasStub: written !== undefined,
    finishes,
    isNative: written
      ? written.list === "initContainers"
      : nativeSidecar === "always" || (nativeSidecar === "auto" && finishes),
  };
}
