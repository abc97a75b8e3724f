import { messageOf } from "../data/error.ts";
import { printMessage } from "./stdio.ts";

export const EXIT = { ok: 0, failed: 1, usage: 2 } as const;

/** The command line is wrong. */
export class UsageError extends Error {
  override name = "UsageError";
}

/** Runs a program and exits with its code. Whatever it throws becomes one line, not a stack trace. */
export async function exitWith(program: () => number | Promise<number>): Promise<never> {
  try {
    Deno.exit(await program());
  } catch (error) {
    const isBug = error instanceof TypeError || error instanceof RangeError ||
      error instanceof ReferenceError;
    printMessage(
      `error: ${isBug ? "a bug in the program, which changed nothing: " : ""}${messageOf(error)}`,
    );
    Deno.exit(error instanceof UsageError ? EXIT.usage : EXIT.failed);
  }
}
