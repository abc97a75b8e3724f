import { messageOf } from "../data/error.ts";
import { diffRenders } from "../review/diff.ts";
import { writeMarkdown, writeText } from "../review/report.ts";
import { choice, type Command, parseArguments } from "./command.ts";
import { UsageError } from "./exit.ts";
import { RENDER_OPTIONS, RENDER_OPTIONS_HELP, renderPaths, reportResults } from "./rendering.ts";
import { print, printMessage } from "./stdio.ts";

/** Those of diff(1), for which bad input is trouble and not a difference. */
const EXIT = { same: 0, different: 1, trouble: 2 } as const;

export const command: Command = {
  help: `Usage: precast diff [OPTIONS] OLD NEW

Each is a file, a directory, or - for stdin. The values of Secrets are hidden. The exit code is 0 if
the same would be applied, 1 if not, and 2 on trouble.

Options:
  -o, --output FORMAT  text (the default), or markdown for a pull request
${RENDER_OPTIONS_HELP}

Example:
  git worktree add ../base main && precast diff ../base/deploy deploy
`,

  run: (args) =>
    diff(args).catch((error) => {
      printMessage(`error: ${messageOf(error)}`);
      return EXIT.trouble;
    }),
};

async function diff(args: string[]): Promise<number> {
  const { values, positionals: [oldPath, newPath, extra] } = parseArguments(args, {
    ...RENDER_OPTIONS,
    output: { type: "string", short: "o" },
  });
  const format = choice("--output", values.output, ["text", "markdown"]);
  if (oldPath === undefined || newPath === undefined || extra !== undefined) {
    throw new UsageError("diff takes two paths, OLD and NEW");
  }
  if ([oldPath, newPath, values.config].filter((path) => path === "-").length > 1) {
    throw new UsageError("only one of OLD and NEW can be stdin");
  }

  const before = await renderPaths([oldPath], values);
  const after = await renderPaths([newPath], values);
  // What was doubtful about the old version is past mending.
  const oldErrors = before.results.filter(({ severity }) => severity === "error");
  if (!reportResults([...oldErrors, ...after.results])) return EXIT.trouble;

  const changes = diffRenders(before.items, after.items);
  const isColoured = Deno.stdout.isTerminal() && !Deno.noColor;
  print(format === "markdown" ? writeMarkdown(changes) : writeText(changes, isColoured));
  return changes.length === 0 ? EXIT.same : EXIT.different;
}
