// Where objects come from: files, a tree of kpt packages, a kustomization, a chart.
export { type Assignment, type ChartOptions, chartSource, isChart } from "./chart/mod.ts";
export { Checkout } from "./checkout.ts";
export { loadConfig, loadFile } from "./files/load.ts";
export { filesSource } from "./files/source.ts";
export { findFiles, type FoundFiles, isKustomizationFile } from "./files/walk.ts";
export { findSources } from "./find.ts";
export { kustomizationFiles } from "./kustomize/layers.ts";
export { kustomizationSource } from "./kustomize/source.ts";
export { isApplied, readValue } from "./manifests.ts";
export { proposeSettings, SETTINGS_FILE } from "./propose.ts";
export { renderManifests, repeatedObjects } from "./render.ts";
export { findSettings, findSettingsBeside, type FoundSettings, readObjects } from "./settings.ts";
export { sourcePath, type Surveyed, surveyPaths } from "./survey/paths.ts";
export { rootOf } from "./survey/roots.ts";
export { Survey, type SurveyOptions } from "./survey/survey.ts";
export type { Rendering, RenderOptions, Source } from "./source.ts";
