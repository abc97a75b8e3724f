// Runs a program for a function, within limits of time and output. Only --allow-exec leads here.
import { InputError, LIMITS, mebibytes } from "../data/mod.ts";
import type { Exec, ExecRequest } from "../engine/mod.ts";

/** A longer delay would overflow the timer, which would then fire at once. */
const MAX_DELAY = 2 ** 31 - 1;

export const runProgram: Exec = async (request) => {
  using group = new ProcessGroup();
  const child = start(request, group);
  const stderr = new Tail(LIMITS.programStderrBytes);
  try {
    return await collectOutput(child, request, stderr);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const said = stderr.text();
    const detail = request.isConfidential
      ? "; its stderr is not shown, as it was given a Secret"
      : `; its stderr: ${said}`;
    throw new InputError(`"${request.command[0]}" ${error.message}${said && detail}`);
  }
};

function start(
  { command: [program = "", ...args], directory, env }: ExecRequest,
  group: ProcessGroup,
): Deno.ChildProcess {
  try {
    const PATH = Deno.env.get("PATH");
    return group.spawn(program, {
      args,
      cwd: directory,
      clearEnv: true,
      env: { ...PATH !== undefined && { PATH }, ...env },
      stdin: "piped",
      stdout: "piped",
      stderr: "piped",
    });
  } catch (error) {
    throw new InputError(`cannot run "${program}": ${whyNotStarted(program, directory, error)}`);
  }
}

/** Deno's own messages hold absolute paths, and may quote the environment. */
function whyNotStarted(program: string, directory: string | undefined, error: unknown): string {
  if (error instanceof Deno.errors.NotCapable) {
    return 'this script has no permission to run programs; use "precast synthesis --allow-exec"';
  }
  if (error instanceof Error && /No such cwd|cwd is not a directory/.test(error.message)) {
    return "the directory that the settings give it does not exist";
  }
  if (error instanceof Deno.errors.NotFound) {
    const start = directory
      ? "the directory that the settings give it"
      : "the host's working directory";
    return program.includes("/")
      ? `there is no such file; a relative path starts from ${start}`
      : "it is not on the PATH";
  }
  if (error instanceof Deno.errors.PermissionDenied) return "it is not executable";
  return "it is not a program, or its arguments or environment are too long or hold a NUL";
}

/** Throws an InputError that says what the program did wrong. */
async function collectOutput(
  child: Deno.ChildProcess,
  { stdin, timeoutMs }: ExecRequest,
  stderr: Tail,
): Promise<string> {
  const abandon = new AbortController();
  const { signal } = abandon;
  // A program need not read its input.
  new Blob([stdin]).stream().pipeTo(child.stdin, { signal }).catch(() => {});

  let hasExited = false;
  const finished = Promise.all([
    child.status.finally(() => hasExited = true),
    readCapped(child.stdout, signal),
    child.stderr.pipeTo(new WritableStream(stderr), { signal }),
  ]);
  const overdue = Promise.withResolvers<never>();
  const timer = setTimeout(() => {
    const state = hasExited ? "exited, but left a process that held its output" : "was running";
    overdue.reject(
      new InputError(`${state} at the timeout of ${timeoutMs / 1000}s, and was killed`),
    );
  }, Math.min(timeoutMs, MAX_DELAY));

  try {
    const [status, stdout] = await Promise.race([finished, overdue.promise]);
    if (status.signal) throw new InputError(`was ended by signal ${status.signal}`);
    if (!status.success) throw new InputError(`exited with status ${status.code}`);
    return decode(stdout);
  } finally {
    clearTimeout(timer);
    abandon.abort();
  }
}

async function readCapped(
  stream: ReadableStream<Uint8Array>,
  signal: AbortSignal,
): Promise<Uint8Array[]> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  const write = (chunk: Uint8Array) => {
    size += chunk.length;
    if (size > LIMITS.programStdoutBytes) {
      const limit = mebibytes(LIMITS.programStdoutBytes);
      throw new InputError(`wrote more than ${limit} to stdout, which is the limit`);
    }
    chunks.push(chunk);
  };
  await stream.pipeTo(new WritableStream({ write }), { signal });
  return chunks;
}

function decode(chunks: readonly Uint8Array[]): string {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  try {
    return chunks.map((chunk) => decoder.decode(chunk, { stream: true })).join("") +
      decoder.decode();
  } catch {
    throw new InputError("wrote something to stdout that is not UTF-8");
  }
}

/** The end of a stream, where a program says why it failed. */
class Tail {
  #bytes = new Uint8Array();
  #isCut = false;

  constructor(private readonly limit: number) {}

  write(chunk: Uint8Array): void {
    this.#isCut ||= this.#bytes.length + chunk.length > this.limit;
    this.#bytes = Uint8Array.of(...this.#bytes, ...chunk.subarray(-this.limit)).slice(-this.limit);
  }

  text(): string {
    return (this.#isCut ? "..." : "") + new TextDecoder().decode(this.#bytes).trim();
  }
}

const INTERRUPTS = ["SIGHUP", "SIGINT", "SIGTERM"] as const;

/** A program and all that it starts. They end when this is disposed of, or precast is stopped. */
class ProcessGroup {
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
