import { joinPaths, printable, shellWord } from "../data/mod.ts";
import { errorResult } from "../engine/mod.ts";
import { describeFileError, DISK, exists, print, printResults } from "../io/mod.ts";
import { proposeSettings, SETTINGS_FILE } from "../sources/mod.ts";
import { chartOptions, withChartOptions } from "./charts.ts";
import { declareCommand, exitingWith } from "./command.ts";
import { EXIT, UsageError } from "./exit.ts";

export const command = withChartOptions(declareCommand("init", {
  summary: "Write a precast.yaml with the settings that a directory needs",
  details: "Looks at the manifests, and writes the functions that have work there with their " +
    "recommended settings. It never overwrites a file, and edits no Kptfile or kustomization.",
  example: "precast init deploy/",
}))
  .argument("[dir]", "A directory of manifests, a kpt package, a kustomization or a chart", ".")
  .action(exitingWith(async (dir, flags) => {
    // The launcher cannot grant the right to write to such a path.
    if (dir.includes(",")) {
      throw new UsageError(`the path has a comma in it; go to ${dir} and run "precast init" there`);
    }
    const file = `${dir}/${SETTINGS_FILE}`;
    const fail = (path: string, message: string) => {
      printResults([errorResult(message, { file: joinPaths(path) })]);
      return EXIT.failed;
    };
    if (!exists(DISK, dir) || !DISK.stat(dir).isDirectory) return fail(dir, "is not a directory");
    if (exists(DISK, file)) return fail(file, "exists already, and is left as it is");

    const randomText = crypto.getRandomValues(new Uint8Array(16)).toHex();
    const options = { chart: chartOptions(flags), enableHelm: flags.enableHelm };
    const { text, errors, advice } = await proposeSettings(DISK, dir, randomText, options);
    printResults(errors);
    if (text === undefined) return EXIT.failed;
    try {
      Deno.writeTextFileSync(file, text, { createNew: true });
    } catch (error) {
      // Half a file would pass for settings.
      const isOurs = !(error instanceof Deno.errors.AlreadyExists) && exists(DISK, file);
      if (isOurs) Deno.removeSync(file);
      return fail(file, describeFileError(error));
    }

    const lines = [
      `Wrote ${joinPaths(file)}. Read it: its comments say what each line does.`,
      ...advice,
      `Next: precast check --strict ${shellWord(dir)}`,
    ];
    print(lines.map((line) => `${printable(line)}\n`));
    return EXIT.ok;
  }));
