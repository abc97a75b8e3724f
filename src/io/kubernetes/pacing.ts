// How often and how many at a time requests are sent, and how long they are waited for.
import { setTimeout as sleep } from "node:timers/promises";
import pMap from "p-map";

export { sleep };

/** How often a request or a pass is tried before its failure stands. */
export const ATTEMPTS = 6;

/** Waits longer after each attempt, and unevenly, so that two clients fall out of step. */
export function backOff(attempt: number, atLeastMs = 0): Promise<void> {
  return sleep(Math.max(atLeastMs, 50 * 2 ** attempt * (1 + Math.random())));
}

/** Like `map`, with a few calls under way at a time. After a failure, no more are started. */
export function inParallel<T, R>(items: readonly T[], work: (item: T) => Promise<R>): Promise<R[]> {
  return pMap(items, work, { concurrency: 8 });
}

/** How long to wait, and how to report a wait that drags on. */
export interface WaitOptions {
  /** For the whole of one answer. */
  readonly requestTimeoutMs: number;
  /** For a credential plugin. */
  readonly pluginTimeoutMs: number;
  readonly progressIntervalMs: number;
  readonly onProgress: (message: string) => void;
}

export function defaultWaitOptions(onProgress: WaitOptions["onProgress"]): WaitOptions {
  return {
    // An API server gives up by itself after a minute, and its reason is worth waiting for.
    requestTimeoutMs: 70_000,
    // At a terminal, someone may be logging in.
    pluginTimeoutMs: Deno.stdin.isTerminal() ? 300_000 : 60_000,
    progressIntervalMs: 10_000,
    onProgress,
  };
}

/** Returns the result of `work`, and reports meanwhile that it is waiting for `what`. */
export function withProgress<T>(work: Promise<T>, what: string, wait: WaitOptions): Promise<T> {
  const report = () => wait.onProgress(`still waiting for ${what}`);
  const timer = setInterval(report, wait.progressIntervalMs);
  return work.finally(() => clearInterval(timer));
}

/**
 * Rejects at the timeout, whether or not `work` heeds the signal. AbortSignal.timeout cannot be
 * cancelled, so it would keep every page of a list in memory until its time ran out.
 */
export function withTimeout<T>(
  timeoutMs: number,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  const overdue = Promise.withResolvers<never>();
  const timer = setTimeout(() => {
    overdue.reject(new Error(`no complete answer in ${timeoutMs / 1000}s`));
    controller.abort();
  }, timeoutMs);
  return Promise.race([overdue.promise, work(controller.signal)])
    .finally(() => clearTimeout(timer));
}
