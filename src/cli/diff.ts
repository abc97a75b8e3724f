import { errorMessage, InputError } from "../data/mod.ts";
import { formatResult, planStages } from "../engine/mod.ts";
import { FUNCTIONS } from "../functions/mod.ts";
import { DISK, exists, print, printMessage } from "../io/mod.ts";
import {
  compareSides,
  compareWithBase,
  hasDifferences,
  isFailing,
  LEAST_MARKDOWN_BYTES,
  type Review,
  writeJsonReport,
  writeMarkdown,
  writeText,
} from "../review/mod.ts";
import { type RenderOptions, sourcePath } from "../sources/mod.ts";
import { declareCommand, exitingWith, outputOption } from "./command.ts";
import { UsageError } from "./exit.ts";
import { type PathFlags, renderOptions, reportResults, withPathOptions } from "./rendering.ts";

/** Those of diff(1), for which bad input is trouble and not a difference. */
const EXIT = { same: 0, different: 1, trouble: 2 } as const;

type DiffFlags = PathFlags & {
  base?: string;
  maxSize?: number;
  output: "text" | "markdown" | "json";
  strict?: true;
};

export const command = withPathOptions(declareCommand("diff", {
  summary: "Render two versions, and show what would change in the cluster and why",
  details:
    "It finds each kustomization, chart, kpt package and plain manifest under the paths. The " +
    "values of Secrets are hidden. The exit code is 0 if nothing differs, 1 if something does, " +
    "and 2 on trouble.",
  example: "precast diff --base main",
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
  .option("--strict", "Exit 2 if a workload is stale or broken, or a changed file was not read")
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
  const review = await (
    base === undefined ? compareTwo(paths, flags) : compareWithRevision(base, paths, flags)
  );
  const isSound = reportResults(review.results);
  if (output === "json") print(writeJsonReport(review));
  else if (output === "markdown") print(writeMarkdown(review, maxSize));
  else print(writeText(review, Deno.stdout.isTerminal() && !Deno.noColor));

  const hasRisks = review.unread.length > 0 ||
    review.environments.some(({ readers }) => readers.some(isFailing));
  if (flags.strict && hasRisks) {
    printMessage(
      "error: a workload is stale or broken, or a file was not read, and --strict is set",
    );
    return EXIT.trouble;
  }
  if (!isSound) return EXIT.trouble;
  return hasDifferences(review) ? EXIT.different : EXIT.same;
}

/** Throws an InputError for bad settings, which would go unseen if no source had to be rendered. */
function checkedOptions(flags: PathFlags): RenderOptions {
  const options = renderOptions(flags);
  const { config, overrides } = options;
  const error = config?.results.find(({ severity }) => severity === "error") ??
    ((config ?? overrides) &&
      planStages(FUNCTIONS, { config: config?.items[0], overrides }).results[0]);
  if (error) throw new InputError(formatResult(error).replace(/^error: /, ""));
  return { ...options, isReview: true };
}

function compareTwo(
  [oldPath, newPath, extra]: readonly string[],
  flags: PathFlags,
): Promise<Review> {
  if (oldPath === undefined || newPath === undefined || extra !== undefined) {
    throw new UsageError("diff takes two paths, OLD and NEW, or else --base REF");
  }
  if ([oldPath, newPath, flags.config].filter((path) => path === "-").length > 1) {
    throw new UsageError("only one of OLD and NEW can be stdin");
  }
  const absent = [oldPath, newPath].find((path) => path !== "-" && !exists(DISK, path));
  if (absent !== undefined) {
    const cure = absent === oldPath ? "; to compare with a Git revision, use --base" : "";
    throw new UsageError(`${absent}: No such file or directory${cure}`);
  }
  const side = { fs: DISK, options: checkedOptions(flags), prefersKustomize: flags.kustomize };
  return compareSides([[{ ...side, paths: [sourcePath(oldPath)] }, {
    ...side,
    paths: [sourcePath(newPath)],
  }]]);
}

function compareWithRevision(
  ref: string,
  paths: readonly string[],
  flags: PathFlags,
): Promise<Review> {
  if (paths.includes("-")) throw new UsageError("--base cannot compare stdin with a revision");
  return compareWithBase(paths.length > 0 ? paths.map(sourcePath) : ["."], {
    ref,
    configFile: flags.config,
    options: checkedOptions(flags),
    prefersKustomize: flags.kustomize,
  });
}
