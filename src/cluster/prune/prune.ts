// `precast prune`: look, look again, and only then release and delete.
import { errorMessage } from "../../data/mod.ts";
import { errorResult, orderResults, type Result, withoutIgnored } from "../../engine/mod.ts";
import {
  type Api,
  ATTEMPTS,
  backOff,
  hasStatus,
  inParallel,
  isClusterError,
  sleep,
  STATUS,
} from "../../io/kubernetes/mod.ts";
import { displayName, type ObjectRef } from "../../kube/mod.ts";
import type { InventoryItem } from "../inventory-item.ts";
import type { Decision } from "./retention.ts";
import { newestFirst } from "../series.ts";
import { isUnused, type Look, Survey, type SurveyOptions, trackingToRelease } from "./survey.ts";
import { releasePatch, type Tracking } from "../tracking.ts";

export interface PruneOptions extends SurveyOptions {
  /** Whether only to plan. */
  readonly dryRun: boolean;
  /** Ends the work early, with an error and an account of what was done. Its reason is a name. */
  readonly signal?: AbortSignal;
}

/** What became of one snapshot or copy. `delete` and `release` are what is yet to be done. */
export interface PruneStatus extends Omit<ObjectRef, "group"> {
  readonly source: string | undefined;
  readonly action: "keep" | "delete" | "deleted";
  /** For a version that stays, and that Argo CD tracks but does not want. */
  readonly tracking?: "release" | "released";
  readonly reason: string;
}

/** How long writing goes on before the cluster is read again. */
const FRESH_MS = 30_000;

/** How long a write that is under way may delay the end. Kubernetes kills a Pod after 30 s. */
const GRACE_MS = 5000;

export async function prune(
  api: Api,
  options: PruneOptions,
): Promise<{ statuses: PruneStatus[]; results: readonly Result[] }> {
  const { signal, ignored } = options;
  const pass = new PrunePass(api, options);
  const stopped = new Promise((resolve) => signal?.addEventListener("abort", resolve));
  await Promise.race([pass.run(), stopped]);
  if (signal?.aborted) await pass.stop(`stopped by ${signal.reason}`);
  return {
    statuses: pass.statuses(),
    results: withoutIgnored(orderResults(pass.results), [], ignored),
  };
}

class PrunePass {
  readonly results: Result[] = [];
  #decisions: readonly Decision[] = [];
  readonly #deleted = new Map<string, Decision>();
  readonly #released = new Set<string>();
  readonly #underWay = new Map<InventoryItem, Promise<unknown>>();
  #mayRelease = true;

  constructor(private readonly api: Api, private readonly options: PruneOptions) {}

  /** Throws if the first look fails. Any later failure of the cluster ends the pass with a result. */
  async run(): Promise<void> {
    const { dryRun, clock, signal } = this.options;
    const survey = new Survey(this.api, this.options);
    // A plan is for people, so it reads everything, to give the best reason for each version.
    this.#note(await (dryRun ? survey.look() : survey.quickLook()));
    if (dryRun) return;
    const planned = new Set(this.#toDelete().map(({ version }) => version.uid));

    for (let conflicts = 0; this.#toDelete().length + this.#toRelease().length > 0;) {
      try {
        this.#note(await survey.look(planned));
        const staleAt = clock() + FRESH_MS;
        // Releases come first, as the next sync is waiting for them.
        if (await this.#release(staleAt)) await this.#delete(staleAt);
      } catch (error) {
        if (signal?.aborted) return;
        if (!isClusterError(error)) throw error;
        // Any failure ends the deleting, since what could not be deleted may need what comes after it.
        if (!hasStatus(error, STATUS.conflict, STATUS.notFound) || ++conflicts === ATTEMPTS) {
          this.results.push(errorResult(errorMessage(error)));
          return;
        }
        await backOff(conflicts);
      }
    }
  }

  async stop(cause: string): Promise<void> {
    await Promise.race([Promise.allSettled(this.#underWay.values()), sleep(GRACE_MS)]);
    const unanswered = [...this.#underWay.keys()].map(displayName).join(", ");
    const doubt = unanswered && `; the server may yet carry out the request for ${unanswered}`;
    this.results.push(errorResult(cause + doubt));
  }

  statuses(): PruneStatus[] {
    const left = this.#decisions.filter(({ version }) => !this.#deleted.has(version.uid));
    return [...left, ...this.#deleted.values()].map((decision) => {
      const { version: { kind, namespace, name, sourceName, uid }, reason } = decision;
      const action = this.#deleted.has(uid) ? "deleted" : isUnused(decision) ? "delete" : "keep";
      const tracking = this.#released.has(uid)
        ? "released"
        : trackingToRelease(decision) && "release";
      return {
        kind,
        namespace,
        name,
        source: sourceName,
        action,
        tracking,
        reason: reason ?? "unused",
      };
    });
  }

  #note({ decisions, results }: Look): void {
    this.#decisions = decisions;
    this.results.push(...results);
  }

  #toDelete(): Decision[] {
    return this.#decisions.filter((each) => isUnused(each) && !this.#deleted.has(each.version.uid));
  }

  #toRelease(): { version: InventoryItem; tracking: Tracking }[] {
    return this.#decisions.flatMap((decision) => {
      const tracking = this.#mayRelease && trackingToRelease(decision);
      const { version } = decision;
      return tracking && !this.#released.has(version.uid) ? { version, tracking } : [];
    });
  }

  /** Returns whether none is left to do. */
  async #release(staleAt: number): Promise<boolean> {
    const { api, options: { clock } } = this;
    const bySource = Map.groupBy(
      this.#toRelease().sort((a, b) => newestFirst(b.version, a.version)),
      ({ version }) => `${version.namespace}/${version.sourceName}`,
    );
    // Requests under way are seen through before a failure is thrown, so that all that was done is known.
    const failures: unknown[] = [];
    await inParallel([...bySource.values()], async (releases) => {
      for (const { version, tracking } of releases) {
        if (failures.length > 0 || clock() >= staleAt) return;
        await this.#send(version, async () => {
          await api.patchMetadata(version, releasePatch(tracking, clock()));
          this.#released.add(version.uid);
        }).catch((error) => failures.push(error));
      }
    });
    const [failure] = failures;
    if (hasStatus(failure, STATUS.forbidden)) {
      // Deleting needs another right, and also shortens the Application.
      this.#mayRelease = false;
      this.results.push(errorResult(failure.message));
    } else if (failure) throw failure;
    return this.#toRelease().length === 0;
  }

  async #delete(staleAt: number): Promise<void> {
    for (const decision of this.#toDelete()) {
      const { version } = decision;
      await this.#send(version, async () => {
        await this.api.delete(version).catch((error) => {
          // Kubernetes deletes a copy along with the snapshot that owns it.
          if (!hasStatus(error, STATUS.notFound)) throw error;
        });
        this.#deleted.set(version.uid, decision);
      });
      if (this.options.clock() >= staleAt) break;
    }
  }

  async #send(version: InventoryItem, write: () => Promise<void>): Promise<void> {
    this.options.signal?.throwIfAborted();
    const done = write().finally(() => this.#underWay.delete(version));
    this.#underWay.set(version, done);
    await done;
  }
}
