// How often and how many at a time requests are sent, and how long they are waited for.

/** How often a request or a pass is tried before its failure stands. */
export const ATTEMPTS = 6;

export function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** Waits longer after each attempt, and unevenly, so that two clients fall out of step. */
export function backOff(attempt: number, atLeastMs = 0): Promise<void> {
  return sleep(Math.max(atLeastMs, 50 * 2 ** attempt * (1 + Math.random())));
}

const WIDTH = 8;

/** Like `map`, with a few calls under way at a time. */
export async function inParallel<T, R>(
  items: readonly T[],
  work: (item: T) => Promise<R>,
): Promise<R[]> {
  const results: R[] = [];
  const queue = items.entries();
  await Promise.all(Array.from({ length: WIDTH }, async () => {
    for (const [i, item] of queue) results[i] = await work(item);
  }));
  return results;
}

/** How long to wait, and whom to tell. */
export interface Patience {
  /** For the whole of one answer. */
  readonly requestMs: number;
  /** For a credential plugin. */
  readonly pluginMs: number;
  /** The time between two notices of one wait. */
  readonly noticeMs: number;
  readonly notify: (message: string) => void;
}

export function defaultPatience(notify: Patience["notify"]): Patience {
  return {
    // An API server gives up by itself after a minute, and its reason is worth waiting for.
    requestMs: 70_000,
    // At a terminal, someone may be logging in.
    pluginMs: Deno.stdin.isTerminal() ? 300_000 : 60_000,
    noticeMs: 10_000,
    notify,
  };
}

/** Gives what `work` does, and says meanwhile that it is waiting for `what`. */
export function announced<T>(work: Promise<T>, what: string, patience: Patience): Promise<T> {
  const timer = setInterval(() => patience.notify(`still waiting for ${what}`), patience.noticeMs);
  return work.finally(() => clearInterval(timer));
}

/** Rejects at the limit, whether or not `work` heeds the signal. */
export function withinLimit<T>(
  limitMs: number,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  const overdue = Promise.withResolvers<never>();
  const timer = setTimeout(() => {
    overdue.reject(new Error(`no complete answer in ${limitMs / 1000}s`));
    controller.abort();
  }, limitMs);
  return Promise.race([overdue.promise, work(controller.signal)]).finally(() =>
    clearTimeout(timer)
  );
}
