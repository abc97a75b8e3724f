import { errorMessage } from "../data/mod.ts";
import { print, printMessage } from "../io/mod.ts";
import { diffRenders, writeMarkdown, writeText } from "../review/mod.ts";
import { declareCommand, exitingWith, outputOption } from "./command.ts";
import { UsageError } from "./exit.ts";
import {
  environmentsIn,
  type PathFlags,
  renderAll,
  reportResults,
  withPathOptions,
} from "./rendering.ts";

/** Those of diff(1), for which bad input is trouble and not a difference. */
const EXIT = { same: 0, different: 1, trouble: 2 } as const;

export const command = withPathOptions(declareCommand("diff", {
  summary: "Render two versions, and show what would change in the cluster and why",
  details:
    "The values of Secrets are hidden. The exit code is 0 if the same would be applied, 1 if " +
    "not, and 2 on trouble.",
  example: "precast diff ../base/deploy deploy",
}))
  .argument("[path...]", "OLD and NEW. Each is a file, a directory, or - for stdin")
  .addOption(outputOption(["text", "markdown"], "text, or markdown for a pull request"))
  .action(exitingWith((paths, flags) =>
    diff(paths, flags).catch((error) => {
      printMessage(`error: ${errorMessage(error)}`);
      return EXIT.trouble;
    })
  ));

async function diff(
  [oldPath, newPath, extra]: readonly string[],
  flags: PathFlags & { output: "text" | "markdown" },
): Promise<number> {
  if (oldPath === undefined || newPath === undefined || extra !== undefined) {
    throw new UsageError("diff takes two paths, OLD and NEW");
  }
  if ([oldPath, newPath, flags.config].filter((path) => path === "-").length > 1) {
    throw new UsageError("only one of OLD and NEW can be stdin");
  }

  const before = await renderAll(environmentsIn([oldPath], flags), flags);
  const after = await renderAll(environmentsIn([newPath], flags), flags);
  // The old version's warnings are of no use: it can no longer be changed.
  const oldErrors = before.results.filter(({ severity }) => severity === "error");
  if (!reportResults([...oldErrors, ...after.results])) return EXIT.trouble;

  const changes = diffRenders(before.items, after.items);
  const isColoured = Deno.stdout.isTerminal() && !Deno.noColor;
  print(flags.output === "markdown" ? writeMarkdown(changes) : writeText(changes, isColoured));
  return changes.length === 0 ? EXIT.same : EXIT.different;
}
