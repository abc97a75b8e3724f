// The protocols by which other tools call precast. A ResourceList's has a mod.ts of its own.
export { readApplication } from "./argocd/application.ts";
export { generate, openCheckout, usesPrecast } from "./argocd/plugin.ts";
export { postRender } from "./helm.ts";
export { objectsToApply, writeManifests } from "./manifests.ts";
export type { Answer } from "./text.ts";
