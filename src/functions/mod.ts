// The five functions, their order, and what they can tell of their output.
export {
  findChecksums,
  findFlows,
  findInputs,
  findReferences,
  getLineage,
  getOriginal,
  hasVersions,
  isRendered,
} from "./explain.ts";
export { flinkJob } from "./flink/mod.ts";
export { FUNCTION_NAMES, FUNCTIONS } from "./pipeline.ts";
