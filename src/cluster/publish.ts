// One pass of `precast publish`: read, plan, act.
import { CONFIG_MAP, titleOf } from "../krm/resource.ts";
import { type Result, resultOf } from "../krm/result.ts";
import { controllerKey, noteOf } from "../snapshot/annotations.ts";
import { Catalog } from "../snapshot/catalog.ts";
import { WORKFLOW } from "../snapshot/kinds.ts";
import type { Target } from "../snapshot/references.ts";
import type { Settings } from "../snapshot/settings.ts";
import type { Api, Scope } from "./api.ts";
import { ATTEMPTS, backOff } from "./backoff.ts";
import { type Bundle, bundleFinder } from "./bundle.ts";
import { type Choice, readCoverage } from "./coverage.ts";
import { ApiError, hasStatus, STATUS } from "./errors.ts";
import type { Live } from "./live.ts";
import { inParallel } from "./parallel.ts";
import { type Plan, planPublication, runOf } from "./publication.ts";
import { NameTaken, Store } from "./store.ts";

export interface PublishOptions extends Choice {
  readonly settings: Settings;
  readonly dryRun?: boolean;
  /** The time, in milliseconds since 1970. */
  readonly clock: () => number;
}

/** Where one template stands after a pass. */
export interface Standing extends Target {
  readonly wanted?: string;
  readonly published?: string;
  /** Only a dry run gives `ready`: a real one would have published, or made something again. */
  readonly state: "published" | "pending" | "ready" | "error";
  readonly waitingFor?: string;
  readonly results: readonly Result[];
}

const OTHER_WRITER = "another writer to finish";

/** Makes one pass, and starts it again for as long as it loses a race. */
export async function publish(api: Api, options: PublishOptions): Promise<Standing[]> {
  for (let attempt = 1;; attempt++) {
    const standings = await pass(api, options);
    const hasLost = standings.some(({ waitingFor }) => waitingFor === OTHER_WRITER);
    if (!hasLost || attempt === ATTEMPTS) return standings;
    await backOff(attempt);
  }
}

async function pass(api: Api, options: PublishOptions): Promise<Standing[]> {
  const { settings, scope } = options;
  const { templates, covered, refused } = await readCoverage(api, options, settings);
  const configMaps = covered.length > 0 ? await api.list(CONFIG_MAP, scope, (live) => live) : [];
  const catalog = new Catalog([...templates, ...configMaps]);
  const bundleOf = bundleFinder(templates, covered, catalog, settings);
  const jobs = covered.map((source) => ({ source, ...bundleOf(source) }));

  const now = options.clock();
  const planFor = (job: Job, active: readonly string[] = []) =>
    planPublication({ ...job, active, now }, settings);
  // Workflows are by far the longest list, and most passes have nothing that they could hold up.
  const due = jobs.filter((job) => isSound(job) && planFor(job).publish);
  const runScope = due.some(({ source }) => source.namespace === undefined) ? undefined : scope;
  const active = due.length > 0 ? await readActive(api, runScope, catalog, settings) : undefined;

  const store = new Store(api, catalog, settings);
  const standings = await inParallel(
    jobs,
    (job) =>
      carryOut(job, planFor(job, active?.get(catalog.keyOf(job.source))), api, store, options),
  );
  return [...standings, ...refused.map(({ target, reason }) => refusal(target, reason))];
}

interface Job extends Bundle {
  readonly source: Live;
}

function isSound({ findings }: Job): boolean {
  return findings.every(({ severity }) => severity !== "error");
}

/** The unfinished Workflows of each source, by its key in the catalog. */
async function readActive(
  api: Api,
  scope: Scope,
  catalog: Catalog,
  settings: Settings,
): Promise<Map<string, string[]>> {
  const active = new Map<string, string[]>();
  for (const run of await api.list(WORKFLOW, scope, (live) => runOf(live, catalog, settings))) {
    if (!run) continue;
    for (const key of new Set(run.sources.map((source) => catalog.keyOf(source)))) {
      active.getOrInsert(key, []).push(run.title);
    }
  }
  return active;
}

async function carryOut(
  job: Job,
  { observe, waitingFor, publish }: Plan,
  api: Api,
  store: Store,
  { settings, dryRun }: PublishOptions,
): Promise<Standing> {
  let { source } = job;
  const standing = (state: Standing["state"], more: Partial<Standing> = {}): Standing => ({
    kind: source.kind,
    namespace: source.namespace,
    name: source.name,
    wanted: isSound(job) ? job.wanted : undefined,
    published: noteOf(source, controllerKey(settings, "published")),
    state,
    waitingFor: more.waitingFor,
    results: [
      ...job.findings.map(({ severity, message, ...subject }) =>
        resultOf(severity, message, subject)
      ),
      ...more.results ?? [],
    ],
  });
  if (!isSound(job)) return standing("error");

  try {
    if (observe && !dryRun) source = await api.annotate(source, observe);
    if (waitingFor) return standing("pending", { waitingFor });
    const isComplete = await store.has(job.snapshots);
    if (dryRun) return standing(isComplete && !publish ? "published" : "ready");
    if (!isComplete) await store.complete(job.snapshots);
    // Last, and only on the version that was read: so it names nothing missing, and nothing stale.
    if (publish) source = await api.annotate(source, publish);
    return standing("published");
  } catch (error) {
    if (hasStatus(error, STATUS.conflict, STATUS.notFound)) {
      return standing("pending", { waitingFor: OTHER_WRITER });
    }
    if (!(error instanceof ApiError || error instanceof NameTaken)) throw error;
    return standing("error", { results: [resultOf("error", error.message, { resource: source })] });
  }
}

function refusal({ kind, namespace, name }: Target, reason: string): Standing {
  const results = [resultOf("error", `${titleOf({ kind, namespace, name })} ${reason}`)];
  return { kind, namespace, name, state: "error", results };
}
