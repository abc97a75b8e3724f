// Which templates a pass of publish covers, and the lists that it needs to know.
import { orElse } from "../../data/mod.ts";
import {
  controllerKey,
  findTargets,
  indexTargets,
  isSnapshot,
  isSource,
  mayBeSource,
  type Settings,
  SNAPSHOT_NAME,
  withoutPins,
} from "../../functions/snapshot/core/mod.ts";
import type { Api, Live, NamespaceScope } from "../../io/kubernetes/mod.ts";
import {
  annotationText,
  CLUSTER_WORKFLOW_TEMPLATE,
  displayName,
  isClusterScoped,
  type ObjectIndex,
  type ObjectRef,
  objectRef,
  type Resource,
  toGroupKind,
  WORKFLOW_TEMPLATE,
} from "../../kube/mod.ts";

/** What the user asked for. With neither names nor deliveries, `templateSelector` decides. */
export interface TemplateQuery {
  readonly scope: NamespaceScope;
  readonly names: readonly string[];
  readonly deliveries?: { readonly resource: string; readonly group: string };
}

export interface Selection {
  /** Every template that was read. */
  readonly templates: readonly Live[];
  /** Those that the pass covers. */
  readonly sources: readonly Live[];
  /** What was asked for and cannot be published. */
  readonly refused: readonly { readonly target: ObjectRef; readonly reason: string }[];
}

export async function selectTemplates(
  api: Api,
  query: TemplateQuery,
  settings: Settings,
): Promise<Selection> {
  const { scope, names, deliveries } = query;
  const namespaced = await api.list(WORKFLOW_TEMPLATE, scope, asWritten);
  const delivered = deliveries &&
    (await api.list(
      await api.discovery.named(deliveries.resource, deliveries.group),
      scope,
      deliveredBy,
    ))
      .flat();

  // Someone who works in one namespace may have no right to see these, so they are read only if needed.
  const known = new Set(namespaced.map(({ name }) => name));
  const needsCluster = scope === undefined || names.some((name) => !known.has(name)) ||
    delivered?.some(isClusterScoped) ||
    namespaced.some((template) => callsCluster(template, settings));
  const clusterWide =
    needsCluster && await api.discovery.find(toGroupKind(CLUSTER_WORKFLOW_TEMPLATE))
      ? await api.list(CLUSTER_WORKFLOW_TEMPLATE, undefined, asWritten)
      : [];

  const templates = [...namespaced, ...clusterWide];
  const inScope = scope === undefined ? templates : namespaced;
  const asked = delivered
    ? [...delivered, ...inScope.filter((template) => isUnpublished(template, settings))]
    : names.length > 0
    ? names.flatMap((name) => meantBy(name, [inScope, clusterWide], scope))
    : inScope.filter((template) => isSource(template, settings));
  return { templates, ...resolved(asked, indexTargets(templates), settings) };
}

/** Pins are no part of what is hashed. A template that a render has named is not hashed at all. */
function asWritten(template: Live): Live {
  const isNamed = annotationText(template, SNAPSHOT_NAME) !== undefined;
  if (isNamed) return template;
  // A damaged record is reported with the requirements of the templates that it concerns.
  return orElse(() => ({ ...template, object: withoutPins(template) }), () => template);
}

const DELIVERY_FIELDS = [
  "spec.workflowTemplateRef.name",
  "spec.qualification.workflowTemplateRef.name",
];

function deliveredBy(delivery: Resource): ObjectRef[] {
  return findTargets(delivery).filter(({ path }) => DELIVERY_FIELDS.includes(path.join(".")));
}

function callsCluster(template: Resource, settings: Settings): boolean {
  const matters = settings.followTemplateRefs ||
    annotationText(template, SNAPSHOT_NAME) !== undefined;
  return matters && !isSnapshot(template, settings) && findTargets(template).some(isClusterScoped);
}

function isUnpublished(template: Resource, settings: Settings): boolean {
  const candidate = annotationText(template, controllerKey(settings, "candidate"));
  return Boolean(candidate) &&
    candidate !== annotationText(template, controllerKey(settings, "published")) &&
    mayBeSource(template, settings);
}

/** The templates of that name in the first place that has any. */
function meantBy(
  name: string,
  places: readonly (readonly Live[])[],
  scope: NamespaceScope,
): ObjectRef[] {
  return places.map((templates) => templates.filter((template) => template.name === name))
    .find((found) => found.length > 0) ?? [objectRef(WORKFLOW_TEMPLATE, scope, name)];
}

function resolved(
  asked: readonly ObjectRef[],
  index: ObjectIndex<Live>,
  settings: Settings,
): Pick<Selection, "sources" | "refused"> {
  const sources: Live[] = [];
  const refused: { target: ObjectRef; reason: string }[] = [];
  for (const target of new Map(asked.map((target) => [displayName(target), target])).values()) {
    const template = index.get(target);
    if (!template) refused.push({ target, reason: "does not exist" });
    else if (isSnapshot(template, settings)) {
      refused.push({ target, reason: "is a snapshot; name its source" });
    } else if (!mayBeSource(template, settings)) {
      refused.push({ target, reason: "has opted out of snapshots" });
    } else sources.push(template);
  }
  return { sources, refused };
}
