import { print } from "../io/mod.ts";
import { writeGraph } from "../review/mod.ts";
import { declareCommand, exitingWith } from "./command.ts";
import { EXIT } from "./exit.ts";
import { PATHS, renderAll, reportResults, sourcesIn, withPathOptions } from "./rendering.ts";

export const command = withPathOptions(declareCommand("graph", {
  summary: "Print a Mermaid flowchart of what is generated and what refers to it",
  details:
    "Renders the files, as render does, and draws only the objects that take part. A solid " +
    "arrow leads from a source to what it generates, a dotted one from an object to what uses it, " +
    "and a thick one is the way that a pipeline's messages go.",
  example: "precast graph deploy/ > deploy.mmd",
}))
  .argument("[path...]", PATHS)
  .action(exitingWith(async (paths, flags) => {
    const { items, results } = await renderAll(sourcesIn(paths, flags), flags, { isReview: true });
    if (!reportResults(results)) return EXIT.failed;
    print(writeGraph(items));
    return EXIT.ok;
  }));
