// `precast prune`: read everything, decide, and only then delete.
import { errorResult, type Result, warningResult } from "../engine/mod.ts";
import {
  REFERRERS,
  SELECTABLE_WORKLOADS,
  SENSOR,
  type Settings,
} from "../functions/snapshot/mod.ts";
import {
  type Api,
  ApiError,
  ATTEMPTS,
  backOff,
  ConnectionError,
  hasStatus,
  type Scope,
  STATUS,
} from "../io/kubernetes/mod.ts";
import {
  CLUSTER_WORKFLOW_TEMPLATE,
  CONFIG_MAP,
  type Kind,
  type ObjectRef,
  WORKFLOW_TEMPLATE,
} from "../kube/mod.ts";
import { type Referrer, toReferrer } from "./referrers.ts";
import { decide, type Decision, type Policy } from "./retention.ts";

export interface PruneOptions extends Omit<Policy, "now"> {
  readonly settings: Settings;
  /** Whether to delete, and not only to plan. */
  readonly deletes: boolean;
  /** The time, in milliseconds since 1970. */
  readonly clock: () => number;
}

/** What became of one snapshot or copy. `delete` is what is yet to be done. */
export interface PruneEntry extends Omit<ObjectRef, "group"> {
  readonly source: string | undefined;
  readonly action: "keep" | "delete" | "deleted";
  readonly reason: string;
}

/** What can be deleted comes before what uses it, so that a user that has just appeared is seen. */
const KINDS: readonly Kind[] = [
  CONFIG_MAP,
  WORKFLOW_TEMPLATE,
  CLUSTER_WORKFLOW_TEMPLATE,
  ...REFERRERS,
  ...SELECTABLE_WORKLOADS,
  { apiVersion: "apps/v1", kind: "ControllerRevision" },
];

/** These can use a namespace's objects from outside it. */
const OUTSIDERS: readonly Kind[] = [CLUSTER_WORKFLOW_TEMPLATE, SENSOR];

export async function prune(
  api: Api,
  options: PruneOptions,
): Promise<{ entries: PruneEntry[]; results: Result[] }> {
  const results: Result[] = [];
  const deleted = new Map<string, PruneEntry>();
  let decisions: Decision[] | undefined;
  for (let attempt = 1;; attempt++) {
    try {
      decisions = decide(await readAll(api, options, results), {
        ...options,
        now: options.clock(),
      });
      for (const decision of options.deletes ? decisions : []) {
        if (decision.reason !== undefined) continue;
        await remove(api, decision.object);
        deleted.set(decision.object.uid, { ...toEntry(decision), action: "deleted" });
      }
      break;
    } catch (error) {
      // Any failure ends the deleting, since what could not be deleted may need what comes after it.
      if (!decisions || !(error instanceof ApiError || error instanceof ConnectionError)) {
        throw error;
      }
      if (!hasStatus(error, STATUS.conflict) || attempt === ATTEMPTS) {
        results.push(errorResult(error.message));
        break;
      }
      await backOff(attempt);
    }
  }
  const left = decisions.filter(({ object }) => !deleted.has(object.uid));
  return { entries: [...left.map(toEntry), ...deleted.values()], results };
}

async function readAll(
  api: Api,
  { scope, settings }: PruneOptions,
  results: Result[],
): Promise<Referrer[]> {
  const list = (kind: Kind, scope: Scope) =>
    api.list(kind, scope, (live) => toReferrer(live, settings));
  // Someone with rights to one namespace only can still prune it, with a warning of what could not be seen.
  const listWidely = (kind: Kind) =>
    list(kind, undefined).catch((error) => {
      if (!hasStatus(error, STATUS.forbidden)) throw error;
      const message =
        `you may not list ${kind.kind}s outside namespace ${scope}, so what only they use counts as unused`;
      results.push(warningResult("prune/forbidden-list", message));
      return kind === CLUSTER_WORKFLOW_TEMPLATE ? [] : list(kind, scope);
    });

  const lists: Referrer[][] = [];
  for (const kind of KINDS) {
    if (!await api.isInstalled(kind)) continue;
    lists.push(await (scope && OUTSIDERS.includes(kind) ? listWidely(kind) : list(kind, scope)));
  }
  return lists.flat();
}

async function remove(api: Api, object: Referrer): Promise<void> {
  try {
    await api.delete(object);
  } catch (error) {
    // Kubernetes deletes a copy along with the snapshot that owns it.
    if (!hasStatus(error, STATUS.notFound)) throw error;
  }
}

function toEntry({ object: { kind, namespace, name, sourceName }, reason }: Decision): PruneEntry {
  const action = reason === undefined ? "delete" : "keep";
  return { kind, namespace, name, source: sourceName, action, reason: reason ?? "unused" };
}
