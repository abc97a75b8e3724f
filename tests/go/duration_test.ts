import assert from "node:assert/strict";
import * as fc from "fast-check";
import { InputError } from "../../src/data/error.ts";
import { formatDuration, parseDuration } from "../../src/go/duration.ts";

const DURATIONS = [
  ["0", 0n, "0s"],
  ["-0", 0n, "0s"],
  ["+5s", 5_000_000_000n, "5s"],
  ["90s", 90_000_000_000n, "1m30s"],
  ["120m", 7_200_000_000_000n, "2h0m0s"],
  ["1500ms", 1_500_000_000n, "1.5s"],
  ["0.25s", 250_000_000n, "250ms"],
  [".5m", 30_000_000_000n, "30s"],
  ["1.s", 1_000_000_000n, "1s"],
  ["2500ns", 2500n, "2.5µs"],
  ["1us1\u00b5s1\u03bcs", 3000n, "3µs"],
  ["0.9ns", 0n, "0s"],
  ["1s1h", 3_601_000_000_000n, "1h0m1s"],
  ["-1m0.001s", -60_001_000_000n, "-1m0.001s"],
  ["0.3333333333333333333333h", 1_200_000_000_000n, "20m0s"],
  ["9223372036854775807ns", 2n ** 63n - 1n, "2562047h47m16.854775807s"],
  ["-9223372036854775808ns", -(2n ** 63n), "-2562047h47m16.854775808s"],
];

Deno.test("durations are read and printed as in Go", () => {
  for (const [text, nanoseconds, printed] of DURATIONS) {
    assert.equal(parseDuration(text), nanoseconds, text);
    assert.equal(formatDuration(nanoseconds), printed);
  }
});

Deno.test("what Go refuses is an InputError that quotes the text", () => {
  const malformed = ["", "-", "3", "00", "s", ".s", "1d", "1 s", " 1s", "1S", "1.2.3s", "1s-1s"];
  for (const text of [...malformed, "9223372036854775808ns", "2562047h48m"]) {
    assert.throws(
      () => parseDuration(text),
      (error) => error instanceof InputError && error.message.includes(JSON.stringify(text)),
      text,
    );
  }
});

Deno.test("a printed duration reads back the same", async () => {
  const int64 = fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n });
  await fc.assert(
    fc.property(int64, (duration) => parseDuration(formatDuration(duration)) === duration),
    { seed: 1 },
  );
});
