// Freezes Argo templates under names made from their content, and rolls workloads when their
// configuration changes.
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
import { findIncompleteTemplates, freezeTemplates, pinReferrers } from "./argo/mod.ts";
import { CODES } from "./codes.ts";
import {
  arrangeWaves,
  checkChoice,
  checkGeneratedNames,
  DROPPED_LABELS_RECORD,
  findAllTargets,
  indexTargets,
  isSource,
  isTemplate,
  isWorkload,
  lineage,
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
  writtenConfigMapMatcher,
} from "./core/mod.ts";
import { recommend } from "./recommend.ts";
import {
  CHECKSUM_INPUTS_RECORD,
  type EarlierDigests,
  findChecksumInputs,
  freezeWorkloads,
  listChecksums,
  undoWorkloads,
} from "./workloads/mod.ts";

export { recommend } from "./recommend.ts";

interface Undone {
  readonly incomplete: ReadonlySet<Resource>;
  readonly pinned: readonly Resource[];
  readonly digests: EarlierDigests;
}

export const snapshot: KrmFunction<Settings, Undone> = {
  name: "snapshot",
  summary: "Freeze Argo templates and ConfigMaps under names made from their content",
  settings,
  kinds: [WORKFLOW_TEMPLATE, CLUSTER_WORKFLOW_TEMPLATE, CONFIG_MAP, ...REFERRERS],
  codes: CODES,
  worksOn: (resource, settings) => isSource(resource, settings) || isWorkload(resource, settings),
  recommend,
  absenceCodes: ["snapshot/missing-reference"],
  records: [
    PINS_RECORD,
    CHECKSUM_INPUTS_RECORD,
    DROPPED_LABELS_RECORD,
    ...[SNAPSHOT_NAME, SNAPSHOT_OF, LOCAL_SOURCE, USED_BY, REFERENCES, SELECTED_BY].map((key) => ({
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
    const pinned = unpinAll(context, annotated, incomplete);
    const undone = { incomplete, pinned, digests: undoWorkloads(context, annotated) };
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

  run(context, undone) {
    const { discarded, visible, resources, defaultNamespace } = context;
    const index = indexTargets([...discarded, ...visible], defaultNamespace);
    const outputs = new Outputs(context, index);

    context.report(resources.flatMap(checkChoice));
    const isWritten = writtenConfigMapMatcher(visible, index);
    const names = freezeTemplates(
      context,
      index,
      outputs,
      isWritten,
      undone?.incomplete ?? new Set(),
    );
    const referrerUses = pinReferrers(context, index, names, isWritten);
    freezeWorkloads(context, index, outputs, undone?.digests, isWritten, referrerUses);
    const kept = outputs.keepWhatIsUsed();
    checkGeneratedNames(context, index, outputs, [...undone?.pinned ?? [], ...kept]);
    arrangeWaves(context, outputs.generated);
  },
};
