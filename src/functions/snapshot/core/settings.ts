import * as z from "zod/mini";
import { InputError } from "../../../data/mod.ts";
import { parseMilliseconds } from "../../../go/mod.ts";
import {
  checkedText,
  CLUSTER_WORKFLOW_TEMPLATE,
  CONFIG_MAP,
  converted,
  deferred,
  described,
  listOf,
  selector,
  splitFieldPath,
  validateDnsSubdomain,
  validateQualifiedName,
  WORKFLOW_TEMPLATE,
} from "../../../kube/mod.ts";

export const CONTROLLER_PREFIX = "delivery.quorate.dev";

export const NAMINGS = ["hash", "source"] as const;

export type Naming = typeof NAMINGS[number];

const EXTERNAL =
  /^(ConfigMap|Secret|WorkflowTemplate)(\/[a-z\d.-]+){1,2}$|^ClusterWorkflowTemplate\/[a-z\d.-]+$/;

function validateExternal(text: string): string | undefined {
  return EXTERNAL.test(text)
    ? undefined
    : `${JSON.stringify(text)} must be Kind/name or Kind/namespace/name, ` +
      "for a ConfigMap, Secret, WorkflowTemplate or ClusterWorkflowTemplate";
}

const duration = converted(z.string(), (text) => {
  parseMilliseconds(text);
  return text;
});

/** A row of `references`, as kustomize writes one. */
const fieldSpecSchema = deferred(() =>
  z.strictObject({
    group: described(
      'The API group, or "" for the core group. By default, any.',
      z.optional(checkedText((group) => group === "" ? undefined : validateDnsSubdomain(group))),
    ),
    version: described("Has no effect: a row holds for every version.", z.optional(z.string())),
    kind: described("The kind that names ConfigMaps.", checkedText(kindFault)),
    path: described(
      "The keys that lead to a name or a list of names, such as spec/configMaps.",
      converted(z.string(), plainPath),
    ),
  })
);

export type UserFieldSpec = z.output<typeof fieldSpecSchema>;

function kindFault(kind: string): string | undefined {
  if (!/^[A-Z][A-Za-z\d]*$/.test(kind)) return "must be a kind, such as Prometheus";
  const isTarget = [CONFIG_MAP, WORKFLOW_TEMPLATE, CLUSTER_WORKFLOW_TEMPLATE]
    .some((target) => target.kind === kind);
  return isTarget ? `must be the kind that names a ConfigMap, and cannot be ${kind}` : undefined;
}

/** kustomize allows a slash at the start, and `[]` after the key of a list. */
function plainPath(text: string): string {
  const path = text.replace(/^\//, "").replace(/\[\](?=\/|$)/g, "");
  const keys = splitFieldPath(path);
  if (keys.some((key) => /^\d*$|[\s,*[\]]/.test(key)) || /^spec\./.test(path)) {
    throw new InputError(
      "must be keys with slashes between, such as spec/configMaps; lists need no index",
    );
  }
  return path;
}

export const settings = z.strictObject({
  configMapSelector: described(
    "The ConfigMaps that are frozen with a template.",
    z.prefault(selector, {}),
  ),
  templateSelector: described("The templates to freeze.", z.prefault(selector, {})),
  workloadSelector: described(
    "The workloads that roll when their configuration changes. By default, none.",
    z.optional(selector),
  ),
  workloadMode: described(
    "Whether a workload gets a checksum of its ConfigMaps, or immutable copies of them.",
    z._default(z.enum(["checksum", "copy"]), "checksum"),
  ),
  secretSelector: described(
    "The Secrets of which a workload gets a checksum; {} selects all. By default, none.",
    z.optional(selector),
  ),
  secretSalt: described(
    "Random text that keys the checksums of unencrypted Secrets. It is never applied.",
    z.optional(checkedText((salt) => salt.trim() === "" ? "must not be empty" : undefined)),
  ),
  references: described(
    "Where other kinds name ConfigMaps. Such a kind counts as a workload.",
    listOf(fieldSpecSchema),
  ),
  annotationPrefix: described(
    "The prefix of the annotations template, candidate, observed and published.",
    z._default(checkedText(validateDnsSubdomain), CONTROLLER_PREFIX),
  ),
  followTemplateRefs: described(
    "Whether a snapshot calls the snapshots of the templates it refers to.",
    z._default(z.boolean(), true),
  ),
  pin: described(
    "Whether Workflows, CronWorkflows, WorkflowEventBindings and Sensors are pointed at snapshots.",
    z._default(z.boolean(), false),
  ),
  pinSources: described(
    "Whether a live template's own references are pointed at snapshots and copies.",
    z._default(z.boolean(), true),
  ),
  naming: described(
    "How snapshots and copies are named: tpl-<hash> and act-<hash>, or <source>-<hash>.",
    z._default(z.enum(NAMINGS), "hash"),
  ),
  dropLabels: described(
    "The labels that copies of ConfigMaps leave behind, such as grafana_dashboard.",
    listOf(checkedText(validateQualifiedName)),
  ),
  external: described(
    "What is applied from elsewhere, and so is not missing: Kind/name or Kind/namespace/name.",
    listOf(checkedText(validateExternal)),
  ),
  retain: described(
    "Whether the applier is told to keep old snapshots, for precast prune to collect.",
    z._default(z.boolean(), true),
  ),
  onMissing: described(
    "What a reference to a ConfigMap or template that is not in the input gives.",
    z._default(z.enum(["warn", "error"]), "warn"),
  ),
  templateQuiet: described(
    "How long a template must stay unchanged before precast publish publishes it.",
    z.prefault(duration, "30s"),
  ),
});

export type Settings = z.output<typeof settings>;
