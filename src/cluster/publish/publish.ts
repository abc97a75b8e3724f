// One pass of `precast publish`: read, plan, act.
import { errorResult, hasErrors, type Result, toResult, withoutIgnored } from "../../engine/mod.ts";
import {
  controllerKey,
  indexTargets,
  type Settings,
  WORKFLOW,
} from "../../functions/snapshot/core/mod.ts";
import {
  type Api,
  ApiError,
  ATTEMPTS,
  backOff,
  hasStatus,
  inParallel,
  type Live,
  type NamespaceScope,
  STATUS,
} from "../../io/kubernetes/mod.ts";
import {
  annotationText,
  CONFIG_MAP,
  displayName,
  type ObjectIndex,
  type ObjectRef,
} from "../../kube/mod.ts";
import { activeRun, planPublication, type PublicationSteps } from "./publication.ts";
import { type Requirements, requirementsFinder } from "./requirements.ts";
import { selectTemplates, type TemplateQuery } from "./selection.ts";
import type { ClusterSettings } from "../settings.ts";
import { NameTakenError, Store } from "./store.ts";

export interface PublishOptions extends TemplateQuery, ClusterSettings {
  readonly dryRun?: boolean;
  /** The time, in milliseconds since 1970. */
  readonly clock: () => number;
}

/** Where one template stands after a pass. */
export interface PublishStatus extends Omit<ObjectRef, "group"> {
  readonly wanted?: string;
  readonly published?: string;
  /** Only a dry run has `ready`: a real one would have published, or made something again. */
  readonly state: "published" | "pending" | "ready" | "error";
  readonly waitingFor?: string;
  readonly results: readonly Result[];
}

const OTHER_WRITER = "another writer to finish";

/** Makes one pass, and starts it again for as long as it loses a race. */
export async function publish(api: Api, options: PublishOptions): Promise<PublishStatus[]> {
  for (let attempt = 1;; attempt++) {
    const statuses = await pass(api, options);
    const hasLost = statuses.some(({ waitingFor }) => waitingFor === OTHER_WRITER);
    if (!hasLost || attempt === ATTEMPTS) return statuses;
    await backOff(attempt);
  }
}

async function pass(api: Api, options: PublishOptions): Promise<PublishStatus[]> {
  const { settings, scope } = options;
  const { templates, sources, refused } = await selectTemplates(api, options, settings);
  const configMaps = sources.length > 0 ? await api.list(CONFIG_MAP, scope, (live) => live) : [];
  const targets = [...templates, ...configMaps];
  const index = indexTargets(targets);
  const requirementsFor = requirementsFinder(targets, sources, index, settings);
  const covered = sources.map((source) => ({ source, ...requirementsFor(source) }));

  const now = options.clock();
  const planFor = (template: CoveredTemplate, active: readonly string[] = []) =>
    planPublication({ ...template, active, now }, settings);
  // Workflows are by far the longest list, and most passes have nothing that they could hold up.
  const due = covered.filter((template) => isValid(template) && planFor(template).publish);
  const runScope = due.some(({ source }) => source.namespace === undefined) ? undefined : scope;
  const active = due.length > 0 ? await readActive(api, runScope, index, settings) : undefined;

  const store = new Store(api, index, settings);
  const statuses = await inParallel(
    covered,
    (template) =>
      carryOut(
        template,
        planFor(template, active?.get(index.key(template.source))),
        api,
        store,
        options,
      ),
  );
  return [...statuses, ...refused.map(({ target, reason }) => refusal(target, reason))];
}

interface CoveredTemplate extends Requirements {
  readonly source: Live;
}

function isValid({ findings }: CoveredTemplate): boolean {
  return !hasErrors(findings);
}

/** The unfinished Workflows of each source, by its key in the index. */
async function readActive(
  api: Api,
  scope: NamespaceScope,
  index: ObjectIndex,
  settings: Settings,
): Promise<Map<string, string[]>> {
  const active = new Map<string, string[]>();
  for (const run of await api.list(WORKFLOW, scope, (live) => activeRun(live, index, settings))) {
    if (!run) continue;
    for (const key of new Set(run.sources.map((source) => index.key(source)))) {
      active.getOrInsert(key, []).push(run.title);
    }
  }
  return active;
}

async function carryOut(
  template: CoveredTemplate,
  { observe, waitingFor, publish }: PublicationSteps,
  api: Api,
  store: Store,
  { settings, ignored, dryRun }: PublishOptions,
): Promise<PublishStatus> {
  let { source } = template;
  const status = (
    state: PublishStatus["state"],
    more: Partial<PublishStatus> = {},
  ): PublishStatus => ({
    kind: source.kind,
    namespace: source.namespace,
    name: source.name,
    wanted: isValid(template) ? template.wanted : undefined,
    published: annotationText(source, controllerKey(settings, "published")),
    state,
    waitingFor: more.waitingFor,
    results: [
      ...withoutIgnored(
        template.findings.map((finding) => toResult(finding)),
        template.findings.flatMap(({ resource }) => resource ?? []),
        ignored,
      ),
      ...more.results ?? [],
    ],
  });
  if (!isValid(template)) return status("error");

  try {
    if (observe && !dryRun) source = await api.patchMetadata(source, { annotations: observe });
    if (waitingFor) return status("pending", { waitingFor });
    const isComplete = await store.has(template.snapshots);
    if (dryRun) return status(isComplete && !publish ? "published" : "ready");
    if (!isComplete) await store.complete(template.snapshots);
    // Last, and only on the version that was read: so it names nothing missing, and nothing stale.
    if (publish) source = await api.patchMetadata(source, { annotations: publish });
    return status("published");
  } catch (error) {
    if (hasStatus(error, STATUS.conflict, STATUS.notFound)) {
      return status("pending", { waitingFor: OTHER_WRITER });
    }
    if (!(error instanceof ApiError || error instanceof NameTakenError)) throw error;
    return status("error", { results: [errorResult(error.message, { resource: source })] });
  }
}

function refusal({ kind, namespace, name }: ObjectRef, reason: string): PublishStatus {
  const results = [errorResult(`${displayName({ kind, namespace, name })} ${reason}`)];
  return { kind, namespace, name, state: "error", results };
}
