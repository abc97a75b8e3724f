import { prune, type PruneStatus } from "../cluster/mod.ts";
import { hasErrors, orderResults } from "../engine/mod.ts";
import { print, printMessage, printResults } from "../io/mod.ts";
import { displayName, validateQualifiedName } from "../kube/mod.ts";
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
  details: "Prints the snapshots and copies that nothing uses, and why each of the others stays. " +
    "An old version that stays is released from Argo CD's tracking, so that it disturbs no sync.",
  example: "precast prune -n ci --min-age 168h --yes",
}))
  .option("--yes", "Delete and release them")
  .option("--keep <count>", "Keep this many of the newest of each source, used or not", "3")
  .option("--min-age <duration>", "Keep whatever is younger than this", "24h")
  .option("--tracking-label <key>", "Argo CD's tracking label, if its argocd-cm is out of sight")
  .action(exitingWith(async (flags) => {
    const { yes = false, keep, trackingLabel, output: format } = flags;
    const minAgeMs = parseDurationOption("--min-age", flags.minAge);
    if (!/^\d+$/.test(keep)) throw new UsageError(`--keep needs a whole number, not "${keep}"`);
    const labelFault = trackingLabel !== undefined && validateQualifiedName(trackingLabel);
    if (labelFault) {
      throw new UsageError(`--tracking-label needs the key of a label: ${labelFault}`);
    }
    const settings = readSettings(flags);
    if (!settings) return EXIT.failed;

    const { api, scope } = await connect(flags);
    const { statuses, results } = await prune(api, {
      scope,
      ...settings,
      keep: Number(keep),
      minAgeMs,
      trackingLabel,
      dryRun: !yes,
      signal: yes ? abortOnSignals() : undefined,
      clock: Date.now,
    });

    if (format === "json") printJson({ objects: statuses });
    else if (statuses.length > 0) print(asTable(statuses));
    printResults(orderResults(results));
    if (format === "table") printMessage(summarize(statuses, yes));
    return hasErrors(results) ? EXIT.failed : EXIT.ok;
  }));

/** So that a prune that is told to end can still say what it has deleted. */
function abortOnSignals(): AbortSignal {
  const controller = new AbortController();
  for (const name of ["SIGTERM", "SIGINT", "SIGHUP"] as const) {
    Deno.addSignalListener(name, () => controller.abort(name));
  }
  return controller.signal;
}

function asTable(statuses: readonly PruneStatus[]): string {
  return formatTable([
    ["OBJECT", "SOURCE", "ACTION", "REASON"],
    ...statuses.map((status) => [
      displayName(status),
      status.source,
      [status.action, status.tracking].filter(Boolean).join(", "),
      status.reason,
    ]),
  ]);
}

function summarize(statuses: readonly PruneStatus[], yes: boolean): string {
  const count = (word: string) =>
    statuses.filter(({ action, tracking }) => action === word || tracking === word).length;
  const ofThose = (word: string, verb: string) =>
    count(word) > 0 ? `, ${count(word)} of those ${verb} from Argo CD` : "";
  if (yes) {
    return `${count("deleted")} deleted, ${count("keep")} kept${ofThose("released", "released")}`;
  }
  const hint = count("delete") + count("release") > 0 ? "; nothing is changed without --yes" : "";
  return `${count("delete")} to delete, ${count("keep")} to keep${
    ofThose("release", "to release")
  }${hint}`;
}
