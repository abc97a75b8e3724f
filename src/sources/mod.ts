// Where objects come from: files, a tree of kpt packages, a kustomization.
export { Checkout } from "./checkout.ts";
export { loadConfig } from "./files/load.ts";
export { filesSource } from "./files/source.ts";
export { findFiles, type FoundFiles } from "./files/walk.ts";
export { findSources, type FoundSources } from "./find.ts";
export { kustomizationFiles } from "./kustomize/layers.ts";
export { kustomizationSource } from "./kustomize/source.ts";
export { isApplied, readValue } from "./manifests.ts";
export { proposeSettings, SETTINGS_FILE } from "./propose.ts";
export { renderManifests, repeatedObjects } from "./render.ts";
export { findSettings, findSettingsBeside, type FoundSettings, readObjects } from "./settings.ts";
export type { Rendering, RenderOptions, Source } from "./source.ts";
