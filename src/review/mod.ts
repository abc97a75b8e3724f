// diff, check, graph and schema: what a render means, for a reviewer.
export { checkInPlace } from "./check.ts";
export { compareWithBase } from "./compare/base.ts";
export { compareSides } from "./compare/compare.ts";
export { writeGraph } from "./graph.ts";
export { renderedPackages } from "./in-place.ts";
export { isFailing } from "./effects/readers/mod.ts";
export { writeJsonReport } from "./report/json.ts";
export { LEAST_MARKDOWN_BYTES, writeMarkdown } from "./report/markdown.ts";
export { writeText } from "./report/terminal.ts";
export { hasDifferences, type Review } from "./review.ts";
export { SCHEMAS, writeJsonSchema } from "./schema.ts";
