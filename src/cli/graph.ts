import { print } from "../io/mod.ts";
import { writeGraph } from "../review/mod.ts";
import { declareCommand, exitingWith } from "./command.ts";
import { EXIT } from "./exit.ts";
import { PATHS, renderAll, reportResults, withPathOptions } from "./rendering.ts";
import { surveyIn } from "./survey.ts";

export const command = withPathOptions(declareCommand("graph", {
  summary: "Print a Mermaid flowchart of what is generated and what refers to it",
  details:
    "Renders each source, as check does, and draws only the objects that take part. A solid " +
    "arrow leads from a source to what it generates, a dotted one from an object to what uses it, " +
    "and a thick one is the way that a pipeline's messages go.",
  example: "precast graph deploy/ > deploy.mmd",
}))
  .argument("[path...]", PATHS)
  .action(exitingWith(async (paths, flags) => {
    const { sources, unread } = surveyIn(paths, flags);
    const { items, results } = await renderAll(sources, flags, { isReview: true });
    const faults = unread.filter(({ severity }) => severity === "error");
    if (!reportResults([...results, ...faults])) return EXIT.failed;
    print(writeGraph(items));
    return EXIT.ok;
  }));
