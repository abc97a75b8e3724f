// publish and prune: snapshot's work on a live cluster.
export { prune, type PruneEntry } from "./prune.ts";
export { publish, type PublishOptions, type PublishStatus } from "./publish.ts";
export type { Choice } from "./selection.ts";
export { snapshotSettings } from "./settings.ts";
