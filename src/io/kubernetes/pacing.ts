// How often, and how many at a time, requests are sent.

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
