// What must exist in the cluster before a template is published.
import { orElse } from "../../data/mod.ts";
import { error, type Finding, readRecord, warning } from "../../engine/mod.ts";
import { freeze, type Snapshot } from "../../functions/snapshot/argo/mod.ts";
import {
  checkChoice,
  controllerKey,
  findAllTargets,
  freezable,
  indexTargets,
  isExternal,
  isGeneratedName,
  isSnapshot,
  isSource,
  isTemplate,
  isToConfigMap,
  liveReasonFinder,
  PINS_RECORD,
  type Settings,
  SNAPSHOT_OF,
  snapshotNamesOn,
} from "../../functions/snapshot/core/mod.ts";
import type { Live } from "../../io/kubernetes/mod.ts";
import {
  annotationText,
  displayName,
  type ObjectIndex,
  type ObjectRef,
  type Resource,
} from "../../kube/mod.ts";

export interface Requirements {
  readonly wanted: string;
  /** The snapshots that are ours to create: those that it reaches, then its own. */
  readonly snapshots: readonly Snapshot[];
  /** What is for GitOps to apply, and is not there. */
  readonly awaited: readonly string[];
  readonly findings: readonly Finding[];
}

/** Returns a look-up of the requirements of each of `covered`. `index` holds all of `targets`. */
export function requirementsFinder(
  targets: readonly Live[],
  covered: readonly Live[],
  index: ObjectIndex<Live>,
  settings: Settings,
): (source: Resource) => Requirements {
  const templates = targets.filter(isTemplate);
  // A render has named these already. The server's defaults would make their live specs hash otherwise.
  const rendered = snapshotNamesOn(templates);
  const isOurs = (template: Resource) => !rendered.has(template);
  const sources = new Set(
    templates.filter((template) => isSource(template, settings)).filter(isOurs),
  );
  const frozen = freeze([...sources.union(new Set(covered.filter(isOurs)))], {
    settings,
    // A render does not see what is external, and so leaves it live.
    index: indexTargets(targets.filter((target) => !isExternal(target, settings))),
    sources,
    frozenElsewhere: rendered,
    visible: targets,
    whyLive: liveReasonFinder(targets),
    published: index,
  });
  const snapshotBySource = new Map(frozen.map((snapshot) => [snapshot.source, snapshot]));

  return (source) => {
    const reached = new Set([source]);
    for (const template of reached) {
      for (const called of snapshotBySource.get(template)?.calls ?? []) reached.add(called);
    }
    const snapshots = [...reached].flatMap((template) => snapshotBySource.get(template) ?? [])
      .reverse();
    const applied = [...reached].flatMap((template) => {
      const name = rendered.get(template);
      return name ? { template, snapshot: { ...template, name } } : [];
    });
    return {
      wanted: rendered.get(source) ?? snapshotBySource.get(source)?.name ?? "",
      snapshots,
      awaited: absentAmong(applied.map(({ snapshot }) => snapshot), index, settings),
      findings: [
        ...checkChoice(source),
        ...snapshots.flatMap((snapshot) => snapshotFindings(snapshot, settings)),
        ...applied.flatMap(({ template, snapshot }) =>
          checkOrigin(index.get(snapshot), template, settings)
        ),
      ],
    };
  };
}

/** A run would fail without the ConfigMap, so here its absence is never just a warning. */
function snapshotFindings(
  { source, findings, missing }: Snapshot,
  settings: Settings,
): Finding[] {
  return [
    ...findings,
    ...checkPins(source),
    ...missing.filter((reference) => !isExternal(reference, settings)).map((reference) => {
      const message = `${displayName(reference)} does not exist`;
      return isToConfigMap(reference) || settings.onMissing === "error"
        ? error(message, reference.path, source)
        : warning("snapshot/missing-reference", message, reference.path, source);
    }),
  ];
}

function checkPins(source: Resource): Finding[] {
  return orElse(() => {
    readRecord(source, PINS_RECORD);
    return [];
  }, ({ message, path }) => [error(message, path, source)]);
}

/** A template that was copied from a rendered one still names the snapshot of the original. */
function checkOrigin(
  snapshot: Live | undefined,
  template: Resource,
  settings: Settings,
): Finding[] {
  if (!snapshot) return [];
  const origin = annotationText(snapshot, SNAPSHOT_OF) ??
    annotationText(snapshot, controllerKey(settings, "template"));
  const message = `${snapshot.name} has different content: it is no snapshot of ${template.name}`;
  return origin === template.name ? [] : [error(message, [], snapshot)];
}

/** Those of `snapshots`, and of all that they need, that do not exist. */
function absentAmong(
  snapshots: ObjectRef[],
  index: ObjectIndex<Live>,
  settings: Settings,
): string[] {
  const absent: string[] = [];
  const needed = new Map(snapshots.map((target) => [index.key(target), target]));
  for (const target of needed.values()) {
    const found = index.get(target);
    if (!found || found.isTerminating) absent.push(displayName(target));
    else if (!isToConfigMap(found) && isSnapshot(found, settings)) {
      for (const need of dependencies(found)) needed.getOrInsert(index.key(need), need);
    }
  }
  return absent;
}

function dependencies(snapshot: Resource): ObjectRef[] {
  const references = findAllTargets(snapshot, ["spec"]);
  const toTemplates = references.filter((reference) =>
    !isToConfigMap(reference) && !reference.isAnyNamespace
  );
  // A run would start without an optional copy, but it would not be the version that was rendered.
  return [...freezable(references), ...toTemplates]
    .filter(({ isOptional, name }) => !isOptional || isGeneratedName(name));
}
