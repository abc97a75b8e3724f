// Who reads which key of a ConfigMap or a Secret. The checksums that roll workloads and the report
// of those that stay stale both go by this.
import type { Resource } from "../resource.ts";
import { findFlinkReads } from "./flink.ts";
import { type ConfigRead, findPodReads } from "./reads.ts";
import { findListedReads } from "./reloader.ts";
import { findWaveExtras } from "./wave.ts";

export { type Config, ConfigIndex } from "./config-index.ts";
export { type Content, valueAt } from "./content.ts";
export { flinkOptions } from "./flink.ts";
export { isConfigMaker } from "./makers.ts";
export { type Access, type ConfigRead, findPodReads, wholeRead } from "./reads.ts";
export { reloaderRule } from "./reloader.ts";
export { findWaveReads } from "./wave.ts";

/**
 * Returns what a workload's pods read, and what its annotations say that they do. Those can hold
 * patterns, which are tried on `namesOf` each kind.
 */
export function findConfigReads(
  workload: Resource,
  namesOf: (kind: string) => readonly string[],
): ConfigRead[] {
  return [
    ...findPodReads(workload),
    ...findFlinkReads(workload),
    ...findListedReads(workload, namesOf),
    ...findWaveExtras(workload),
  ];
}
