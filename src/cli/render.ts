import { InputError, listed } from "../data/mod.ts";
import { withResults } from "../engine/mod.ts";
import { repeatedObjects } from "../sources/mod.ts";
import { declareCommand, exitingWith, outputOption } from "./command.ts";
import { PATHS, printManifests, renderAll, sourcesIn, withPathOptions } from "./rendering.ts";

export const command = withPathOptions(declareCommand("render", {
  summary: "Print the manifests to apply, from files, directories or stdin",
  details: "No file is changed.",
  example: "precast render deploy/ --set functions=snapshot | kubectl apply -f -",
}))
  .argument("[path...]", PATHS)
  .addOption(outputOption(["yaml", "json"], "yaml, or json for one List"))
  .option("--strict", "Fail on warnings too")
  .action(exitingWith(async (paths, flags) => {
    const sources = sourcesIn(paths, flags);
    const unnamed = sources.filter(({ isNamed }) => !isNamed).map(({ name }) => name);
    // Overlays are mostly versions of the same objects, so one stream of them all would be a trap.
    if (unnamed.length > 0) {
      throw new InputError(
        `there are kustomizations or charts further down; give the one to render as the path: ${
          listed(unnamed)
        }`,
      );
    }
    const rendering = await renderAll(sources, flags);
    const repeated = sources.length > 1 ? repeatedObjects(rendering.items) : [];
    return printManifests(withResults(rendering, repeated), flags.output, flags);
  }));
