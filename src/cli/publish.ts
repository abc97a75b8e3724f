import { publish, type PublishStatus, type TemplateQuery } from "../cluster/mod.ts";
import { errorResult, formatResult, hasErrors, infoResult, orderResults } from "../engine/mod.ts";
import { describeScope, sleep } from "../io/kubernetes/mod.ts";
import { print, printMessage, printResults } from "../io/mod.ts";
import { displayName, validateDnsSubdomain } from "../kube/mod.ts";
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

export const command = withClusterOptions(declareCommand("publish", {
  summary: "Publish the snapshots of templates in a cluster, once they are quiet and idle",
  details:
    "Makes one pass over the templates. One that has been quiet and has no active Workflow " +
    'gets its snapshot, and its "published" annotation moves to that. One that must wait is ' +
    "pending, which is no error.",
  example: "precast publish -n ci --config precast.yaml --wait build",
}))
  .argument("[name...]", "The templates; by default, those that templateSelector picks")
  .option("--wait", "Go on until nothing is pending")
  .option("--timeout <duration>", "How long --wait goes on before it fails (default: 10m)")
  .option("--dry-run", "Write nothing")
  .option(
    "--deliveries <resource.group>",
    "Cover the templates that objects of this kind name, and any that has an unpublished candidate",
  )
  .action(exitingWith(async (names, flags) => {
    const { wait, timeout = "10m", dryRun, output: format } = flags;
    const timeoutMs = parseDurationOption("--timeout", timeout);
    const deliveries = parseDeliveries(flags.deliveries);
    if (flags.timeout !== undefined && !wait) throw new UsageError("--timeout needs --wait");
    if (wait && dryRun) {
      throw new UsageError("--wait would never end with --dry-run; leave one out");
    }
    if (deliveries && names.length > 0) {
      throw new UsageError("give names or --deliveries, not both");
    }
    const settings = readSettings(flags);
    if (!settings) return EXIT.failed;

    const { api, scope } = await connect(flags);
    const pass = () =>
      publish(api, { scope, names, deliveries, ...settings, dryRun, clock: Date.now });
    const statuses = await (wait ? untilSettled(pass, Date.now() + timeoutMs) : pass());

    const results = orderResults(statuses.flatMap(({ results }) => results));
    if (wait && statuses.some(isPending)) {
      results.push(errorResult(`not all templates were published within ${timeout}`));
    }
    if (format === "json") printJson({ templates: statuses.map(withMessages) });
    else if (statuses.length > 0) print(asTable(statuses));
    else printMessage(`no templates to publish in ${describeScope(scope)}`);
    printResults(results);
    return hasErrors(results) ? EXIT.failed : EXIT.ok;
  }));

function parseDeliveries(flag: string | undefined): TemplateQuery["deliveries"] {
  if (flag === undefined) return undefined;
  const [resource = "", ...group] = flag.split(".");
  if (group.length === 0 || validateDnsSubdomain(flag)) {
    throw new UsageError(
      `--deliveries needs RESOURCE.GROUP, as in projectdeliveries.delivery.quorate.dev, not "${flag}"`,
    );
  }
  return { resource, group: group.join(".") };
}

function isPending({ state }: PublishStatus): boolean {
  return state === "pending";
}

const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 5000;

/** Repeats the pass, and tells of each change in what it waits for. */
async function untilSettled(
  pass: () => Promise<PublishStatus[]>,
  deadline: number,
): Promise<PublishStatus[]> {
  let said = "";
  for (let pause = FIRST_PAUSE_MS;; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
    const statuses = await pass();
    const pending = statuses.filter(isPending);
    const [first] = pending;
    if (!first || Date.now() >= deadline) return statuses;
    const progress = `${pending.length} of ${statuses.length} pending; ` +
      `${displayName(first)} waits for ${first.waitingFor}`;
    if (progress !== said) printResults([infoResult(progress)]);
    said = progress;
    await sleep(Math.min(pause, deadline - Date.now()));
  }
}

function asTable(statuses: readonly PublishStatus[]): string {
  return formatTable([
    ["TEMPLATE", "WANTED", "PUBLISHED", "STATE", "WAITING FOR"],
    ...statuses.map(({ namespace, name, wanted, published, state, waitingFor }) => [
      namespace ? `${namespace}/${name}` : name,
      wanted,
      published,
      state,
      waitingFor,
    ]),
  ]);
}

function withMessages({ results, ...status }: PublishStatus): object {
  return { ...status, messages: orderResults(results).map(formatResult) };
}
