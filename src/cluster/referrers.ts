// Lists the snapshots and copies that live objects refer to.
import { asFields, filterFields, presentKeys } from "../data/mod.ts";
import { getSource, PRECAST_PREFIX } from "../engine/mod.ts";
import {
  controllerKey,
  findAllTargets,
  findByFieldSpecs,
  frozenNamesIn,
  isSnapshotName,
  isTarget,
  isTemplate,
  isToConfigMap,
  type Mention,
  SENSOR,
  type Settings,
  SNAPSHOT_NAME,
  SNAPSHOT_OF,
} from "../functions/snapshot/core/mod.ts";
import { marshal } from "../go/mod.ts";
import type { Live } from "../io/kubernetes/mod.ts";
import {
  annotationText,
  CLUSTER_WORKFLOW_TEMPLATE,
  CONFIG_MAP,
  getAnnotations,
  isAnyOf,
  type Kind,
  objectId,
  objectRef,
  WORKFLOW_TEMPLATE,
} from "../kube/mod.ts";

/** The kinds of snapshots and copies. */
export const TARGET_KINDS: readonly Kind[] = [
  CONFIG_MAP,
  WORKFLOW_TEMPLATE,
  CLUSTER_WORKFLOW_TEMPLATE,
];

/** These can use a namespace's objects from outside it. */
export const OUTSIDERS: readonly Kind[] = [CLUSTER_WORKFLOW_TEMPLATE, SENSOR];

export interface NamedTarget extends Mention {
  /** The annotation that holds the name, if one does. */
  readonly annotation?: string;
}

/** A live object, cut down to precast's own annotations and the names that it holds. */
export interface Referrer extends Live {
  readonly targets: readonly NamedTarget[];
  /** If it is a snapshot or a copy, the name of its source. */
  readonly sourceName: string | undefined;
}

/** Gives the objects that a name may mean. */
export type TargetLookUp = (target: NamedTarget) => readonly Referrer[];

export function toReferrer(live: Live, settings: Settings): Referrer {
  const annotations = filterFields(
    getAnnotations(live.object),
    (key) => key.startsWith(PRECAST_PREFIX),
  );
  const references = [...findAnnotated(live), ...findInFields(live, settings)];
  // A field says in which namespace a name is meant. A command line may say so anywhere.
  const inText = namesInText(live).difference(new Set(references.map(({ name }) => name)));
  return {
    ...live,
    object: { metadata: { annotations } },
    targets: [...references, ...[...inText].flatMap((name) => anyKind(live, name, true))],
    sourceName: getSourceName(live, settings),
  };
}

/** Whether it is a copy that workloads share, and not one that belongs to a snapshot. */
export function isSharedCopy(object: Referrer): boolean {
  return object.sourceName !== undefined && isToConfigMap(object) && !isTemplate(getSource(object));
}

function getSourceName(live: Live, settings: Settings): string | undefined {
  if (!isTarget(live)) return undefined;
  const isControllers = isTemplate(live) && isSnapshotName(live.name);
  return annotationText(live, SNAPSHOT_OF) ??
    (isControllers ? annotationText(live, controllerKey(settings, "template")) : undefined);
}

/** Under any prefix, so that a prune run without the settings cannot delete what is published. */
function findAnnotated(live: Live): NamedTarget[] {
  const isAnyNamespace = isAnyOf(live, OUTSIDERS) || live.namespace === undefined;
  return presentKeys(getAnnotations(live.object))
    .filter((key) => key === SNAPSHOT_NAME || /\/(candidate|published)$/.test(key))
    .flatMap((annotation) => {
      const name = annotationText(live, annotation);
      const mentions = name ? anyKind(live, name, isAnyNamespace) : [];
      return mentions.map((mention) => ({ ...mention, annotation }));
    });
}

/** Each once: a Workflow's status repeats a reference for every step that ran. */
function findInFields(live: Live, { references }: Settings): Iterable<Mention> {
  const byRows = findByFieldSpecs(live, references).map((found) => ({
    ...found,
    isAnyNamespace: false,
  }));
  return new Map(
    [...findAllTargets(live), ...byRows].map(({ group, kind, namespace, name, ...found }) => {
      const isAnyNamespace = found.isAnyNamespace || live.namespace === undefined;
      const mention = { group, kind, namespace, name, isAnyNamespace };
      return [`${objectId(mention)}/${isAnyNamespace}`, mention];
    }),
  ).values();
}

function namesInText({ object }: Live): Set<string> {
  // The rest of the metadata holds only its own name and those of its owners.
  const { labels, annotations } = asFields(object.metadata);
  return frozenNamesIn(marshal({ ...object, metadata: { labels, annotations } }));
}

/** A bare name, which does not say what it is the name of. */
function anyKind(holder: Live, name: string, isAnyNamespace: boolean): Mention[] {
  return TARGET_KINDS.map((kind) => ({
    ...objectRef(kind, holder.namespace, name),
    isAnyNamespace,
  }));
}
