import { type Fate, prune } from "../cluster/prune.ts";
import { titleOf } from "../krm/resource.ts";
import { hasErrors, orderResults } from "../krm/result.ts";
import { choice, type Command, parseArguments } from "./command.ts";
import {
  CLUSTER_OPTIONS,
  CLUSTER_OPTIONS_HELP,
  connect,
  durationOption,
  readSettings,
} from "./connecting.ts";
import { EXIT, UsageError } from "./exit.ts";
import { print, printMessage, printResults } from "./stdio.ts";
import { formatTable } from "./table.ts";

export const command: Command = {
  help: `Usage: precast prune [OPTIONS]

Prints the snapshots and copies that nothing uses, and why each of the others stays.

Options:
  --yes                 Delete them
  --keep N              Keep this many of the newest of each source, used or not (default 3)
  --min-age DURATION    Keep whatever is younger than this (default 24h)
${CLUSTER_OPTIONS_HELP}

Example:
  precast prune -n ci --min-age 168h --yes
`,

  async run(args) {
    const { values, positionals: [stray] } = parseArguments(args, {
      ...CLUSTER_OPTIONS,
      yes: { type: "boolean" },
      keep: { type: "string" },
      "min-age": { type: "string" },
    });
    const { yes = false, keep = "3", "min-age": minAge = "24h" } = values;
    const format = choice("--output", values.output, ["table", "json"]);
    const minAgeMs = durationOption("--min-age", minAge);
    if (stray !== undefined) throw new UsageError(`prune takes no names, but was given "${stray}"`);
    if (!/^\d+$/.test(keep)) throw new UsageError(`--keep needs a whole number, not "${keep}"`);
    const settings = readSettings(values);
    if (!settings) return EXIT.failed;

    const { api, scope } = await connect(values);
    const { fates, results } = await prune(api, {
      scope,
      settings,
      keep: Number(keep),
      minAgeMs,
      deletes: yes,
      clock: Date.now,
    });

    if (format === "json") print(`${JSON.stringify({ objects: fates }, null, 2)}\n`);
    else if (fates.length > 0) print(asTable(fates));
    printResults(orderResults(results));
    if (format === "table") printMessage(summaryOf(fates, yes));
    return hasErrors(results) ? EXIT.failed : EXIT.ok;
  },
};

function asTable(fates: readonly Fate[]): string {
  return formatTable([
    ["OBJECT", "SOURCE", "ACTION", "REASON"],
    ...fates.map((fate) => [titleOf(fate), fate.source, fate.action, fate.reason]),
  ]);
}

function summaryOf(fates: readonly Fate[], deletes: boolean): string {
  const { keep = [], delete: unused = [], deleted = [] } = Object.groupBy(
    fates,
    ({ action }) => action,
  );
  if (deletes) return `${deleted.length} deleted, ${keep.length} kept`;
  const hint = unused.length > 0 ? "; nothing is deleted without --yes" : "";
  return `${unused.length} to delete, ${keep.length} to keep${hint}`;
}
