// publish, prune and history: snapshot's work on a live cluster.
export { history, type Version } from "./history.ts";
export { prune, type PruneStatus } from "./prune.ts";
export { publish, type PublishStatus } from "./publish.ts";
export type { Choice } from "./selection.ts";
export { type ClusterSettings, snapshotSettings } from "./settings.ts";
