// `precast prune`: read everything, judge, and only then delete.
import { CONFIG_MAP, type Kind } from "../krm/resource.ts";
import { type Result, resultOf } from "../krm/result.ts";
import {
  CLUSTER_TEMPLATE,
  REFERRERS,
  SELECTABLE_WORKLOADS,
  SENSOR,
  TEMPLATE,
} from "../snapshot/kinds.ts";
import type { Target } from "../snapshot/references.ts";
import type { Settings } from "../snapshot/settings.ts";
import type { Api, Scope } from "./api.ts";
import { ATTEMPTS, backOff } from "./backoff.ts";
import { type Claimant, claimantOf } from "./claims.ts";
import { ApiError, ConnectionError, hasStatus, STATUS } from "./errors.ts";
import { judge, type Policy, type Verdict } from "./retention.ts";

export interface PruneOptions extends Omit<Policy, "now"> {
  readonly settings: Settings;
  /** Whether to delete, and not only to plan. */
  readonly deletes: boolean;
  /** The time, in milliseconds since 1970. */
  readonly clock: () => number;
}

/** What became of one snapshot or copy. `delete` is what is yet to be done. */
export interface Fate extends Target {
  readonly source: string | undefined;
  readonly action: "keep" | "delete" | "deleted";
  readonly reason: string;
}

/** What can be deleted comes before what uses it, so that a user that has just appeared is seen. */
const KINDS: readonly Kind[] = [
  CONFIG_MAP,
  TEMPLATE,
  CLUSTER_TEMPLATE,
  ...REFERRERS,
  ...SELECTABLE_WORKLOADS,
  { apiVersion: "apps/v1", kind: "ControllerRevision" },
];

/** These can use a namespace's objects from outside it. */
const OUTSIDERS: readonly Kind[] = [CLUSTER_TEMPLATE, SENSOR];

export async function prune(
  api: Api,
  options: PruneOptions,
): Promise<{ fates: Fate[]; results: Result[] }> {
  const results: Result[] = [];
  const deleted = new Map<string, Fate>();
  let verdicts: Verdict[] | undefined;
  for (let attempt = 1;; attempt++) {
    try {
      verdicts = judge(await readAll(api, options, results), { ...options, now: options.clock() });
      for (const verdict of options.deletes ? verdicts : []) {
        if (verdict.reason !== undefined) continue;
        await remove(api, verdict.object);
        deleted.set(verdict.object.uid, { ...fateOf(verdict), action: "deleted" });
      }
      break;
    } catch (error) {
      // Any failure ends the deleting, since what could not be deleted may need what comes after it.
      if (!verdicts || !(error instanceof ApiError || error instanceof ConnectionError)) {
        throw error;
      }
      if (!hasStatus(error, STATUS.conflict) || attempt === ATTEMPTS) {
        results.push(resultOf("error", error.message));
        break;
      }
      await backOff(attempt);
    }
  }
  const left = verdicts.filter(({ object }) => !deleted.has(object.uid));
  return { fates: [...left.map(fateOf), ...deleted.values()], results };
}

async function readAll(
  api: Api,
  { scope, settings }: PruneOptions,
  results: Result[],
): Promise<Claimant[]> {
  const list = (kind: Kind, scope: Scope) =>
    api.list(kind, scope, (live) => claimantOf(live, settings));
  // Someone with rights to one namespace only can still prune it, knowing what was out of sight.
  const listWidely = (kind: Kind) =>
    list(kind, undefined).catch((error) => {
      if (!hasStatus(error, STATUS.forbidden)) throw error;
      const message =
        `you may not list ${kind.kind}s outside namespace ${scope}, so what only they use counts as unused`;
      results.push(resultOf("warning", message));
      return kind === CLUSTER_TEMPLATE ? [] : list(kind, scope);
    });

  const lists: Claimant[][] = [];
  for (const kind of KINDS) {
    if (!await api.isInstalled(kind)) continue;
    lists.push(await (scope && OUTSIDERS.includes(kind) ? listWidely(kind) : list(kind, scope)));
  }
  return lists.flat();
}

async function remove(api: Api, object: Claimant): Promise<void> {
  try {
    await api.delete(object);
  } catch (error) {
    // Kubernetes deletes a copy along with the snapshot that owns it.
    if (!hasStatus(error, STATUS.notFound)) throw error;
  }
}

function fateOf({ object: { kind, namespace, name, frozenFrom }, reason }: Verdict): Fate {
  const action = reason === undefined ? "delete" : "keep";
  return { kind, namespace, name, source: frozenFrom, action, reason: reason ?? "unused" };
}
