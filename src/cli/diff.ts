import { errorMessage } from "../data/mod.ts";
import { DISK, exists, print, printMessage } from "../io/mod.ts";
import {
  type Compared,
  compareSides,
  compareWithBase,
  hasChanges,
  LEAST_MARKDOWN_BYTES,
  writeJsonReport,
  writeMarkdown,
  writeText,
} from "../review/mod.ts";
import { declareCommand, exitingWith, outputOption } from "./command.ts";
import { UsageError } from "./exit.ts";
import { type PathFlags, renderOptions, reportResults, withPathOptions } from "./rendering.ts";

/** Those of diff(1), for which bad input is trouble and not a difference. */
const EXIT = { same: 0, different: 1, trouble: 2 } as const;

type DiffFlags = PathFlags & {
  base?: string;
  maxSize?: number;
  output: "text" | "markdown" | "json";
};

export const command = withPathOptions(declareCommand("diff", {
  summary: "Render two versions, and show what would change in the cluster and why",
  details:
    "The values of Secrets are hidden. The exit code is 0 if the same would be applied, 1 if " +
    "not, and 2 on trouble.",
  example: "precast diff --base main overlays/staging overlays/prod",
}))
  .argument(
    "[path...]",
    "OLD and NEW, each a file, a directory, or - for stdin. With --base, any files and " +
      "directories; by default, the current directory",
  )
  .option("--base <ref>", "Compare the work tree with this Git revision")
  .addOption(
    outputOption(["text", "markdown", "json"], "text, markdown for a pull request, or json"),
  )
  .option("--max-size <bytes>", "Cut Markdown to this size, and say what was cut", parseSize)
  .action(exitingWith((paths, flags) =>
    diff(paths, flags).catch((error) => {
      printMessage(`error: ${errorMessage(error)}`);
      return EXIT.trouble;
    })
  ));

function parseSize(text: string): number {
  if (/^\d{1,15}$/.test(text) && Number(text) >= LEAST_MARKDOWN_BYTES) return Number(text);
  throw new UsageError(
    `--max-size must be a number of bytes, at least ${LEAST_MARKDOWN_BYTES}, not "${text}"`,
  );
}

async function diff(paths: readonly string[], flags: DiffFlags): Promise<number> {
  const { base, output, maxSize } = flags;
  if (maxSize !== undefined && output !== "markdown") {
    throw new UsageError("--max-size needs --output markdown");
  }
  const { diffs, oldErrors, results } = await (
    base === undefined ? compareTwo(paths, flags) : compareWithRevision(base, paths, flags)
  );
  if (!reportResults([...oldErrors, ...results])) return EXIT.trouble;

  if (output === "json") print(writeJsonReport(diffs));
  else if (output === "markdown") print(writeMarkdown(diffs, maxSize));
  else print(writeText(diffs, Deno.stdout.isTerminal() && !Deno.noColor));
  return diffs.some(hasChanges) ? EXIT.different : EXIT.same;
}

function compareTwo(
  [oldPath, newPath, extra]: readonly string[],
  flags: PathFlags,
): Promise<Compared> {
  if (oldPath === undefined || newPath === undefined || extra !== undefined) {
    throw new UsageError("diff takes two paths, OLD and NEW, or else --base REF");
  }
  if ([oldPath, newPath, flags.config].filter((path) => path === "-").length > 1) {
    throw new UsageError("only one of OLD and NEW can be stdin");
  }
  if (oldPath !== "-" && !exists(DISK, oldPath)) {
    const cure = "to compare with a Git revision, use --base";
    throw new UsageError(`${oldPath}: No such file or directory; ${cure}`);
  }
  const options = { ...renderOptions(flags), isReview: true };
  return compareSides(
    { fs: DISK, paths: [oldPath], options },
    { fs: DISK, paths: [newPath], options },
    flags.kustomize,
  );
}

function compareWithRevision(
  ref: string,
  paths: readonly string[],
  flags: PathFlags,
): Promise<Compared> {
  if (paths.includes("-")) throw new UsageError("--base cannot compare stdin with a revision");
  return compareWithBase(paths.length > 0 ? paths : ["."], {
    ref,
    configFile: flags.config,
    options: { ...renderOptions(flags), isReview: true },
    prefersKustomize: flags.kustomize,
  });
}
