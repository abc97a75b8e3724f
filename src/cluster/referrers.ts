// Lists the snapshots and copies that live objects refer to.
import { presentKeys } from "../data/mod.ts";
import { SOURCE } from "../engine/mod.ts";
import {
  controllerKey,
  findAllTargets,
  findTargets,
  frozenNamesIn,
  isSnapshotName,
  isTarget,
  isTemplate,
  isToConfigMap,
  type Mention,
  REFERRERS,
  SENSOR,
  type Settings,
  SNAPSHOT_NAME,
  SNAPSHOT_OF,
} from "../functions/snapshot/mod.ts";
import { marshal } from "../go/mod.ts";
import type { Live } from "../io/kubernetes/mod.ts";
import {
  annotationText,
  CLUSTER_WORKFLOW_TEMPLATE,
  CONFIG_MAP,
  getAnnotations,
  isAnyOf,
  isKind,
  objectId,
  objectRef,
  WORKFLOW_TEMPLATE,
} from "../kube/mod.ts";

export interface NamedTarget extends Mention {
  /** The annotation that holds the name, if one does. */
  readonly annotation?: string;
}

/** A live object, cut down to what prune needs to know of it. */
export interface Referrer extends Live {
  readonly targets: readonly NamedTarget[];
  /** If it is a snapshot or a copy, the name of its source. */
  readonly sourceName: string | undefined;
}

export function toReferrer(live: Live, settings: Settings): Referrer {
  // Under any prefix, so that a prune run without the settings cannot delete what is published.
  const keys = presentKeys(getAnnotations(live.object))
    .filter((key) => key === SNAPSHOT_NAME || /\/(candidate|published)$/.test(key));
  const annotated = keys.flatMap((annotation) => {
    const name = annotationText(live, annotation);
    return name ? anyKind(live, name).map((mention) => ({ ...mention, annotation })) : [];
  });
  return {
    ...live,
    object: { metadata: { annotations: { [SOURCE]: annotationText(live, SOURCE) } } },
    targets: [...annotated, ...findNames(live)],
    sourceName: getSourceName(live, settings),
  };
}

function getSourceName(live: Live, settings: Settings): string | undefined {
  if (!isTarget(live)) return undefined;
  const isControllers = isTemplate(live) && isSnapshotName(live.name);
  return annotationText(live, SNAPSHOT_OF) ??
    (isControllers ? annotationText(live, controllerKey(settings, "template")) : undefined);
}

function findNames(live: Live): Mention[] {
  if (isKind(live, CONFIG_MAP)) return [];
  if (!isTemplate(live) && !isAnyOf(live, REFERRERS)) {
    return findTargets(live, []).filter(isToConfigMap);
  }
  // Argo's kinds also hold names in text: stored templates, parameters, manifests, unread patches.
  const { spec, status } = live.object;
  const references = new Map(
    findAllTargets(live).map(({ group, kind, namespace, name, isAnyNamespace }) => {
      const mention = { group, kind, namespace, name, isAnyNamespace };
      return [`${objectId(mention)}/${isAnyNamespace}`, mention];
    }),
  );
  const inText = new Set(frozenNamesIn(marshal({ spec, status })));
  for (const { name } of references.values()) inText.delete(name);
  return [...references.values(), ...[...inText].flatMap((name) => anyKind(live, name))];
}

/** A bare name, which does not say what it is the name of. */
function anyKind(holder: Live, name: string): Mention[] {
  const isAnyNamespace = isAnyOf(holder, [CLUSTER_WORKFLOW_TEMPLATE, SENSOR]);
  return [CONFIG_MAP, WORKFLOW_TEMPLATE, CLUSTER_WORKFLOW_TEMPLATE]
    .map((kind) => ({ ...objectRef(kind, holder.namespace, name), isAnyNamespace }));
}
