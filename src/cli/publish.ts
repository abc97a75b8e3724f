import { sleep } from "../cluster/backoff.ts";
import type { Choice } from "../cluster/coverage.ts";
import { publish, type Standing } from "../cluster/publish.ts";
import { titleOf } from "../krm/resource.ts";
import { formatResult, hasErrors, orderResults, resultOf } from "../krm/result.ts";
import { dnsSubdomainFault } from "../kube/names.ts";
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
  help: `Usage: precast publish [OPTIONS] [NAME...]

Makes one pass over the named templates; by default, those that templateSelector picks. A template
that has been quiet and has no active Workflow gets its snapshot, and its "published" annotation
moves to that. One that must wait is pending, which is no error.

Options:
  --wait                Go on until nothing is pending
  --timeout DURATION    How long --wait goes on before it fails (default 10m)
  --dry-run             Write nothing
  --deliveries RESOURCE.GROUP
                        Cover the templates that objects of this kind name, and any that has an
                        unpublished candidate
${CLUSTER_OPTIONS_HELP}

Example:
  precast publish -n ci --config precast.yaml --wait build
`,

  async run(args) {
    const { values, positionals: names } = parseArguments(args, {
      ...CLUSTER_OPTIONS,
      wait: { type: "boolean" },
      timeout: { type: "string" },
      "dry-run": { type: "boolean" },
      deliveries: { type: "string" },
    });
    const { wait, timeout = "10m", "dry-run": dryRun } = values;
    const format = choice("--output", values.output, ["table", "json"]);
    const patienceMs = durationOption("--timeout", timeout);
    const deliveries = deliveriesOf(values.deliveries);
    if (values.timeout !== undefined && !wait) throw new UsageError("--timeout needs --wait");
    if (wait && dryRun) {
      throw new UsageError("--wait would never end with --dry-run; leave one out");
    }
    if (deliveries && names.length > 0) {
      throw new UsageError("give names or --deliveries, not both");
    }
    const settings = readSettings(values);
    if (!settings) return EXIT.failed;

    const { api, scope } = await connect(values);
    const pass = () =>
      publish(api, { scope, names, deliveries, settings, dryRun, clock: Date.now });
    const standings = await (wait ? untilSettled(pass, Date.now() + patienceMs) : pass());

    const results = orderResults(standings.flatMap(({ results }) => results));
    if (wait && standings.some(isPending)) {
      results.push(resultOf("error", `not all templates were published within ${timeout}`));
    }
    const place = scope ? `namespace ${scope}` : "any namespace";
    if (format === "json") print(asJson(standings));
    else if (standings.length > 0) print(asTable(standings));
    else printMessage(`no templates to publish in ${place}`);
    printResults(results);
    return hasErrors(results) ? EXIT.failed : EXIT.ok;
  },
};

function deliveriesOf(flag: string | undefined): Choice["deliveries"] {
  if (flag === undefined) return undefined;
  const [resource = "", ...group] = flag.split(".");
  if (group.length === 0 || dnsSubdomainFault(flag)) {
    throw new UsageError(
      `--deliveries needs RESOURCE.GROUP, as in projectdeliveries.delivery.quorate.dev, not "${flag}"`,
    );
  }
  return { resource, group: group.join(".") };
}

function isPending({ state }: Standing): boolean {
  return state === "pending";
}

const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 5000;

/** Repeats the pass, and tells of each change in what it waits for. */
async function untilSettled(
  pass: () => Promise<Standing[]>,
  deadline: number,
): Promise<Standing[]> {
  let said = "";
  for (let pause = FIRST_PAUSE_MS;; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
    const standings = await pass();
    const pending = standings.filter(isPending);
    const [first] = pending;
    if (!first || Date.now() >= deadline) return standings;
    const progress = `${pending.length} of ${standings.length} pending; ` +
      `${titleOf(first)} waits for ${first.waitingFor}`;
    if (progress !== said) printResults([resultOf("info", progress)]);
    said = progress;
    await sleep(Math.min(pause, deadline - Date.now()));
  }
}

function asTable(standings: readonly Standing[]): string {
  return formatTable([
    ["TEMPLATE", "WANTED", "PUBLISHED", "STATE", "WAITING FOR"],
    ...standings.map(({ namespace, name, wanted, published, state, waitingFor }) => [
      namespace ? `${namespace}/${name}` : name,
      wanted,
      published,
      state,
      waitingFor,
    ]),
  ]);
}

function asJson(standings: readonly Standing[]): string {
  const templates = standings.map(({ results, ...standing }) => ({
    ...standing,
    messages: orderResults(results).map(formatResult),
  }));
  return `${JSON.stringify({ templates }, null, 2)}\n`;
}
