import { counted } from "../data/mod.ts";
import { hasErrors, type Result, withoutIgnored } from "../engine/mod.ts";
import { writeManifests } from "../hosts/mod.ts";
import { printMessage } from "../io/mod.ts";
import { checkInPlace, renderedPackages } from "../review/mod.ts";
import { isApplied, type Rendering } from "../sources/mod.ts";
import { declareCommand, exitingWith } from "./command.ts";
import { EXIT } from "./exit.ts";
import {
  type PathFlags,
  PATHS,
  renderAll,
  reportResults,
  sourcesIn,
  withPathOptions,
} from "./rendering.ts";

export const command = withPathOptions(declareCommand("check", {
  summary: "Fail on invalid input, or on a package whose rendered files are out of date",
  details:
    "Validates the files, as render does. A kpt package that was rendered in place is also " +
    'compared with what "kpt fn render" would write to it now. No file is changed.',
  example: "precast check --strict deploy/",
}))
  .argument("[path...]", PATHS)
  .option("--strict", "Fail on warnings too")
  .action(exitingWith(async (paths, flags) => {
    const rendering = await renderAll(sourcesIn(paths, flags), flags, {
      isInPlace: true,
      isReview: true,
    });
    const faults = [...rendering.results, ...writeManifests(rendering.items, "yaml").results];
    const packages = renderedPackages(rendering.inputs).size;
    const staleness = hasErrors(faults) ? [] : await compare(rendering, paths, flags);
    if (!reportResults([...faults, ...staleness], flags)) return EXIT.failed;

    const objects = counted(rendering.items.filter(isApplied).length, "object");
    const compared = packages > 0
      ? `compared ${counted(packages, "package")} rendered in place`
      : "nothing was rendered in place";
    printMessage(`ok: ${objects} to apply; ${compared}`);
    return EXIT.ok;
  }));

/** kpt knows nothing of settings given by flags, so a render with those is not the one to compare. */
async function compare(
  rendering: Rendering,
  paths: readonly string[],
  { config, set, namespace, ...others }: PathFlags,
): Promise<readonly Result[]> {
  const differs = (config ?? set ?? namespace) !== undefined &&
    renderedPackages(rendering.inputs).size > 0;
  const { inputs, items, results, ignored = [] } = differs
    ? await renderAll(
      sourcesIn(paths.filter((path) => path !== "-"), others).filter(({ type }) =>
        type === "files"
      ),
      others,
      { isInPlace: true, isReview: true },
    )
    : rendering;
  return hasErrors(results)
    ? results
    : withoutIgnored(checkInPlace(inputs, items), inputs, ignored);
}
