// When a template's `published` annotation moves. State and time go in, and a plan comes out.
import * as z from "zod/mini";
import { getIn } from "../data/path.ts";
import { asFields, asText, type StringMap } from "../data/value.ts";
import { type Resource, titleOf } from "../krm/resource.ts";
import { controllerKey, noteOf } from "../snapshot/annotations.ts";
import type { Catalog } from "../snapshot/catalog.ts";
import { CLUSTER_TEMPLATE, TEMPLATE } from "../snapshot/kinds.ts";
import type { Target } from "../snapshot/references.ts";
import { millisecondsOf, type Settings } from "../snapshot/settings.ts";

export interface Situation {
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
export interface Plan {
  /** Annotations that start the quiet period. */
  readonly observe?: StringMap;
  /** If this is set the pass ends. Otherwise whatever is missing is created. */
  readonly waitingFor?: string;
  /** The annotation that publishes. */
  readonly publish?: StringMap;
}

const timestamp = z.iso.datetime({ offset: true });

export function planPublication(situation: Situation, settings: Settings): Plan {
  const { source, wanted, awaited, active, now } = situation;
  const candidate = controllerKey(settings, "candidate");
  const observed = controllerKey(settings, "observed");
  const published = controllerKey(settings, "published");

  const { data: since } = timestamp.safeParse(noteOf(source, observed));
  const isKnown = noteOf(source, candidate) === wanted && since !== undefined;
  const observe = isKnown ? undefined : { [candidate]: wanted, [observed]: timeOf(now) };
  const quietUntil = (isKnown ? Date.parse(since) : now) + millisecondsOf(settings.templateQuiet);

  if (now < quietUntil) {
    return { observe, waitingFor: `the quiet period, until ${timeOf(quietUntil)}` };
  }
  if (awaited.length > 0) return { observe, waitingFor: `${few(awaited)} to be applied` };
  if (noteOf(source, published) === wanted) return { observe };
  if (active.length > 0) return { observe, waitingFor: `${few(active)} to finish` };
  return { observe, publish: { [published]: wanted } };
}

function timeOf(milliseconds: number): string {
  return new Date(milliseconds).toISOString();
}

function few([first, ...others]: readonly string[]): string {
  return others.length > 0 ? `${first} and ${others.length} more` : `${first}`;
}

/** A Workflow that has not finished, and the sources that it may be running. */
export interface Run {
  readonly title: string;
  readonly sources: readonly Target[];
}

const FINAL_PHASES = ["Succeeded", "Failed", "Error"];

export function runOf(workflow: Resource, catalog: Catalog, settings: Settings): Run | undefined {
  const { object, namespace } = workflow;
  if (FINAL_PHASES.includes(asText(getIn(object, ["status", "phase"])) ?? "")) return undefined;
  const key = controllerKey(settings, "template");
  const target = (kind: string, name: string | undefined) =>
    name ? [{ kind, namespace, name }] : [];

  const { name, clusterScope } = asFields(getIn(object, ["spec", "workflowTemplateRef"]));
  const { kind } = clusterScope === true ? CLUSTER_TEMPLATE : TEMPLATE;
  const started = target(kind, asText(name));
  const [snapshot] = started.map((template) => catalog.named(template));
  return {
    title: titleOf(workflow),
    sources: [
      ...started,
      ...target(kind, snapshot && noteOf(snapshot, key)),
      ...[TEMPLATE, CLUSTER_TEMPLATE].flatMap(({ kind }) => target(kind, noteOf(workflow, key))),
    ],
  };
}
