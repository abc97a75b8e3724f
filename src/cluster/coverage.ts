// Which templates a pass of publish covers, and the lists that it needs to know.
import { type Resource, titleOf } from "../krm/resource.ts";
import { controllerKey, noteOf, SNAPSHOT_NAME } from "../snapshot/annotations.ts";
import { Catalog } from "../snapshot/catalog.ts";
import { CLUSTER_TEMPLATE, TEMPLATE } from "../snapshot/kinds.ts";
import { referencesOf, type Target } from "../snapshot/references.ts";
import { isSnapshot, isSource, mayBeSource } from "../snapshot/selection.ts";
import type { Settings } from "../snapshot/settings.ts";
import type { Api, Scope } from "./api.ts";
import type { Live } from "./live.ts";

/** What the user asked for. With neither names nor deliveries, `templateSelector` decides. */
export interface Choice {
  readonly scope: Scope;
  readonly names: readonly string[];
  readonly deliveries?: { readonly resource: string; readonly group: string };
}

export interface Coverage {
  /** Every template that was read. */
  readonly templates: readonly Live[];
  readonly covered: readonly Live[];
  /** What was asked for and cannot be published. */
  readonly refused: readonly { readonly target: Target; readonly reason: string }[];
}

export async function readCoverage(
  api: Api,
  choice: Choice,
  settings: Settings,
): Promise<Coverage> {
  const { scope, names, deliveries } = choice;
  const namespaced = await api.list(TEMPLATE, scope, (live) => live);
  const delivered = deliveries &&
    (await api.list(
      await api.collectionNamed(deliveries.resource, deliveries.group),
      scope,
      deliveredBy,
    ))
      .flat();

  // Someone who works in one namespace may have no right to see these, so they are read only if needed.
  const known = new Set(namespaced.map(({ name }) => name));
  const needsCluster = scope === undefined || names.some((name) => !known.has(name)) ||
    delivered?.some(isClusterWide) ||
    namespaced.some((template) => callsCluster(template, settings));
  const clusterWide = needsCluster && await api.isInstalled(CLUSTER_TEMPLATE)
    ? await api.list(CLUSTER_TEMPLATE, undefined, (live) => live)
    : [];

  const templates = [...namespaced, ...clusterWide];
  const inScope = scope === undefined ? templates : namespaced;
  const asked = delivered
    ? [...delivered, ...inScope.filter((template) => isUnpublished(template, settings))]
    : names.length > 0
    ? names.flatMap((name) => meantBy(name, [inScope, clusterWide], scope))
    : inScope.filter((template) => isSource(template, settings));
  return { templates, ...resolved(asked, new Catalog(templates), settings) };
}

const DELIVERY_FIELDS = [
  "spec.workflowTemplateRef.name",
  "spec.qualification.workflowTemplateRef.name",
];

function deliveredBy(delivery: Resource): Target[] {
  return referencesOf(delivery).filter(({ path }) => DELIVERY_FIELDS.includes(path.join(".")));
}

function isClusterWide({ kind }: Target): boolean {
  return kind === CLUSTER_TEMPLATE.kind;
}

function callsCluster(template: Resource, settings: Settings): boolean {
  const matters = settings.followTemplateRefs || noteOf(template, SNAPSHOT_NAME) !== undefined;
  return matters && !isSnapshot(template, settings) && referencesOf(template).some(isClusterWide);
}

function isUnpublished(template: Resource, settings: Settings): boolean {
  const candidate = noteOf(template, controllerKey(settings, "candidate"));
  return Boolean(candidate) &&
    candidate !== noteOf(template, controllerKey(settings, "published")) &&
    mayBeSource(template, settings);
}

/** The templates of that name in the first place that has any. */
function meantBy(name: string, places: readonly (readonly Live[])[], scope: Scope): Target[] {
  return places.map((templates) => templates.filter((template) => template.name === name))
    .find((found) => found.length > 0) ?? [{ kind: TEMPLATE.kind, namespace: scope, name }];
}

function resolved(
  asked: readonly Target[],
  catalog: Catalog<Live>,
  settings: Settings,
): Pick<Coverage, "covered" | "refused"> {
  const covered: Live[] = [];
  const refused: { target: Target; reason: string }[] = [];
  for (const target of new Map(asked.map((target) => [titleOf(target), target])).values()) {
    const template = catalog.named(target);
    if (!template) refused.push({ target, reason: "does not exist" });
    else if (isSnapshot(template, settings)) {
      refused.push({ target, reason: "is a snapshot; name its source" });
    } else if (!mayBeSource(template, settings)) {
      refused.push({ target, reason: "has opted out of snapshots" });
    } else covered.push(template);
  }
  return { covered, refused };
}
