// publish, prune and history: snapshot's work on a live cluster.
export { history, type Version } from "./history.ts";
export { prune, type PruneStatus } from "./prune/prune.ts";
export { publish, type PublishStatus } from "./publish/publish.ts";
export type { TemplateQuery } from "./publish/selection.ts";
export { type ClusterSettings, snapshotSettings } from "./settings.ts";
