// Argo Workflows: snapshots of templates, and the pins of what starts them.
export { freeze, type SharedCopy, type Snapshot } from "./freeze.ts";
export { findOwnConfigMaps, pinReferrers } from "./referrers.ts";
export { findIncompleteTemplates } from "./stand-ins.ts";
export { type EarlierWork, freezeTemplates } from "./templates.ts";
