// What each live object lays claim to, by naming it.
import { keysOf } from "../data/value.ts";
import { marshal } from "../go/json.ts";
import { SOURCE } from "../krm/marks.ts";
import { CONFIG_MAP, isKind } from "../krm/resource.ts";
import { annotationsOf } from "../kube/object.ts";
import { controllerKey, noteOf, SNAPSHOT_NAME, SNAPSHOT_OF } from "../snapshot/annotations.ts";
import {
  CLUSTER_TEMPLATE,
  isAnyOf,
  isTarget,
  isTemplate,
  REFERRERS,
  SENSOR,
  TEMPLATE,
} from "../snapshot/kinds.ts";
import { frozenNamesIn, isSnapshotName } from "../snapshot/names.ts";
import { isToConfigMap, referencesOf } from "../snapshot/references.ts";
import type { Settings } from "../snapshot/settings.ts";
import { allReferencesOf, type Mention } from "../snapshot/usage.ts";
import type { Live } from "./live.ts";

export interface Claim extends Mention {
  /** The annotation that holds the name, if one does. */
  readonly annotation?: string;
}

/** A live object, cut down to what prune needs to know of it. */
export interface Claimant extends Live {
  readonly claims: readonly Claim[];
  /** If it is a snapshot or a copy, the name of its source. */
  readonly frozenFrom: string | undefined;
}

export function claimantOf(live: Live, settings: Settings): Claimant {
  // Under any prefix, so that a prune run without the settings cannot delete what is published.
  const keys = keysOf(annotationsOf(live.object))
    .filter((key) => key === SNAPSHOT_NAME || /\/(candidate|published)$/.test(key));
  const noted = keys.flatMap((annotation) => {
    const name = noteOf(live, annotation);
    return name ? anyKind(live, name).map((mention) => ({ ...mention, annotation })) : [];
  });
  return {
    ...live,
    object: { metadata: { annotations: { [SOURCE]: noteOf(live, SOURCE) } } },
    claims: [...noted, ...mentionsIn(live)],
    frozenFrom: sourceOf(live, settings),
  };
}

function sourceOf(live: Live, settings: Settings): string | undefined {
  if (!isTarget(live)) return undefined;
  const isControllers = isTemplate(live) && isSnapshotName(live.name);
  return noteOf(live, SNAPSHOT_OF) ??
    (isControllers ? noteOf(live, controllerKey(settings, "template")) : undefined);
}

function mentionsIn(live: Live): Mention[] {
  if (isKind(live, CONFIG_MAP)) return [];
  if (!isTemplate(live) && !isAnyOf(live, REFERRERS)) {
    return referencesOf(live, live.object, []).filter(isToConfigMap);
  }
  // Argo's kinds also hold names in text: stored templates, parameters, manifests, unread patches.
  const { spec, status } = live.object;
  const references = new Map(
    allReferencesOf(live).map(({ kind, namespace, name, isUnsettled }) => {
      return [`${kind}/${namespace}/${name}/${isUnsettled}`, {
        kind,
        namespace,
        name,
        isUnsettled,
      }];
    }),
  );
  const inText = new Set(frozenNamesIn(marshal({ spec, status })));
  for (const { name } of references.values()) inText.delete(name);
  return [...references.values(), ...[...inText].flatMap((name) => anyKind(live, name))];
}

/** A bare name, which does not say what it is the name of. */
function anyKind(holder: Live, name: string): Mention[] {
  const isUnsettled = isAnyOf(holder, [CLUSTER_TEMPLATE, SENSOR]);
  return [CONFIG_MAP, TEMPLATE, CLUSTER_TEMPLATE]
    .map(({ kind }) => ({ kind, namespace: holder.namespace, name, isUnsettled }));
}
