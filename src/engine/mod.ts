// One render: settings, the context of a function, ownership and messages.
export { misspelledKinds } from "./checks/spelling.ts";
export type { Code } from "./codes.ts";
export type { Checksum, Flow, GraphEdge, GraphNode, Lineage } from "./explainer.ts";
export type { Context, Exec, ExecRequest, KrmFunction } from "./function.ts";
export { withoutIgnored } from "./ignore.ts";
export {
  firstSource,
  HELM_TEMPLATE,
  isHostKey,
  type Item,
  itemSubject,
  NEEDS_HASH_SUFFIX,
  newItem,
  NOWHERE,
  PREVIOUS_NAMES,
  readItem,
  valueSubject,
} from "./item.ts";
export { findLinks, type Link, withPresentNames } from "./links.ts";
export {
  CONSUMED_BY,
  findSource,
  formatSource,
  GENERATED_BY,
  generatedBy,
  getSource,
  isBookkeeping,
  outputFile,
  PRECAST_PREFIX,
  RENDERED_BY_PARENT,
  SOURCE,
} from "./ownership.ts";
export type { Recommendation, RecommendedSetting } from "./recommendation.ts";
export { findMarks, isEditedBy, type JsonRecord, readRecord, recordReader } from "./records.ts";
export { type Input, type Outcome, type Pass, renderInput, withResults } from "./render.ts";
export {
  checkField,
  error,
  errorResult,
  type Finding,
  formatResult,
  hasErrors,
  ignorableError,
  info,
  infoResult,
  orderResults,
  type Result,
  type Severity,
  type Subject,
  toResult,
  warning,
  warningResult,
} from "./results.ts";
export { type Override, planStages, PRECAST, type SettingsInput, specSchema } from "./settings.ts";
