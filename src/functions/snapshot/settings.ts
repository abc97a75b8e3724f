import * as z from "zod/mini";
import { parseMilliseconds } from "../../go/mod.ts";
import {
  checkedText,
  converted,
  described,
  dnsSubdomainFault,
  listOf,
  qualifiedNameFault,
  type Selector,
  selector,
} from "../../kube/mod.ts";

/** What the controller freezes. It is not the schema's default, as leaving it unset gives warnings. */
export const CONTROLLER_SELECTOR: Selector = {
  matchLabels: { "app.kubernetes.io/name": "project-delivery" },
};

export const CONTROLLER_PREFIX = "delivery.quorate.dev";

export const NAMINGS = ["hash", "source"] as const;

export type Naming = typeof NAMINGS[number];

const EXTERNAL =
  /^(ConfigMap|Secret|WorkflowTemplate)(\/[a-z\d.-]+){1,2}$|^ClusterWorkflowTemplate\/[a-z\d.-]+$/;

function externalFault(text: string): string | undefined {
  return EXTERNAL.test(text)
    ? undefined
    : `${JSON.stringify(text)} must be Kind/name or Kind/namespace/name, ` +
      "for a ConfigMap, Secret, WorkflowTemplate or ClusterWorkflowTemplate";
}

const duration = converted(z.string(), (text) => {
  parseMilliseconds(text);
  return text;
});

export const settings = z.strictObject({
  configMapSelector: described(
    "The ConfigMaps that are frozen with a template; {} selects all. " +
      "By default, those labelled app.kubernetes.io/name: project-delivery.",
    z.optional(selector),
  ),
  templateSelector: described("The templates to freeze.", z.prefault(selector, {})),
  workloadSelector: described(
    "The workloads whose ConfigMaps are replaced by immutable copies. By default, none.",
    z.optional(selector),
  ),
  annotationPrefix: described(
    "The prefix of the annotations template, candidate, observed and published.",
    z._default(checkedText(dnsSubdomainFault), CONTROLLER_PREFIX),
  ),
  followTemplateRefs: described(
    "Whether a snapshot calls the snapshots of the templates it refers to.",
    z._default(z.boolean(), true),
  ),
  pin: described(
    "Whether Workflows, CronWorkflows, WorkflowEventBindings and Sensors are pointed at snapshots.",
    z._default(z.boolean(), true),
  ),
  pinSources: described(
    "Whether a live template's own references are pointed at snapshots and copies.",
    z._default(z.boolean(), false),
  ),
  naming: described(
    "How snapshots and copies are named: tpl-<hash> and act-<hash>, or <source>-<hash>.",
    z._default(z.enum(NAMINGS), "hash"),
  ),
  dropLabels: described(
    "The labels that copies of ConfigMaps leave behind, such as grafana_dashboard.",
    listOf(checkedText(qualifiedNameFault)),
  ),
  external: described(
    "What is applied from elsewhere, and so is not missing: Kind/name or Kind/namespace/name.",
    listOf(checkedText(externalFault)),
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
