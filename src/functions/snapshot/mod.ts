// Freezes Argo templates, with all that they use, under names made from their content.
import { nonEmpty } from "../../data/mod.ts";
import type { KrmFunction } from "../../engine/mod.ts";
import {
  annotationText,
  CLUSTER_WORKFLOW_TEMPLATE,
  CONFIG_MAP,
  getAnnotations,
  type Resource,
  withoutAnnotation,
  WORKFLOW_TEMPLATE,
} from "../../kube/mod.ts";
import { CHOICE, SNAPSHOT_NAME } from "./annotations.ts";
import { type EarlierDigests, findChecksumInputs, listChecksums } from "./checksums.ts";
import { checkGeneratedNames } from "./dangling.ts";
import { findHeldTemplates } from "./hidden.ts";
import { indexTargets, isTemplate, REFERRERS } from "./kinds.ts";
import { lineage } from "./names.ts";
import { Outputs } from "./outputs.ts";
import { unpinAll } from "./pins.ts";
import { findAllTargets } from "./references.ts";
import { pinReferrers } from "./referrers.ts";
import { checkChoice } from "./selection.ts";
import { type Settings, settings } from "./settings.ts";
import { freezeTemplates } from "./templates.ts";
import { arrangeWaves } from "./waves.ts";
import { freezeWorkloads, undoWorkloads } from "./workloads.ts";
import { writtenTest } from "./written.ts";

export {
  controllerKey,
  LOCAL_SOURCE,
  PINS,
  recordedUsers,
  SNAPSHOT_NAME,
  SNAPSHOT_OF,
  snapshotNamesOn,
} from "./annotations.ts";
export { freeze, type Snapshot } from "./freeze.ts";
export {
  indexTargets,
  isTarget,
  isTemplate,
  REFERRERS,
  SELECTABLE_WORKLOADS,
  SENSOR,
  WORKFLOW,
} from "./kinds.ts";
export { storedData } from "./manifests.ts";
export { frozenNamesIn, isGeneratedName, isSnapshotName } from "./names.ts";
export { withoutPins } from "./pins.ts";
export { recommendSnapshot } from "./recommend.ts";
export {
  findAllTargets,
  findTargets,
  freezable,
  isExternal,
  isToConfigMap,
  type Mention,
  usageFinder,
} from "./references.ts";
export { findByRows, matchingRows } from "./rows.ts";
export { checkChoice, isSnapshot, isSource, mayBeSource } from "./selection.ts";
export { type Settings, settings } from "./settings.ts";
export { writtenTest } from "./written.ts";

interface Undone {
  readonly held: ReadonlySet<Resource>;
  readonly pinned: readonly Resource[];
  readonly digests: EarlierDigests;
}

export const snapshot: KrmFunction<Settings, Undone> = {
  name: "snapshot",
  summary: "Freeze Argo templates and ConfigMaps under names made from their content",
  settings,
  kinds: [WORKFLOW_TEMPLATE, CLUSTER_WORKFLOW_TEMPLATE, CONFIG_MAP, ...REFERRERS],
  userAnnotations: [CHOICE],
  explain: {
    lineage,
    references: (resource) => findAllTargets(resource),
    inputs: findChecksumInputs,
    checksums: listChecksums,
  },

  undo(context) {
    const held = findHeldTemplates(context);
    // Every record is an annotation, and most objects have none.
    const annotated = context.resources.filter(({ object }) => nonEmpty(getAnnotations(object)));
    const pinned = unpinAll(context, annotated, held);
    const undone = { held, pinned, digests: undoWorkloads(context, annotated) };
    // In part of a package, the workload that uses a ConfigMap's copy may be hidden.
    if (context.view === "selection") return undone;
    for (const resource of annotated) {
      // A template's annotation leads to its last copies, so it stays until `run` replaces it.
      if (annotationText(resource, SNAPSHOT_NAME) === undefined || isTemplate(resource)) continue;
      context.edit(resource, (object) => withoutAnnotation(object, SNAPSHOT_NAME));
    }
    return undone;
  },

  discards: (_output, { view }) => view !== "selection",

  run(context, undone) {
    const { discarded, readOnly, resources, defaultNamespace } = context;
    const index = indexTargets([...discarded, ...readOnly, ...resources], defaultNamespace);
    const outputs = new Outputs(context, index);

    context.report(resources.flatMap(checkChoice));
    const isWritten = writtenTest([...readOnly, ...resources], index);
    const names = freezeTemplates(context, index, outputs, isWritten, undone?.held ?? new Set());
    const referrerUses = pinReferrers(context, index, names, isWritten);
    freezeWorkloads(context, index, outputs, undone?.digests, isWritten, referrerUses);
    const kept = outputs.keepWhatIsUsed();
    checkGeneratedNames(context, index, outputs, [...undone?.pinned ?? [], ...kept]);
    if (context.appliedBy === "argocd") arrangeWaves(context, outputs.generated);
  },
};
