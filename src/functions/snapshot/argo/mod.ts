// Argo Workflows: snapshots of templates, and the pins of what starts them.
export { freeze, type Snapshot } from "./freeze.ts";
export { pinReferrers } from "./referrers.ts";
export { findIncompleteTemplates } from "./stand-ins.ts";
export { freezeTemplates } from "./templates.ts";
