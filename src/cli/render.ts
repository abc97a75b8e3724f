import { declareCommand, exitingWith, outputOption } from "./command.ts";
import { PATHS, printManifests, renderFiles, withRenderOptions } from "./rendering.ts";

export const command = withRenderOptions(declareCommand("render", {
  summary: "Print the manifests to apply, from files, directories or stdin",
  details: "No file is changed.",
  example: "precast render deploy/ --set functions=snapshot | kubectl apply -f -",
}))
  .argument("[path...]", PATHS)
  .addOption(outputOption(["yaml", "json"], "yaml, or json for one List"))
  .option("--strict", "Fail on warnings too")
  .action(
    exitingWith(async (paths, flags) =>
      printManifests(await renderFiles(paths, flags), flags.output, flags)
    ),
  );
