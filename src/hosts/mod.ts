// How objects get in and out. A function command enters by resource-list.ts, which loads less.
export { readApplication } from "./argocd/application.ts";
export { generate, openCheckout, usesPrecast } from "./argocd/plugin.ts";
export { loadConfig, type Rendering, type RenderOptions } from "./directory/render.ts";
export type { FoundFiles } from "./directory/walk.ts";
export { type Environment, findEnvironments, renderEnvironment } from "./environments.ts";
export { postRender } from "./helm.ts";
export { proposeSettings, SETTINGS_FILE } from "./init.ts";
export type { Mutator } from "./kpt/kptfile.ts";
export { planPipelines } from "./kpt/pipelines.ts";
export { deepestFirst, type Package, readPackages } from "./kpt/subpackages.ts";
export { isRendered } from "./kpt/view.ts";
export { Checkout, checkoutAround } from "./kustomize/checkout.ts";
export { readLayers } from "./kustomize/layers.ts";
export {
  isApplied,
  objectsToApply,
  readValue,
  renderManifests,
  repeatedObjects,
  writeManifests,
} from "./manifests.ts";
export type { Answer } from "./text.ts";
