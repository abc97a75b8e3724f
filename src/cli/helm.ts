import { postRender } from "../hosts/mod.ts";
import { declareCommand, exitingWith } from "./command.ts";
import { printManifests, renderOptions, withRenderOptions } from "./rendering.ts";

export const command = withRenderOptions(declareCommand("helm", {
  summary: "Render a chart's manifests, as Helm's post-renderer",
  details:
    "Reads manifests on stdin, and prints those to apply. The settings are a Precast in the " +
    "chart, or the options below. Helm hides warnings, so the settings must list the functions.",
  example: "helm template ./chart | precast helm --set functions=snapshot",
}))
  .option("--strict", "Fail on warnings too")
  .action(
    exitingWith(async (flags) =>
      printManifests(await postRender(renderOptions(flags)), "yaml", flags)
    ),
  );
