import type { Path } from "./path.ts";

/** A fault in what the user gave. It is shown as a message, never as a stack trace. */
export class InputError extends Error {
  override name = "InputError";

  /** The field at fault, from the root of the object being worked on. */
  readonly path: Path;

  constructor(message: string, path: Path = []) {
    super(message);
    this.path = path;
  }
}

/** A limit was passed. The run stops at once, since gathering more faults could take as long again. */
export class LimitError extends InputError {
  override name = "LimitError";
}

/** The message of whatever was thrown. */
export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Calls `work`, and returns what `recover` makes of an InputError. Any other error is a bug. */
export function orElse<T, U>(work: () => T, recover: (fault: InputError) => U): T | U {
  try {
    return work();
  } catch (error) {
    if (error instanceof InputError) return recover(error);
    throw error;
  }
}
