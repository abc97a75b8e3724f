import { writeGraph } from "../review/graph.ts";
import { type Command, parseArguments } from "./command.ts";
import { EXIT } from "./exit.ts";
import { RENDER_OPTIONS, RENDER_OPTIONS_HELP, renderPaths, reportResults } from "./rendering.ts";
import { print } from "./stdio.ts";

export const command: Command = {
  help: `Usage: precast graph [OPTIONS] [PATH...]

Renders the files, as render does, and draws only the objects that take part. A solid arrow leads
from a source to what it generates, a dotted one from an object to what uses it, and a thick one is
the way that a pipeline's messages go.

Options:
${RENDER_OPTIONS_HELP}

Example:
  precast graph deploy/ > deploy.mmd
`,

  async run(args) {
    const { values, positionals } = parseArguments(args, RENDER_OPTIONS);
    const { items, results } = await renderPaths(positionals, values);
    if (!reportResults(results)) return EXIT.failed;
    print(writeGraph(items));
    return EXIT.ok;
  },
};
