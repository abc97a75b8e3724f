// One live object, with the snapshots and copies that it names.
import { asFields, filterFields, presentKeys } from "../data/mod.ts";
import { getSource } from "../engine/mod.ts";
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
  getLabels,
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

/** A live object, cut down to its labels, its annotations and the names that it holds. */
export interface InventoryItem extends Live {
  readonly targets: readonly NamedTarget[];
  /** Those of `targets` that can have come from Git: not those that only its status names. */
  readonly appliedTargets: readonly NamedTarget[];
  /** If it is a snapshot or a copy, the name of its source. */
  readonly sourceName: string | undefined;
}

/** Returns the objects that a name may mean. */
export type TargetLookUp = (target: NamedTarget) => readonly InventoryItem[];

export function toInventoryItem(live: Live, settings: Settings): InventoryItem {
  const { status, ...applied } = live.object;
  const annotations = filterFields(
    getAnnotations(applied),
    (key) => key !== "kubectl.kubernetes.io/last-applied-configuration",
  );
  const targets = findNamed(live, settings);
  return {
    ...live,
    object: { metadata: { labels: getLabels(applied), annotations } },
    targets,
    appliedTargets: live.owners.length > 0
      ? []
      : status
      ? findNamed({ ...live, object: applied }, settings)
      : targets,
    sourceName: getSourceName(live, settings),
  };
}

/** Whether it is a snapshot or a copy. */
export function isVersion({ sourceName }: InventoryItem): boolean {
  return sourceName !== undefined;
}

/** Staging and production have versions of the same names, so a name in text means the nearest. */
export function nearestVersions(target: NamedTarget, meantBy: TargetLookUp): InventoryItem[] {
  const near = meantBy({ ...target, isAnyNamespace: false });
  return (near.length > 0 ? near : meantBy(target)).filter(isVersion);
}

/** Returns the versions that `targets` name, with all that those name in turn. */
export function versionsReachedFrom(
  targets: readonly NamedTarget[],
  meantBy: TargetLookUp,
): Set<InventoryItem> {
  const versionsOf = (target: NamedTarget) => nearestVersions(target, meantBy);
  const reached = new Set(targets.flatMap(versionsOf));
  // This loop also visits what it adds.
  for (const version of reached) {
    for (const named of version.targets.flatMap(versionsOf)) reached.add(named);
  }
  return reached;
}

/** Whether it is a copy that workloads share, and not one that belongs to a snapshot. */
export function isSharedCopy(object: InventoryItem): boolean {
  return isVersion(object) && isToConfigMap(object) && !isTemplate(getSource(object));
}

function findNamed(live: Live, settings: Settings): NamedTarget[] {
  const references = [...findAnnotated(live), ...findInFields(live, settings)];
  // A field says in which namespace a name is meant. A command line may say so anywhere.
  const inText = namesInText(live).difference(new Set(references.map(({ name }) => name)));
  return [...references, ...[...inText].flatMap((name) => anyKind(live, name, true))];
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

function namesInText({ object, name }: Live): Set<string> {
  // The rest of the metadata holds only its own name and those of its owners.
  const { labels, annotations } = asFields(object.metadata);
  const names = frozenNamesIn(marshal({ ...object, metadata: { labels, annotations } }));
  // Appliers record an object's name on it, which is no use of its namesakes in other namespaces.
  names.delete(name);
  return names;
}

/** A bare name, which does not say what it is the name of. */
function anyKind(holder: Live, name: string, isAnyNamespace: boolean): Mention[] {
  return TARGET_KINDS.map((kind) => ({
    ...objectRef(kind, holder.namespace, name),
    isAnyNamespace,
  }));
}
