import { counted, printable } from "../data/mod.ts";
import { hasErrors, type Item, type Result, withoutIgnored } from "../engine/mod.ts";
import { writeManifests } from "../hosts/mod.ts";
import { mapConcurrently, printMessage } from "../io/mod.ts";
import { checkInPlace, renderedPackages } from "../review/mod.ts";
import { hideInResults } from "../secrets/mod.ts";
import { isApplied, type RenderOptions, type Source } from "../sources/mod.ts";
import { declareCommand, exitingWith } from "./command.ts";
import { EXIT } from "./exit.ts";
import {
  type PathFlags,
  PATHS,
  renderOptions,
  reportResults,
  withPathOptions,
} from "./rendering.ts";
import { surveyIn } from "./survey.ts";

export const command = withPathOptions(declareCommand("check", {
  summary: "Fail on invalid input, or on a package whose rendered files are out of date",
  details:
    "Renders each kustomization, chart, kpt package and plain manifest under the paths. A kpt " +
    "package that was rendered in place is also " +
    'compared with what "kpt fn render" would write to it now. No file is changed.',
  example: "precast check --strict deploy/",
}))
  .argument("[path...]", PATHS)
  .option("--strict", "Fail on warnings too")
  .action(exitingWith(check));

async function check(
  paths: readonly string[],
  flags: PathFlags & { strict?: true },
): Promise<number> {
  const options = { ...renderOptions(flags), isInPlace: true, isReview: true };
  const { sources, unread } = surveyIn(paths, flags);
  const checked = await mapConcurrently(sources, (source) => checkSource(source, options));
  const results = hideInResults(
    [...checked.flatMap(({ results }) => results), ...unread],
    checked.flatMap(({ items }) => items),
  );
  const isOk = reportResults(results, flags);

  const coverage = `checked ${counted(sources.length, "source")}` +
    (unread.length > 0 ? `, and could not check ${counted(unread.length, "file")}` : "");
  if (!isOk) {
    const failed = checked.filter(({ results }) => hasErrors(results)).map(({ name }) => name);
    const which = failed.length > 0 ? `; there are errors in ${failed.join(", ")}` : "";
    printMessage(`failed: ${coverage}${printable(which)}`);
    return EXIT.failed;
  }
  const objects = checked.flatMap(({ items }) => items.filter(isApplied)).length;
  const packages = checked.reduce((sum, each) => sum + each.packages, 0);
  const compared = packages > 0
    ? `compared ${counted(packages, "package")} rendered in place`
    : "nothing was rendered in place";
  printMessage(`ok: ${counted(objects, "object")} to apply; ${coverage}; ${compared}`);
  return EXIT.ok;
}

interface Checked {
  readonly name: string;
  readonly results: readonly Result[];
  readonly items: readonly Item[];
  /** How many of its packages were rendered in place. */
  readonly packages: number;
}

async function checkSource(source: Source, options: RenderOptions): Promise<Checked> {
  const rendering = await source.render(options);
  const faults = [...rendering.results, ...writeManifests(rendering.items, "yaml").results];
  const packages = renderedPackages(rendering.inputs).size;
  const checked = { name: source.name, items: rendering.items, packages };
  if (hasErrors(faults)) return { ...checked, results: faults };

  // kpt knows nothing of settings given by flags, so a render with those is not the one to compare.
  const { config, overrides, namespace, ...others } = options;
  const differs = packages > 0 && (config ?? overrides ?? namespace) !== undefined;
  const { inputs, items, results, ignored = [] } = differs
    ? await source.render(others)
    : rendering;
  const staleness = hasErrors(results)
    ? results
    : withoutIgnored(checkInPlace(inputs, items), inputs, ignored);
  return { ...checked, results: [...faults, ...staleness] };
}
