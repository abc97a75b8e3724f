// When a template's `published` annotation moves. State and time go in, and a plan comes out.
import * as z from "zod/mini";
import { asFields, asText, getIn, type StringMap } from "../../data/mod.ts";
import { controllerKey, type Settings } from "../../functions/snapshot/core/mod.ts";
import { parseMilliseconds } from "../../go/mod.ts";
import {
  annotationText,
  CLUSTER_WORKFLOW_TEMPLATE,
  displayName,
  type Kind,
  type ObjectIndex,
  type ObjectRef,
  objectRef,
  type Resource,
  WORKFLOW_TEMPLATE,
} from "../../kube/mod.ts";

export interface TemplateState {
  readonly source: Resource;
  readonly wanted: string;
  /** What the snapshot needs, and GitOps has yet to apply. */
  readonly awaited: readonly string[];
  /** The Workflows that are running the source. */
  readonly active: readonly string[];
  /** In milliseconds since 1970. */
  readonly now: number;
}

/** What to do, in this order. */
export interface PublicationSteps {
  /** Annotations that start the quiet period. */
  readonly observe?: StringMap;
  /** If this is set the pass ends. Otherwise whatever is missing is created. */
  readonly waitingFor?: string;
  /** The annotation that publishes. */
  readonly publish?: StringMap;
}

const timestamp = z.iso.datetime({ offset: true });

export function planPublication(situation: TemplateState, settings: Settings): PublicationSteps {
  const { source, wanted, awaited, active, now } = situation;
  const candidate = controllerKey(settings, "candidate");
  const observed = controllerKey(settings, "observed");
  const published = controllerKey(settings, "published");

  const { data: since } = timestamp.safeParse(annotationText(source, observed));
  const isKnown = annotationText(source, candidate) === wanted && since !== undefined;
  const observe = isKnown ? undefined : { [candidate]: wanted, [observed]: formatTime(now) };
  const quietUntil = (isKnown ? Date.parse(since) : now) +
    parseMilliseconds(settings.templateQuiet);

  if (now < quietUntil) {
    return { observe, waitingFor: `the quiet period, until ${formatTime(quietUntil)}` };
  }
  if (awaited.length > 0) return { observe, waitingFor: `${few(awaited)} to be applied` };
  if (annotationText(source, published) === wanted) return { observe };
  if (active.length > 0) return { observe, waitingFor: `${few(active)} to finish` };
  return { observe, publish: { [published]: wanted } };
}

function formatTime(milliseconds: number): string {
  return new Date(milliseconds).toISOString();
}

function few([first, ...others]: readonly string[]): string {
  return others.length > 0 ? `${first} and ${others.length} more` : `${first}`;
}

/** A Workflow that has not finished, and the sources that it may be running. */
export interface ActiveRun {
  readonly title: string;
  readonly sources: readonly ObjectRef[];
}

const FINAL_PHASES = ["Succeeded", "Failed", "Error"];

export function activeRun(
  workflow: Resource,
  index: ObjectIndex,
  settings: Settings,
): ActiveRun | undefined {
  const { object, namespace } = workflow;
  if (FINAL_PHASES.includes(asText(getIn(object, ["status", "phase"])) ?? "")) return undefined;
  const key = controllerKey(settings, "template");
  const target = (kind: Kind, name: string | undefined) =>
    name ? [objectRef(kind, namespace, name)] : [];

  const { name, clusterScope } = asFields(getIn(object, ["spec", "workflowTemplateRef"]));
  const kind = clusterScope === true ? CLUSTER_WORKFLOW_TEMPLATE : WORKFLOW_TEMPLATE;
  const started = target(kind, asText(name));
  const [snapshot] = started.map((template) => index.get(template));
  return {
    title: displayName(workflow),
    sources: [
      ...started,
      ...target(kind, snapshot && annotationText(snapshot, key)),
      ...[WORKFLOW_TEMPLATE, CLUSTER_WORKFLOW_TEMPLATE].flatMap((kind) =>
        target(kind, annotationText(workflow, key))
      ),
    ],
  };
}
