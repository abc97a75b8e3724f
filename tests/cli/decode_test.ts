import assert from "node:assert/strict";
import { decodeText } from "../../src/io/decode.ts";
import { scratch } from "../support/files.ts";
import { precast } from "../support/process.ts";
import { assertMentions } from "../support/run.ts";

const decode = (hex) => decodeText(Uint8Array.fromHex(hex.replaceAll(" ", "")));

Deno.test("the byte order mark tells the encoding, and is no part of the text", () => {
  for (
    const hex of [
      "61 c3a9 f09f9880 efbfbd",
      "efbbbf 61 c3a9 f09f9880 efbfbd",
      "fffe 6100 e900 3dd800de fdff",
      "feff 0061 00e9 d83dde00 fffd",
    ]
  ) assert.equal(decode(hex), "a\u00e9\u{1f600}\ufffd", hex);
});

Deno.test("a byte that cannot be read is refused with its line, and never replaced", () => {
  for (
    const [hex, encoding] of [
      ["610a e9 61", "UTF-8"],
      ["610a eda080", "UTF-8"],
      ["610a f09f98", "UTF-8"],
      ["fffe 61000a00 3dd8 6100", "UTF-16LE"],
      ["feff 0061000a 00", "UTF-16BE"],
    ]
  ) {
    const message = `line 2: this is not valid ${encoding}; save the file as UTF-8`;
    assert.throws(() => decode(hex), { message }, hex);
  }
});

Deno.test("UTF-16 with no mark is refused, as by kubectl, and not skipped", async () => {
  const bytes = Buffer.from("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n", "utf16le");
  for (const content of [bytes, Buffer.from(bytes).swap16()]) {
    using dir = scratch({ "a.yaml": content });
    const { code, stdout, stderr } = await precast(["render"], { cwd: dir.path });
    assert.deepEqual({ code, stdout }, { code: 1, stdout: "" });
    assertMentions(stderr, "a.yaml", "UTF-8");
  }
});
