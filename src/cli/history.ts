import { history, type Version } from "../cluster/mod.ts";
import { listed } from "../data/mod.ts";
import { hasErrors, orderResults } from "../engine/mod.ts";
import { print, printResults } from "../io/mod.ts";
import { displayName } from "../kube/mod.ts";
import { declareCommand, exitingWith } from "./command.ts";
import { connect, formatTable, printJson, readSettings, withClusterOptions } from "./connecting.ts";
import { EXIT } from "./exit.ts";

export const command = withClusterOptions(declareCommand("history", {
  summary: "List the versions of a template or a ConfigMap in a cluster",
  details: "Prints its snapshots or copies, the newest first, with what uses each.",
  example: "precast history build -n ci",
}))
  .argument("<name>", "The name of a WorkflowTemplate, ClusterWorkflowTemplate or ConfigMap")
  .action(exitingWith(async (name, flags) => {
    const settings = readSettings(flags);
    if (!settings) return EXIT.failed;

    const { api, scope } = await connect(flags);
    const { versions, results } = await history(api, { scope, name, ...settings });

    if (flags.output === "json") printJson({ versions });
    else if (versions.length > 0) print(asTable(versions));
    printResults(orderResults(results));
    return hasErrors(results) ? EXIT.failed : EXIT.ok;
  }));

function asTable(versions: readonly Version[]): string {
  return formatTable([
    ["VERSION", "AGE", "CURRENT", "USED BY"],
    ...versions.map((version) => [
      displayName(version),
      formatAge(Date.now() - Date.parse(version.created)),
      version.current ? "yes" : undefined,
      listed(version.usedBy.map(displayName)),
    ]),
  ]);
}

const UNITS = [["d", 86_400], ["h", 3600], ["m", 60]] as const;

/** In the largest unit of which there are two: `90s`, `36h`, `12d`. */
function formatAge(milliseconds: number): string {
  const seconds = Math.max(0, milliseconds / 1000);
  const [unit, size] = UNITS.find(([, size]) => seconds >= 2 * size) ?? ["s", 1];
  return `${Math.floor(seconds / size)}${unit}`;
}
