/** How often a request or a pass is tried before its failure stands. */
export const ATTEMPTS = 6;

export function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** Waits longer after each attempt, and unevenly, so that two rivals fall out of step. */
export function backOff(attempt: number, atLeastMs = 0): Promise<void> {
  return sleep(Math.max(atLeastMs, 50 * 2 ** attempt * (1 + Math.random())));
}
