// diff, check, graph and schema: what a render means, for a reviewer.
export { checkInPlace } from "./check.ts";
export { diffRenders } from "./diff.ts";
export { writeGraph } from "./graph.ts";
export { renderedPackages } from "./in-place.ts";
export { writeMarkdown, writeText } from "./report.ts";
export { SCHEMAS, writeJsonSchema } from "./schema.ts";
