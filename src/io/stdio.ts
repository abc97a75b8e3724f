// Standard input, output and error.
import { InputError, LIMITS, printable, TOO_MUCH_INPUT } from "../data/mod.ts";
import { formatResult, type Result } from "../engine/mod.ts";
import { decodeText } from "./decode.ts";

/** All of standard input. Throws an InputError if there is too much, or if it is not text. */
export function readStdin(): string {
  let buffer = new Uint8Array(CHUNK);
  for (let length = 0; length <= LIMITS.inputBytes;) {
    if (length === buffer.length) {
      const full = buffer;
      // Pages that are never filled cost nothing, whereas `transfer` would write zeros to them all.
      buffer = new Uint8Array(Math.min(10 * length, LIMITS.inputBytes + 1));
      buffer.set(full);
    }
    const count = blocking(() => Deno.stdin.readSync(buffer.subarray(length, length + CHUNK)));
    if (count === null) return decodeText(buffer.subarray(0, length));
    length += count;
  }
  throw new InputError(TOO_MUCH_INPUT);
}

const CHUNK = 1 << 18;

/** Writes all of the pieces to standard output. */
export function print(pieces: string | readonly string[]): void {
  writeAll(Deno.stdout, typeof pieces === "string" ? [pieces] : pieces);
}

/** Writes one line to standard error. */
export function printMessage(line: string): void {
  writeAll(Deno.stderr, [printable(line), "\n"]);
}

export function printResults(results: readonly Result[]): void {
  writeAll(Deno.stderr, results.map((result) => `${formatResult(result)}\n`));
}

function writeAll(
  stream: { writeSync(bytes: Uint8Array): number },
  pieces: readonly string[],
): void {
  const encoder = new TextEncoder();
  const buffer = new Uint8Array(CHUNK);
  try {
    for (let text of inBatches(pieces)) {
      while (text !== "") {
        const { read, written } = encoder.encodeInto(text, buffer);
        text = text.slice(read);
        // A write can be short, and a host takes output that was cut off for success.
        for (let done = 0; done < written;) {
          done += blocking(() => stream.writeSync(buffer.subarray(done, written)));
        }
      }
    }
  } catch (error) {
    // The reader has seen enough, as `head` does.
    if (!(error instanceof Deno.errors.BrokenPipe)) throw error;
  }
}

const BATCH = 1 << 15;

/** Encoded alone, an edited item would keep its own copy of the lines that it shares with others. */
function* inBatches(pieces: readonly string[]): Generator<string> {
  let batch = "";
  for (const piece of pieces) {
    batch += piece;
    if (batch.length < BATCH) continue;
    yield batch;
    batch = "";
  }
  yield batch;
}

/** Waits on a pipe that the parent process has left in non-blocking mode. */
function blocking<T>(transfer: () => T): T {
  while (true) {
    try {
      return transfer();
    } catch (error) {
      if (!(error instanceof Deno.errors.WouldBlock)) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}
