import assert from "node:assert/strict";
import * as fc from "fast-check";
import { decodeText } from "../../src/io/decode.ts";

/** A byte order mark, then pieces of characters. The last is a U+FFFD that is really there. */
const ENCODINGS = {
  "utf-8": ["efbbbf", "61", "c3", "a9", "f09f", "98", "eda0", "efbfbd"],
  "utf-16le": ["fffe", "6100", "61", "3dd8", "00de", "fdff"],
  "utf-16be": ["feff", "0061", "61", "d83d", "de00", "fffd"],
};

for (const [encoding, [mark, ...pieces]] of Object.entries(ENCODINGS)) {
  Deno.test(`${encoding} is read exactly as a strict decoder reads it, or refused`, () =>
    fc.assert(
      fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 5 }), (chosen) => {
        const bytes = Uint8Array.fromHex(mark + chosen.join(""));
        let expected;
        try {
          expected = new TextDecoder(encoding, { fatal: true }).decode(bytes);
        } catch {
          return assert.throws(() => decodeText(bytes), /save the file as UTF-8/);
        }
        assert.equal(decodeText(bytes), expected);
      }),
      { numRuns: 2000 },
    ));
}
