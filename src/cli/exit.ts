import { errorMessage } from "../data/mod.ts";
import { printMessage } from "../io/mod.ts";

export const EXIT = { ok: 0, failed: 1, usage: 2 } as const;

/** The command line is wrong. */
export class UsageError extends Error {
  override name = "UsageError";
}

type Program = () => number | Promise<number>;

/** Runs a program and returns its exit code. Whatever it throws becomes one line, not a stack trace. */
export async function catchErrors(program: Program): Promise<number> {
  try {
    return await program();
  } catch (error) {
    const isBug = error instanceof TypeError || error instanceof RangeError ||
      error instanceof ReferenceError;
    printMessage(`error: ${isBug ? "a bug in the program: " : ""}${errorMessage(error)}`);
    return error instanceof UsageError ? EXIT.usage : EXIT.failed;
  }
}

/**
 * Runs a program as the whole of the process. Deno saves compiled code for the next start only once
 * nothing is left to do, so the exit waits for that. It then skips the freeing of memory.
 */
export async function runMain(program: Program): Promise<void> {
  Deno.exitCode = await catchErrors(program);
  addEventListener("unload", () => Deno.exit());
}
