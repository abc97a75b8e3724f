import { isApplied, writeManifests } from "../krm/manifests.ts";
import { hasErrors, type Result } from "../krm/result.ts";
import { checkInPlace } from "../review/check.ts";
import { counted } from "../review/fields.ts";
import { renderedPackages } from "../review/in-place.ts";
import { type Command, parseArguments } from "./command.ts";
import { EXIT } from "./exit.ts";
import {
  RENDER_OPTIONS,
  RENDER_OPTIONS_HELP,
  type RenderFlags,
  type Rendering,
  renderPaths,
  reportResults,
} from "./rendering.ts";
import { printMessage } from "./stdio.ts";

export const command: Command = {
  help: `Usage: precast check [OPTIONS] [PATH...]

Validates the files, as render does. A kpt package that was rendered in place is also compared with
what "kpt fn render" would write to it now. No file is changed.

Options:
  --strict             Fail on warnings too
${RENDER_OPTIONS_HELP}

Example:
  precast check --strict deploy/
`,

  async run(args) {
    const { values, positionals } = parseArguments(args, {
      ...RENDER_OPTIONS,
      strict: { type: "boolean" },
    });
    const rendering = await renderPaths(positionals, values, "full");
    const faults = [...rendering.results, ...writeManifests(rendering.items, "yaml").results];
    const packages = renderedPackages(rendering.inputs).size;
    const staleness = hasErrors(faults) ? [] : await compare(rendering, positionals, values);
    if (!reportResults([...faults, ...staleness], values)) return EXIT.failed;

    const objects = counted(rendering.items.filter(isApplied).length, "object");
    const compared = packages > 0
      ? `compared ${counted(packages, "package")} rendered in place`
      : "nothing was rendered in place";
    printMessage(`ok: ${objects} to apply; ${compared}`);
    return EXIT.ok;
  },
};

/** kpt knows nothing of settings given by flags, so a render with those is not the one to compare. */
async function compare(
  rendering: Rendering,
  paths: readonly string[],
  { config, set, namespace, ...others }: RenderFlags,
): Promise<readonly Result[]> {
  const differs = (config ?? set ?? namespace) !== undefined &&
    renderedPackages(rendering.inputs).size > 0;
  const { inputs, items, results } = differs
    ? await renderPaths(paths.filter((path) => path !== "-"), others, "full")
    : rendering;
  return hasErrors(results) ? results : checkInPlace(inputs, items);
}
