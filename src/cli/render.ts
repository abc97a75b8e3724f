import { writeManifests } from "../krm/manifests.ts";
import type { Outcome } from "../krm/run.ts";
import { choice, type Command, parseArguments } from "./command.ts";
import { EXIT } from "./exit.ts";
import { RENDER_OPTIONS, RENDER_OPTIONS_HELP, renderPaths, reportResults } from "./rendering.ts";
import { print } from "./stdio.ts";

export const command: Command = {
  help: `Usage: precast render [OPTIONS] [PATH...]

A PATH is a file, a directory, or - for stdin; by default, the current directory. No file is changed.

Options:
  -o, --output FORMAT  yaml (the default), or json for one List
  --strict             Fail on warnings too
${RENDER_OPTIONS_HELP}

Example:
  precast render deploy/ --set functions=snapshot | kubectl apply -f -
`,

  async run(args) {
    const { values, positionals } = parseArguments(args, {
      ...RENDER_OPTIONS,
      output: { type: "string", short: "o" },
      strict: { type: "boolean" },
    });
    const format = choice("--output", values.output, ["yaml", "json"]);
    return printManifests(await renderPaths(positionals, values), format, values);
  },
};

/** Prints the messages and, unless they fail the run, the objects to apply. Gives the exit code. */
export function printManifests(
  { items, results }: Outcome,
  format: "yaml" | "json",
  flags: { readonly strict?: boolean },
): number {
  const written = writeManifests(items, format);
  if (!reportResults([...results, ...written.results], flags)) return EXIT.failed;
  print(written.output);
  return EXIT.ok;
}
