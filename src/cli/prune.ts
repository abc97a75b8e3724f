import { prune, type PruneEntry } from "../cluster/mod.ts";
import { hasErrors, orderResults } from "../engine/mod.ts";
import { print, printMessage, printResults } from "../io/mod.ts";
import { displayName } from "../kube/mod.ts";
import { declareCommand, exitingWith } from "./command.ts";
import {
  connect,
  formatTable,
  parseDurationOption,
  printJson,
  readSettings,
  withClusterOptions,
} from "./connecting.ts";
import { EXIT, UsageError } from "./exit.ts";

export const command = withClusterOptions(declareCommand("prune", {
  summary: "Delete the snapshots and copies in a cluster that nothing uses",
  details: "Prints the snapshots and copies that nothing uses, and why each of the others stays.",
  example: "precast prune -n ci --min-age 168h --yes",
}))
  .option("--yes", "Delete them")
  .option("--keep <count>", "Keep this many of the newest of each source, used or not", "3")
  .option("--min-age <duration>", "Keep whatever is younger than this", "24h")
  .action(exitingWith(async (flags) => {
    const { yes = false, keep, output: format } = flags;
    const minAgeMs = parseDurationOption("--min-age", flags.minAge);
    if (!/^\d+$/.test(keep)) throw new UsageError(`--keep needs a whole number, not "${keep}"`);
    const settings = readSettings(flags);
    if (!settings) return EXIT.failed;

    const { api, scope } = await connect(flags);
    const { entries, results } = await prune(api, {
      scope,
      ...settings,
      keep: Number(keep),
      minAgeMs,
      deletes: yes,
      clock: Date.now,
    });

    if (format === "json") printJson({ objects: entries });
    else if (entries.length > 0) print(asTable(entries));
    printResults(orderResults(results));
    if (format === "table") printMessage(summarize(entries, yes));
    return hasErrors(results) ? EXIT.failed : EXIT.ok;
  }));

function asTable(entries: readonly PruneEntry[]): string {
  return formatTable([
    ["OBJECT", "SOURCE", "ACTION", "REASON"],
    ...entries.map((entry) => [displayName(entry), entry.source, entry.action, entry.reason]),
  ]);
}

function summarize(entries: readonly PruneEntry[], deletes: boolean): string {
  const { keep = [], delete: unused = [], deleted = [] } = Object.groupBy(
    entries,
    ({ action }) => action,
  );
  if (deletes) return `${deleted.length} deleted, ${keep.length} kept`;
  const hint = unused.length > 0 ? "; nothing is deleted without --yes" : "";
  return `${unused.length} to delete, ${keep.length} to keep${hint}`;
}
