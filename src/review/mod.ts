// diff, check, graph and schema: what a render means, for a reviewer.
export { compareWithBase } from "./base.ts";
export { checkInPlace } from "./check.ts";
export { type Compared, compareSides } from "./compare.ts";
export { writeGraph } from "./graph.ts";
export { renderedPackages } from "./in-place.ts";
export { writeJsonReport } from "./json.ts";
export { LEAST_MARKDOWN_BYTES, writeMarkdown } from "./markdown.ts";
export { SCHEMAS, writeJsonSchema } from "./schema.ts";
export { writeText } from "./terminal.ts";
export { hasChanges } from "./wording.ts";
