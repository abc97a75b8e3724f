import assert from "node:assert/strict";
import * as fc from "fast-check";
import { decodeText } from "../../src/cli/decode.ts";

/** Pieces of characters, whole and broken. The last of UTF-8's is a U+FFFD that is really there. */
const ENCODINGS = {
  "utf-8": [[0xef, 0xbb, 0xbf], [[0x61], [0xc3], [0xa9], [0xf0, 0x9f], [0x98], [0xed, 0xa0], [
    0xef,
    0xbf,
    0xbd,
  ]]],
  "utf-16le": [[0xff, 0xfe], [[0x61, 0], [0x61], [0x3d, 0xd8], [0, 0xde], [0xfd, 0xff]]],
  "utf-16be": [[0xfe, 0xff], [[0, 0x61], [0x61], [0xd8, 0x3d], [0xde, 0], [0xff, 0xfd]]],
};

for (const [encoding, [mark, pieces]] of Object.entries(ENCODINGS)) {
  Deno.test(`${encoding} is read exactly as a strict decoder reads it, or refused`, () =>
    fc.assert(
      fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 5 }), (chosen) => {
        const bytes = Uint8Array.from([...mark, ...chosen.flat()]);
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
