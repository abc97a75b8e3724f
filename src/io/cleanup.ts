// What must not outlive precast: running tools, and temporary files, which may hold Secrets.

/** Each signal that stops a command, with its number. */
const SIGNALS = [["SIGHUP", 1], ["SIGINT", 2], ["SIGQUIT", 3], ["SIGTERM", 15]] as const;

const pending = new Set<() => void>();

const LISTENERS = SIGNALS.map(([signal, number]) => ({
  signal,
  // The exit code is the one that a shell reports for the signal.
  listener: (): void => Deno.exit(128 + number),
}));

/** Waits for `work`. If the process ends before that is done, it calls `cleanUp` first. */
export async function withCleanup<T>(work: () => Promise<T>, cleanUp: () => void): Promise<T> {
  if (pending.size === 0) listen(Deno.addSignalListener, addEventListener);
  pending.add(cleanUp);
  try {
    return await work();
  } finally {
    pending.delete(cleanUp);
    // A listener would hold a signal back until the present computation had ended.
    if (pending.size === 0) listen(Deno.removeSignalListener, removeEventListener);
  }
}

function listen(
  onSignal: typeof Deno.addSignalListener,
  onEvent: (type: string, listener: () => void) => void,
): void {
  for (const { signal, listener } of LISTENERS) onSignal(signal, listener);
  onEvent("unload", cleanUpAll);
}

/** The latest goes first, so that a tool is stopped before its files are removed. */
function cleanUpAll(): void {
  for (const cleanUp of [...pending].reverse()) {
    try {
      cleanUp();
    } catch {
      // A tool may have ended by itself. The rest must still be done.
    }
  }
}
