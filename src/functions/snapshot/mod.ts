// Freezes Argo templates under names made from their content, and rolls workloads when their
// configuration changes.
import { nonEmpty } from "../../data/mod.ts";
import type { KrmFunction } from "../../engine/mod.ts";
import {
  annotationText,
  CLUSTER_WORKFLOW_TEMPLATE,
  CONFIG_MAP,
  getAnnotations,
  withoutAnnotation,
  WORKFLOW_TEMPLATE,
} from "../../kube/mod.ts";
import {
  type EarlierWork,
  findIncompleteTemplates,
  freezeTemplates,
  pinReferrers,
} from "./argo/mod.ts";
import { CODES } from "./codes.ts";
import {
  arrangeWaves,
  checkChoice,
  checkGeneratedNames,
  checkLeftOut,
  DROPPED_LABELS_RECORD,
  findAllTargets,
  indexTargets,
  isTemplate,
  lineage,
  liveReasonFinder,
  LOCAL_SOURCE,
  Outputs,
  PINS_RECORD,
  REFERENCES,
  REFERRERS,
  SELECTED_BY,
  type Settings,
  settings,
  SNAPSHOT_NAME,
  SNAPSHOT_OF,
  unpinAll,
  USED_BY,
  USED_BY_HOOK,
} from "./core/mod.ts";
import { recommend } from "./recommend.ts";
import { worksOn } from "./work.ts";
import {
  CHECKSUM_INPUTS_RECORD,
  type EarlierDigests,
  findChecksumInputs,
  freezeWorkloads,
  listChecksums,
  undoWorkloads,
} from "./workloads/mod.ts";

export { recommend } from "./recommend.ts";

interface Undone extends EarlierWork {
  readonly digests?: EarlierDigests;
}

export const snapshot: KrmFunction<Settings, Undone> = {
  name: "snapshot",
  summary: "Freeze Argo templates and ConfigMaps under names made from their content",
  settings,
  kinds: [WORKFLOW_TEMPLATE, CLUSTER_WORKFLOW_TEMPLATE, CONFIG_MAP, ...REFERRERS],
  codes: CODES,
  worksOn,
  recommend,
  absenceCodes: ["snapshot/missing-reference"],
  records: [
    PINS_RECORD,
    CHECKSUM_INPUTS_RECORD,
    DROPPED_LABELS_RECORD,
    ...[SNAPSHOT_NAME, SNAPSHOT_OF, LOCAL_SOURCE, USED_BY, USED_BY_HOOK, REFERENCES, SELECTED_BY]
      .map((key) => ({
        key,
      })),
  ],
  explain: {
    lineage,
    isVersioned: isTemplate,
    references: (resource) => findAllTargets(resource),
    inputs: findChecksumInputs,
    checksums: listChecksums,
  },

  undo(context) {
    const incomplete = findIncompleteTemplates(context);
    // Every record is an annotation, and most objects have none.
    const annotated = context.resources.filter(({ object }) => nonEmpty(getAnnotations(object)));
    const pins = unpinAll(context, annotated, incomplete);
    const undone = { incomplete, pins, digests: undoWorkloads(context, annotated) };
    // In part of a package, the workload that uses a ConfigMap's copy may be hidden.
    if (context.mayLack("applied")) return undone;
    for (const resource of annotated) {
      // A template's annotation leads to its last copies, so it stays until `run` replaces it.
      if (annotationText(resource, SNAPSHOT_NAME) === undefined || isTemplate(resource)) continue;
      context.edit(resource, (object) => withoutAnnotation(object, SNAPSHOT_NAME));
    }
    return undone;
  },

  isShared: () => true,
  // `run` puts back what is still named.
  discards: () => true,

  run(context, undone = { incomplete: new Set(), pins: new Map() }) {
    const { settings, discarded, visible, resources, defaultNamespace } = context;
    const index = indexTargets([...discarded, ...visible], defaultNamespace);
    const outputs = new Outputs(context, index);

    for (const resource of resources) {
      context.report(checkChoice(resource));
      context.report(checkLeftOut(resource, settings));
    }
    const whyLive = liveReasonFinder(visible, defaultNamespace);
    const { names, uses } = freezeTemplates(context, index, outputs, whyLive, undone);
    const argoUses = [...uses, ...pinReferrers(context, index, names, whyLive)];
    freezeWorkloads(context, index, outputs, undone.digests, whyLive, argoUses);
    const kept = outputs.keepWhatIsUsed();
    checkGeneratedNames(context, index, outputs, [...undone.pins.keys(), ...kept]);
    arrangeWaves(context, outputs.generated);
  },
};
