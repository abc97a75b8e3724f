// What snapshot's two jobs share: settings, names, copies, references and pins.
export {
  CHECKSUM_INPUTS,
  CHOICE,
  CONFIG_MAP_CHECKSUM,
  controllerKey,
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
} from "./annotations.ts";
export { pinCopies, type Use } from "./copies.ts";
export { checkGeneratedNames } from "./dangling.ts";
export {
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
export {
  checkConfigMap,
  checkTemplate,
  DROPPED_LABELS_RECORD,
  isSubstitutedByFlux,
  labelsBeforeCopy,
  type ManifestOptions,
  ownCopyManifest,
  snapshotManifest,
  storedData,
} from "./manifests.ts";
export {
  asStored,
  copyName,
  documentHasher,
  frozenNamesIn,
  isGeneratedName,
  isSnapshotName,
  lineage,
  snapshotName,
} from "./names.ts";
export { nearMiss, nearMissFinder } from "./near-miss.ts";
export { Outputs } from "./outputs.ts";
export { mayLackSourceOf, type Pin, pin, PINS_RECORD, unpinAll, withoutPins } from "./pins.ts";
export {
  findByFieldSpecs,
  forgetFieldSpecs,
  matchingFieldSpecs,
  recordFieldSpecs,
} from "./references/field-specs.ts";
export {
  closePatches,
  openPatches,
  type Patches,
  withNames,
  withOpenPatches,
} from "./references/patches.ts";
export { isSetByEvent, submittedTemplates, triggerAround } from "./references/sensors.ts";
export {
  findAllTargets,
  findTargets,
  freezable,
  isExternal,
  isToConfigMap,
  type Mention,
  reportMissing,
  type TargetReference,
  usageFinder,
} from "./references/targets.ts";
export {
  checkChoice,
  isChosen,
  isEncrypted,
  isFrozenWithTemplates,
  isReferrer,
  isSnapshot,
  isSource,
  isWorkload,
  mayBeSource,
  mayChange,
} from "./selection.ts";
export { NAMINGS, type Settings, settings } from "./settings.ts";
export { arrangeWaves } from "./waves.ts";
export { type IsWritten, writtenConfigMapMatcher } from "./written.ts";
