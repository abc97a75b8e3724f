// What snapshot's two jobs share: settings, names, copies, references and pins.
export {
  CHECKSUM_INPUTS,
  CHOICE,
  CONFIG_MAP_CHECKSUM,
  controllerKey,
  isAskedFor,
  isOutput,
  LOCAL_SOURCE,
  PINS,
  recordedUsers,
  REFERENCES,
  SECRET_CHECKSUM,
  SELECTED_BY,
  SNAPSHOT_NAME,
  SNAPSHOT_OF,
  snapshotNamesOn,
  USED_BY,
  USED_BY_HOOK,
} from "./annotations.ts";
export { copyNameFor, ownFrozenName, pinCopies, type Use } from "./copies.ts";
export { checkGeneratedNames } from "./dangling.ts";
export { isSubstituted, SUBSTITUTE } from "./flux.ts";
export { earlyHook, isCopyAppliedFirst } from "./hooks.ts";
export {
  EVENT_BINDING,
  indexTargets,
  isSelectableKind,
  isTarget,
  isTemplate,
  LISTED_WORKLOADS,
  REFERRERS,
  SENSOR,
  specPath,
  WORKFLOW,
} from "./kinds.ts";
export { liveReasonFinder, staysLive, type WhyLive } from "./live/reasons.ts";
export {
  checkConfigMap,
  checkTemplate,
  copyManifest,
  DROPPED_LABELS_RECORD,
  labelsBeforeCopy,
  type ManifestOptions,
  snapshotManifest,
  storedData,
} from "./manifests.ts";
export {
  asStored,
  copyName,
  documentHasher,
  EVENT_NAME_LENGTH,
  frozenNamesIn,
  isGeneratedName,
  isSnapshotName,
  lineage,
  snapshotName,
} from "./names.ts";
export { nearMiss, nearMissFinder } from "./near-miss.ts";
export { Outputs } from "./outputs.ts";
export { mayLackSourceOf, type Pin, pin, PINS_RECORD, unpinAll, withoutPins } from "./pins.ts";
export { isInChild } from "./references/children.ts";
export {
  findByFieldSpecs,
  forgetFieldSpecs,
  matchingFieldSpecs,
  recordFieldSpecs,
} from "./references/field-specs.ts";
export { closePatches, openPatches, type Patches, withNames } from "./references/patches.ts";
export { isSetByEvent, submittedTemplates, triggerAround } from "./references/sensors.ts";
export {
  findAllTargets,
  findNames,
  findTargets,
  freezable,
  hasParameter,
  isExternal,
  isToConfigMap,
  type Mention,
  reportMissing,
  type TargetReference,
  usageFinder,
} from "./references/targets.ts";
export {
  checkChoice,
  checkLeftOut,
  isChosen,
  isFrozenWithTemplates,
  isReferrer,
  isSnapshot,
  isSource,
  isWorkload,
  mayBeSource,
  mayChange,
  mayEdit,
} from "./selection.ts";
export { NAMINGS, type Settings, settings } from "./settings.ts";
export { arrangeWaves } from "./waves.ts";
