// Eno's kinds, as its CRDs define them.
import * as z from "zod/mini";
import { InputError } from "../../data/mod.ts";
import { formatDuration, parseDuration } from "../../go/mod.ts";
import {
  annotationMap,
  anyFields,
  anyValue,
  checkedText,
  converted,
  deferred,
  type Kind,
  labelMap,
  listOf,
  nonEmptyText,
  quantity,
  validateDnsLabel,
  validateLabelValue,
} from "../../kube/mod.ts";

/** The prefix of Eno's labels and annotations. */
export const ENO_PREFIX = "eno.azure.io/";

const apiVersion = `${ENO_PREFIX}v1`;
export const SYMPHONY: Kind = { apiVersion, kind: "Symphony" };
export const PATCH: Kind = { apiVersion, kind: "Patch" };

/** What Eno runs in the image of a Synthesizer that has no `command`. */
export const DEFAULT_COMMAND: readonly string[] = ["synthesize"];

const optionalText = z.optional(z.string());

const metadata = z.object({
  name: nonEmptyText,
  namespace: z.optional(checkedText((name) => name === "" ? undefined : validateDnsLabel(name))),
  deletionTimestamp: optionalText,
});

const binding = deferred(() =>
  z.strictObject({
    key: nonEmptyText,
    resource: z.strictObject({ name: nonEmptyText, namespace: optionalText }),
  })
);

const envVar = deferred(() =>
  z.strictObject({
    name: checkedText((name) =>
      /^[ -<>-~]*$/.test(name) ? undefined : 'must be printable ASCII without "="'
    ).check(z.minLength(1), z.maxLength(100)),
    value: optionalText,
  })
);

const synthesizerRef = z.strictObject({ name: nonEmptyText, labelSelector: z.optional(anyFields) });

export const compositionSchema = deferred(() =>
  z.object({
    metadata,
    spec: z.strictObject({
      synthesizer: synthesizerRef,
      bindings: listOf(binding),
      synthesisEnv: listOf(envVar, 500),
      dependsOn: listOf(z.strictObject({ name: optionalText, namespace: optionalText }), 50),
    }),
    status: z.optional(z.object({
      inFlightSynthesis: z.optional(z.object({
        uuid: z.optional(checkedText(validateLabelValue)),
        canceled: z.optional(anyValue),
      })),
    })),
  })
);

const variation = deferred(() =>
  z.strictObject({
    synthesizer: synthesizerRef,
    labels: z.optional(labelMap),
    annotations: z.optional(annotationMap),
    bindings: listOf(binding),
    synthesisEnv: listOf(envVar, 25),
    dependsOn: listOf(z.strictObject({ synthesizer: nonEmptyText }), 50),
    optional: z.optional(z.boolean()),
  })
);

export const symphonySchema = deferred(() =>
  z.object({
    metadata,
    spec: z.prefault(
      z.strictObject({
        bindings: listOf(binding),
        synthesisEnv: listOf(envVar, 50),
        variations: listOf(variation),
      }),
      {},
    ),
  })
);

const ref = deferred(() =>
  z.strictObject({
    key: nonEmptyText,
    resource: z.strictObject({
      group: z._default(z.string(), ""),
      version: optionalText,
      kind: nonEmptyText,
      name: optionalText,
      namespace: optionalText,
    }),
    optional: z._default(z.boolean(), false),
    defer: z.optional(z.boolean()),
  })
);

const podTerms = deferred(() =>
  z.strictObject({
    requiredDuringSchedulingIgnoredDuringExecution: z.optional(z.array(anyFields)),
    preferredDuringSchedulingIgnoredDuringExecution: z.optional(z.array(anyFields)),
  })
);

const affinity = z.strictObject({
  nodeAffinity: z.optional(deferred(() =>
    z.strictObject({
      requiredDuringSchedulingIgnoredDuringExecution: z.optional(
        z.strictObject({ nodeSelectorTerms: listOf(anyFields) }),
      ),
      preferredDuringSchedulingIgnoredDuringExecution: z.optional(z.array(anyFields)),
    })
  )),
  podAffinity: z.optional(podTerms),
  podAntiAffinity: z.optional(podTerms),
});

const podOverrides = z.strictObject({
  labels: z._default(labelMap, {}),
  annotations: z._default(annotationMap, {}),
  resources: z.optional(deferred(() =>
    z.strictObject({
      limits: z.optional(z.record(z.string(), quantity)),
      requests: z.optional(z.record(z.string(), quantity)),
      claims: z.optional(z.array(anyValue)).check(z.refine((claims) => !claims?.length, {
        error: "cannot be used: a synthesis Pod has no resourceClaims for it to name",
      })),
    })
  )),
  affinity: z.prefault(affinity, {}),
});

/** In nanoseconds. */
export const duration = converted(z.string(), (text) => {
  const nanoseconds = parseDuration(text);
  if (nanoseconds < 0n) throw new InputError("must not be negative");
  return nanoseconds;
});

export const synthesizerSpecSchema = deferred(() =>
  converted(
    z.strictObject({
      image: nonEmptyText,
      command: listOf(z.string()),
      execTimeout: z.optional(duration),
      podTimeout: z.prefault(duration, "2m"),
      refs: listOf(ref),
      podOverrides: z.prefault(podOverrides, {}),
    }),
    (spec) => {
      // Eno's CRD holds its default to this rule too.
      const execTimeout = spec.execTimeout ?? parseDuration("10s");
      if (execTimeout > spec.podTimeout) {
        const [exec, pod] = [execTimeout, spec.podTimeout].map(formatDuration);
        throw new InputError(`execTimeout (${exec}) must not be above podTimeout (${pod})`);
      }
      return { ...spec, command: spec.command.length > 0 ? spec.command : DEFAULT_COMMAND };
    },
  )
);

export type Affinity = z.output<typeof affinity>;
export type Binding = z.output<typeof binding>;
export type EnvVar = z.output<typeof envVar>;
export type Ref = z.output<typeof ref>;
export type Variation = z.output<typeof variation>;
export type CompositionSpec = z.output<typeof compositionSchema>["spec"];
export type SymphonySpec = z.output<typeof symphonySchema>["spec"];
export type SynthesizerSpec = z.output<typeof synthesizerSpecSchema>;
