const INTERRUPTS = ["SIGHUP", "SIGINT", "SIGTERM"] as const;

/** A program and all that it starts. They end when this is disposed of, or precast is stopped. */
export class ProcessGroup {
  #leader: Deno.ChildProcess | undefined;

  /** Ctrl-C does not reach another group, so it is passed on, and then takes its usual course. */
  readonly #listeners = new Map(INTERRUPTS.map((signal) => [signal, () => {
    this[Symbol.dispose]();
    Deno.kill(Deno.pid, signal);
  }]));

  spawn(program: string, options: Deno.CommandOptions): Deno.ChildProcess {
    for (const [signal, listener] of this.#listeners) Deno.addSignalListener(signal, listener);
    this.#leader = new Deno.Command(program, { ...options, detached: true }).spawn();
    return this.#leader;
  }

  [Symbol.dispose](): void {
    for (const [signal, listener] of this.#listeners) Deno.removeSignalListener(signal, listener);
    try {
      if (this.#leader) Deno.kill(-this.#leader.pid, "SIGKILL");
    } catch {
      // They have all exited.
    }
  }
}
