// `precast prune`: read everything, decide, read it all again, and only then delete.
import {
  errorResult,
  orderResults,
  type Result,
  warningResult,
  withoutIgnored,
} from "../engine/mod.ts";
import {
  type Api,
  ATTEMPTS,
  backOff,
  ConnectionError,
  hasStatus,
  isClusterError,
  type Scope,
  STATUS,
} from "../io/kubernetes/mod.ts";
import { groupKind, type ObjectRef } from "../kube/mod.ts";
import { type ForbiddenList, inventoryReader } from "./inventory.ts";
import type { Referrer } from "./referrers.ts";
import { decide, type Decision, type Policy } from "./retention.ts";
import type { ClusterSettings } from "./settings.ts";

export interface PruneOptions extends Omit<Policy, "now" | "planned">, ClusterSettings {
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

/** How long deleting goes on before the cluster is read again. */
const FRESH_MS = 30_000;

export async function prune(
  api: Api,
  options: PruneOptions,
): Promise<{ entries: PruneEntry[]; results: readonly Result[] }> {
  const { scope, settings, ignored, clock } = options;
  const readInventory = inventoryReader(api, scope, settings);
  const results: Result[] = [];
  async function look(planned?: ReadonlySet<string>): Promise<Decision[]> {
    const inventory = await readInventory();
    results.push(...inventory.forbidden.map((list) => toWarning(list, scope)));
    return decide(inventory, { ...options, now: clock(), planned });
  }

  let decisions = await look();
  const deleted = new Map<string, PruneEntry>();
  const unused = () =>
    decisions.filter(({ object, reason }) => reason === undefined && !deleted.has(object.uid));
  const planned = new Set(unused().map(({ object }) => object.uid));

  for (let conflicts = 0; options.deletes && unused().length > 0;) {
    try {
      decisions = await look(planned);
      const staleAt = clock() + FRESH_MS;
      for (const decision of unused()) {
        await remove(api, decision.object);
        deleted.set(decision.object.uid, { ...toEntry(decision), action: "deleted" });
        if (clock() >= staleAt) break;
      }
    } catch (error) {
      // Any failure ends the deleting, since what could not be deleted may need what comes after it.
      if (!isClusterError(error)) throw error;
      if (
        error instanceof ConnectionError || error.status !== STATUS.conflict ||
        ++conflicts === ATTEMPTS
      ) {
        results.push(errorResult(error.message));
        break;
      }
      await backOff(conflicts);
    }
  }
  const left = decisions.filter(({ object }) => !deleted.has(object.uid));
  return {
    entries: [...left.map(toEntry), ...deleted.values()],
    results: withoutIgnored(orderResults(results), [], ignored),
  };
}

/** Throws if nothing can be deleted without the list. */
function toWarning({ kind, need, error }: ForbiddenList, scope: Scope): Result {
  if (need === "usual") throw error;
  // Someone with rights to one namespace only can still prune it.
  const message = need === "outside"
    ? `you may not list ${kind.kind}s outside namespace ${scope}, so what only they use counts as unused`
    : `you may not list ${groupKind(kind)}, so the copies that were pinned into that kind stay`;
  return warningResult("prune/forbidden-list", message);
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
