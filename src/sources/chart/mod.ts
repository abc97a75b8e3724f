// Helm charts, built by `helm template`.
export { isLibraryChart } from "./dependencies.ts";
export { CHART_FILE, type ChartFiles, isChart, readChart, under } from "./files.ts";
export { helmEnv } from "./helm.ts";
export { type ChartInputs, listChartInputs } from "./inputs.ts";
export type { Assignment, ChartOptions } from "./options.ts";
export { pullChart } from "./pull.ts";
export { withoutOpenSchemas } from "./schemas.ts";
export { chartSource } from "./source.ts";
