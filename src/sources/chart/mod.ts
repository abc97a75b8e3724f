// Helm charts, built by `helm template`.
export { findLocalDependencies, isLibraryChart } from "./dependencies.ts";
export { CHART_FILE, isChart } from "./files.ts";
export type { Assignment, ChartOptions } from "./options.ts";
export { chartSource } from "./source.ts";
