// The part of an Agent's `spec` that sidecar mode reads, with the operator's defaults.
import * as z from "zod/mini";
import { InputError } from "../../../data/mod.ts";
import {
  annotationMap,
  anyFields,
  anyValue,
  canonicalQuantity,
  checkedText,
  converted,
  deferred,
  labelMap,
  listOf,
  nonEmptyText,
  openObject,
  validateDnsLabel,
  validateDnsSubdomain,
} from "../../../kube/mod.ts";

/** A map that may be left out, in which case its fields take their defaults. */
function section<Shape extends z.core.$ZodShape>(shape: Shape): z.ZodMiniPrefault<Section<Shape>> {
  return z.prefault<Section<Shape>>(z.object(shape), {});
}

type Section<Shape extends z.core.$ZodShape> = z.ZodMiniType<z.output<z.ZodMiniObject<Shape>>>;

const optionalText = z.optional(z.string());
const optionalMap = z.optional(anyFields);

/** A string for which empty means the same as absent. */
function textOr(
  fallback: string,
  fault?: (text: string) => string | undefined,
): z.ZodMiniType<string> {
  const checked = fault && z.optional(checkedText((given) => given ? fault(given) : undefined));
  return converted(checked ?? optionalText, (given) => given || fallback);
}

const text = textOr("");
const texts = listOf(z.string());
const off = z._default(z.boolean(), false);
const natural = z.int().check(z.minimum(0));
const positive = z.int().check(z.minimum(1));
const portOrZero = natural.check(z.maximum(65535));

const probe = section({
  enabled: z._default(z.boolean(), true),
  initialDelaySeconds: z._default(natural, 15),
  periodSeconds: z._default(positive, 15),
  timeoutSeconds: z._default(positive, 5),
  failureThreshold: z._default(positive, 6),
  successThreshold: z._default(positive, 1),
});

/** `host:port`, of which only the port matters here. */
const address = converted(z.string(), (text) => {
  const [, host = "", digits] = /^([^:]*):(\d+)$/.exec(text) ?? [];
  const port = Number(digits);
  if (port >= 1 && port <= 65535 && (host === "" || !validateDnsSubdomain(host.toLowerCase()))) {
    return port;
  }
  throw new InputError(
    'must be host:port, as in ":8080", with no host, a name or an IPv4 address, ' +
      "and a port from 1 to 65535",
  );
});

const otelPort = (fallback: number) => z._default(portOrZero, fallback);

export const agentGroup = checkedText((group) =>
  group === "aperture-cloud" ? `"${group}" is reserved; choose another agent group` : undefined
);

const config = section({
  server: section({
    addr: z.optional(address),
    listener: section({ addr: z.optional(address) }),
    tls: section({ enabled: off }),
  }),
  dist_cache: section({
    bind_addr: z._default(address, 3320),
    memberlist_bind_addr: z._default(address, 3322),
  }),
  otel: section({
    ports: section({
      debug_port: otelPort(8888),
      health_check_port: otelPort(13133),
      pprof_port: otelPort(1777),
      zpages_port: otelPort(55679),
    }),
  }),
  agent_info: section({ agent_group: z._default(agentGroup, "default") }),
  agent_functions: section({
    endpoints: texts,
    client: section({ grpc: section({ tls: section({ ca_file: text }) }) }),
  }),
  fluxninja: section({}),
});

/** Checked, and then copied as written. */
const quantity = converted(anyValue, (value) => {
  canonicalQuantity(value);
  return value;
});
const quantities = z.optional(z.record(z.string(), quantity));

const initContainer = deferred(() =>
  openObject({
    name: nonEmptyText,
    restartPolicy: optionalText,
    ports: z.optional(z.array(openObject({
      name: optionalText,
      containerPort: z.int(),
      protocol: optionalText,
    }))),
  })
);

const capabilities = deferred(() =>
  z.strictObject({
    add: z.optional(z.array(nonEmptyText)),
    drop: z.optional(z.array(nonEmptyText)),
  })
);

const seccompProfile = deferred(() =>
  z.strictObject({
    type: z.enum(["RuntimeDefault", "Localhost", "Unconfined"]),
    localhostProfile: z.optional(nonEmptyText),
  }).check(
    z.refine(({ type, localhostProfile }) => (type === "Localhost") === Boolean(localhostProfile), {
      error: 'needs a localhostProfile if its type is "Localhost", and otherwise none',
    }),
  )
);

export const agentSpec = z.object({
  sidecar: section({ enabled: off, enableNamespacesByDefault: texts }),
  image: section({
    registry: z._default(z.string(), "docker.io/fluxninja"),
    repository: textOr("aperture-agent"),
    tag: textOr("latest"),
    digest: text,
    pullPolicy: z._default(z.enum(["Always", "Never", "IfNotPresent"]), "IfNotPresent"),
    pullSecrets: listOf(nonEmptyText),
  }),
  command: texts,
  args: texts,
  lifecycleHooks: optionalMap,
  resources: section({ limits: quantities, requests: quantities }),
  containerSecurityContext: section({
    enabled: off,
    runAsUser: z.optional(natural),
    runAsGroup: z.optional(natural),
    runAsNonRoot: z.optional(z.boolean()),
    readOnlyRootFilesystem: off,
    allowPrivilegeEscalation: z.optional(z.boolean()),
    capabilities: z.optional(capabilities),
    seccompProfile: z.optional(seccompProfile),
  }),
  livenessProbe: probe,
  readinessProbe: probe,
  customLivenessProbe: optionalMap,
  customReadinessProbe: optionalMap,
  extraEnvVars: listOf(openObject({ name: nonEmptyText, value: optionalText })),
  extraEnvVarsCM: text,
  extraEnvVarsSecret: text,
  extraVolumes: listOf(openObject({ name: nonEmptyText })),
  extraVolumeMounts: listOf(openObject({ name: nonEmptyText, mountPath: nonEmptyText })),
  initContainers: listOf(initContainer),
  secrets: section({
    fluxNinjaExtension: section({
      create: off,
      secretKeyRef: section({ name: text, key: textOr("apiKey") }),
      value: text,
    }),
  }),
  name_override: textOr("aperture-agent", validateDnsSubdomain),
  controller_client_cert: section({
    // It also names a volume, for which the rule is stricter than for a ConfigMap.
    configMapName: textOr("", validateDnsLabel),
    clientCertKeyName: textOr("controller-ca.pem"),
  }),
  labels: z.optional(labelMap),
  annotations: z.optional(annotationMap),
  config,
});

export type AgentSpec = z.output<typeof agentSpec>;
