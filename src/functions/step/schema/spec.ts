// A step of Dataflow v0.0.30. The order of the fields is that of its JSON, and so of its hash.
import * as z from "zod/mini";
import {
  checkedText,
  nonEmptyText,
  validateDnsSubdomain,
  validateLabelValue,
} from "../../../kube/mod.ts";
import {
  defaulted,
  flag,
  int32,
  listOf,
  omitEmpty,
  struct,
  text,
  texts,
  uint32,
} from "./fields.ts";
import {
  affinity,
  annotations,
  envVar,
  labels,
  toleration,
  volume,
  volumeMount,
} from "./kubernetes.ts";

/** Of a step, a source, a sink or a broker connection. */
export const DEFAULT_NAME = "default";

const name = defaulted(z.string(), DEFAULT_NAME);
const parallel = defaulted(z.int().check(z.gte(1), z.lt(2 ** 32)), 1);
/** A choice that has no options of its own, as in `cat: {}`. */
const marker = z.optional(z.strictObject({}));

const container = struct(() => ({
  image: nonEmptyText,
  volumeMounts: listOf(volumeMount),
  in: z.optional(z.strictObject({ fifo: flag, http: marker })),
  command: texts,
  args: texts,
  env: listOf(envVar),
}));

const handler = struct(() => ({
  runtime: z.enum(["go1-16", "java16", "python3-9"]),
  code: z.string(),
}));

const git = struct(() => ({
  image: nonEmptyText,
  command: texts,
  url: z.string(),
  path: defaulted(z.string(), "."),
  branch: defaulted(z.string(), "main"),
  env: listOf(envVar),
}));

const group = struct(() => ({
  key: z.string(),
  endOfGroup: z.string(),
  format: omitEmpty(z.enum(["", "JSONBytesArray", "JSONStringArray"])),
  storage: z.optional(z.strictObject({ name: z.string(), subPath: text })),
}));

const scale = struct(() => ({
  minReplicas: int32,
  maxReplicas: z.optional(uint32),
  replicaRatio: omitEmpty(uint32),
}));

const stan = struct(() => ({
  name,
  natsUrl: text,
  clusterId: text,
  subject: z.string(),
  subjectPrefix: omitEmpty(z.enum(["", "None", "NamespaceName", "NamespacedPipelineName"])),
  parallel,
}));

const kafka = struct(() => ({
  name,
  brokers: texts,
  topic: z.string(),
  version: text,
  net: z.optional(z.strictObject({ tls: marker })),
  parallel,
}));

const cron = struct(() => ({
  schedule: z.string(),
  layout: defaulted(z.string(), "2006-01-02T15:04:05Z07:00"),
}));

const source = struct(() => ({
  name,
  cron: z.optional(cron),
  stan: z.optional(stan),
  kafka: z.optional(kafka),
  http: marker,
}));

const sink = struct(() => ({
  name,
  stan: z.optional(stan),
  kafka: z.optional(kafka),
  log: marker,
  http: z.optional(z.strictObject({ url: z.string() })),
}));

export const stepSpec = struct(() => ({
  name: defaulted(checkedText(validateLabelValue), DEFAULT_NAME),
  cat: marker,
  container: z.optional(container),
  handler: z.optional(handler),
  git: z.optional(git),
  filter: text,
  map: text,
  group: z.optional(group),
  flatten: marker,
  expand: marker,
  replicas: z.optional(uint32),
  scale: z.optional(scale),
  sources: listOf(source),
  sinks: listOf(sink),
  restartPolicy: defaulted(z.enum(["Always", "OnFailure", "Never"]), "OnFailure"),
  terminator: flag,
  volumes: listOf(volume),
  serviceAccountName: defaulted(checkedText(validateDnsSubdomain), "pipeline"),
  metadata: z.optional(z.strictObject({ annotations, labels })),
  nodeSelector: labels,
  affinity: z.optional(affinity),
  tolerations: listOf(toleration),
}));

export type StepSpec = z.output<typeof stepSpec>;
